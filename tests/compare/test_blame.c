#include "support/sketch.h"

typedef struct file {
  const char *name;
  const unknot_source *source; /* NULL if it cannot be opened */
  int64_t time;
} file;

typedef struct folder {
  const file *files;
  int open_count, most_open;
} folder;

static const unknot_source *open_file(void *context, size_t index) {
  folder *self = context;
  self->open_count += self->files[index].source != NULL;
  self->most_open = UK_MAX(self->most_open, self->open_count);
  return self->files[index].source;
}

static void close_file(void *context, size_t index) {
  (void)index;
  ((folder *)context)->open_count--;
}

/* A sketch's operators and types are not meant to be valid. */
static unknot_check_options settings = {.struct_size = sizeof settings, .only = UNKNOT_LEVEL_STRUCTURE};

static unknot_status try_blame(bool from_folder, const file *files, size_t count, unknot_report **report) {
  unknot_stage *stages = UK_NEW(sketch_arena(), unknot_stage, count);
  for (size_t i = 0; i < count; i++) stages[i] = (unknot_stage){files[i].name, files[i].time};
  folder counts = {.files = files};
  unknot_blame_options options = {sizeof options, stages,    count,      from_folder,
                                  &counts,        open_file, close_file, &settings};
  unknot_status status = unknot_blame(&options, report, NULL);
  assert_int_equal(counts.open_count, 0);
  assert_in_range(counts.most_open, 0, 2);
  return status;
}

static unknot_report *latest;

static const cJSON *blame(bool from_folder, const file *files, size_t count) {
  assert_int_equal(try_blame(from_folder, files, count, &latest), UNKNOT_OK);
  const cJSON *json = sketch_json(latest);
  bool has_culprit = *uk_json_string(json, "first_bad");
  assert_int_equal(unknot_report_exit_status(latest), uk_json_is(json, "verdict", "unreadable") ? 2 : has_culprit);
  return json;
}

/* Stages called 0, 1, 2 and so on. */
static const cJSON *blame_sketches(const unknot_source *(*build)(const char *), const char *const *sketches,
                                   size_t count) {
  file *files = UK_NEW(sketch_arena(), file, count);
  for (size_t i = 0; i < count; i++) files[i] = (file){uk_number(sketch_arena(), i), build(sketches[i]), 0};
  return blame(false, files, count);
}

#define LIST(type, ...) (type[]){__VA_ARGS__}, UK_COUNT(((type[]){__VA_ARGS__}))
#define TENSORFLOW(...) blame_sketches(sketch_tensorflow, LIST(const char *, __VA_ARGS__))
#define ONNX(...) blame_sketches(sketch_onnx, LIST(const char *, __VA_ARGS__))
#define FOLDER(...) blame(true, LIST(file, __VA_ARGS__))
#define assert_field(report, key, expected) assert_string_equal(sketch_show(uk_json_get(report, key), NULL), expected)
#define assert_each(report, list, key, expected)                                                                       \
  assert_string_equal(sketch_show(uk_json_get(report, list), key), expected)

#define SOUND "x = X(); a = A(x); b = B(a); c = C(b);"
#define CYCLIC "x = X(); a = A(x, ^c); b = B(a); c = C(b);"

static const char *text(void) { return sketch_render(latest, UNKNOT_FORMAT_TEXT); }

static void the_stage_and_the_edge_that_close_a_cycle(void **state) {
  (void)state;
  const cJSON *report = TENSORFLOW(SOUND, SOUND "d = D(x)", CYCLIC "d = D(c)", "x = X(); a = A(x, ^b); b = B(a)");
  assert_field(report, "first_bad", "2");
  assert_field(report, "previous", "1");
  assert_field(report, "first_uncured", "2");
  assert_field(report, "verdict", "invalid");
  assert_each(report, "stages", "status", "[sound,sound,broke,broken]");
  assert_each(report, "findings", "code", "[cycle]");
  assert_field(report, "added_edges", "[[c,a],[c,d]]");
  assert_field(report, "removed_edges", "[[x,d]]");
  assert_field(
      report, "guilty_edges",
      "[{from:c,to:a,value:^c,kind:control,from_index:3,to_index:1,change:added,finding:1,graph:main,scope:[]}]");
  UK_JSON_EACH(step, uk_json_first(report, "findings"), "path")
  assert_int_equal(uk_json_bool(step, "added"), uk_json_is(step, "to", "a"));
  assert_holds(text(), "> 2          5 nodes  brings 1 error; has cycle\n");
  assert_holds(text(), "  + edge  c -> a  (control)\n");
}

static void the_added_step_of_a_very_long_cycle(void **state) {
  (void)state;
  uk_text chain = {.arena = sketch_arena()};
  for (int i = 1; i <= 12000; i++) uk_print(&chain, "n%d = N(n%d);", i, i - 1);
  const char *rest = uk_text_string(&chain);
  const cJSON *report =
      TENSORFLOW(uk_format(chain.arena, "n0 = N(); %s", rest), uk_format(chain.arena, "n0 = N(n12000); %s", rest));
  UK_JSON_EACH(step, uk_json_first(report, "findings"), "path")
  assert_int_equal(uk_json_bool(step, "added"), uk_json_is(step, "to", "n0"));
  assert_each(report, "guilty_edges", "from", "[n12000]");
}

static void a_cycle_through_a_subgraph(void **state) {
  (void)state;
  const cJSON *report = ONNX("input x; pick: y = If(x) then_branch{ r = Neg(x); output r }; act: h = Relu(y)",
                             "input x; pick: y = If(x) then_branch{ r = Neg(h); output r }; act: h = Relu(y)");
  assert_field(report, "added_edges", "[[act,pick]]");
  assert_each(report, "guilty_edges", "kind", "[capture]");
  assert_each(report, "guilty_edges", "to", "[pick]");
}

static void causes_that_are_no_added_edge(void **state) {
  (void)state;
  const cJSON *report = TENSORFLOW(SOUND, "x = X(); a = A(x); c = C(b)");
  assert_each(report, "findings", "causes", "[[removed b (B)]]");
  assert_field(report, "added_edges", "[]");
  report = ONNX("init w; p: y = Neg(w)", "p: y = Neg(w)");
  assert_each(report, "findings", "causes", "[[removed w, an initializer]]");
  report = ONNX("p: a = A(); q: b = B(a)", "q: b = B(a); p: a = A()");
  assert_field(report, "verdict", "unsorted");
  assert_each(report, "findings", "causes", "[[listed q (B) before p (A)]]");
  assert_each(ONNX("p: a = A()", "p: a = A(); q: a = B()"), "findings", "causes", "[[added q (B)]]");
  report = TENSORFLOW("x = X(); m = Merge(x, n); n = NextIteration(m)", "x = X(); m = Merge(x, n); n = Identity(m)");
  assert_each(report, "findings", "causes", "[[turned n (NextIteration) into n (Identity)]]");
}

static void faults_of_the_first_stage_are_told_apart(void **state) {
  (void)state;
  const cJSON *report = TENSORFLOW(CYCLIC, "k = K();" CYCLIC);
  assert_field(report, "first_bad", "null");
  assert_each(report, "stages", "status", "[inherited,inherited]");
  assert_each(report, "inherited", "cured_by", "[null]");
  assert_holds(text(), "No stage brings a new error, but 1 error was there from the start.");

  report = TENSORFLOW(CYCLIC "u = U(gone)", CYCLIC "u = U(gone); z = Z(z)", SOUND "u = U(gone); z = Z(z)");
  assert_field(report, "first_bad", "1");
  assert_each(report, "findings", "nodes", "[[z]]");
  assert_each(report, "inherited", "cured_by", "[2,null]");
  assert_field(TENSORFLOW("u = U(gone)", "u = U(lost)"), "first_bad", "1");
  assert_field(ONNX("a = A(b); b = B(a)", "k = K(); b = B(a); a = A(b)"), "first_bad", "null");
}

static void faults_that_a_later_stage_cures(void **state) {
  (void)state;
  const cJSON *report = TENSORFLOW(SOUND, CYCLIC, CYCLIC, SOUND);
  assert_field(report, "first_bad", "1");
  assert_field(report, "first_uncured", "null");
  assert_each(report, "findings", "cured_by", "[3]");
  assert_each(report, "stages", "status", "[sound,broke,broken,cured]");
  assert_holds(text(), "Cured later by 3");
  assert_field(TENSORFLOW(SOUND, CYCLIC, SOUND, SOUND "u = U(gone)"), "first_uncured", "3");
  assert_holds(text(), "The first error that reaches the last stage comes from 3.");
}

static void a_cycle_that_splits_is_cured_only_with_its_last_part(void **state) {
  (void)state;
  const cJSON *report = TENSORFLOW("a = A(); b = B()", "a = A(b); b = B(a)", "a = A(a); b = B(b)", "a = A(); b = B(b)",
                                   "a = A(); b = B()");
  assert_each(report, "stages", "new_errors", "[0,1,0,0,0]");
  assert_each(report, "findings", "cured_by", "[4]");
}

static void an_error_that_a_cycle_hid_is_not_new(void **state) {
  (void)state;
  assert_field(ONNX("y = Y(x); x = X(); z = Z(z)", "y = Y(x); x = X()"), "first_bad", "null");
  assert_field(ONNX("x = X(); y = Y(x); z = Z(z)", "y = Y(x); x = X()"), "first_bad", "1");
  assert_each(ONNX("y = Y(x); x = X()", "y = Y(x); x = X(); z = Z(z)"), "inherited", "cured_by", "[null]");
}

static void an_error_behind_a_cured_one_is_not_new(void **state) {
  (void)state;
  settings.only = UNKNOT_LEVEL_ALL;
  const cJSON *hidden = ONNX("input x[3]; input w[4]; input v[5]; p: a = Add(x, w); q: b = Add(a, v)",
                             "input x[3]; input w[3]; input v[5]; p: a = Add(x, w); q: b = Add(a, v)");
  const cJSON *brought = ONNX("input x[5]; input v[5]; p: a = Neg(x); q: b = Add(a, v)",
                              "input x[3]; input v[5]; p: a = Neg(x); q: b = Add(a, v)");
  settings.only = UNKNOT_LEVEL_STRUCTURE;
  assert_each(hidden, "stages", "errors", "[1,1]");
  assert_each(hidden, "stages", "cured_errors", "[0,1]");
  assert_field(hidden, "first_bad", "null");
  assert_each(brought, "findings", "causes", "[[changed input x from float32[5] to float32[3]]]");
}

static void a_folder_goes_by_number_or_by_time(void **state) {
  (void)state;
  const unknot_source *sound = sketch_tensorflow(SOUND), *cyclic = sketch_tensorflow(CYCLIC);
  const cJSON *report = FOLDER({"d/10_c", cyclic, 1}, {"d/9_b", cyclic, 2}, {"d/008_a", sound, 3});
  assert_field(report, "order", "name");
  assert_each(report, "stages", "index", "[2,1,0]");
  assert_field(report, "first_bad", "d/9_b");
  report = FOLDER({"1", cyclic, 3}, {"2", cyclic, 2}, {"start", sound, 1});
  assert_field(report, "order", "time");
  assert_field(report, "first_bad", "2");
  assert_holds(text(), "note: The names do not number the stages");
  assert_field(FOLDER({"d/step10_a", cyclic, 1}, {"d/step9_b", sound, 2}), "first_bad", "d/step10_a");
  assert_field(FOLDER({"v2.pb", cyclic, 1}, {"v1.pb", sound, 2}, {"v10.pb", cyclic, 0}), "first_bad", "v2.pb");
  assert_field(FOLDER({"m_fp16", cyclic, 2}, {"m_fp32", sound, 1}), "order", "time");
  assert_field(FOLDER({"net1", sound, 1}, {"net1_int8", cyclic, 2}), "order", "time");
  report = FOLDER({"run/10/model.pb", cyclic, 1}, {"run/1/model.pb", sound, 3}, {"run/2/model.pb", cyclic, 2});
  assert_each(report, "stages", "label", "[1/model.pb,2/model.pb,10/model.pb]");
  assert_null(uk_json_first(report, "notices"));
  assert_field(FOLDER({"b", cyclic, 5}, {"a", sound, 5}), "first_bad", "b");
  assert_holds(text(), "times tie");
}

#define START(iteration, run) "before_MetaOptimizer_iteration_" #iteration "_" run ".pbtxt"
#define AFTER(iteration, pass, run) "after_MetaOptimizer_iteration_" #iteration "_" pass "_" run ".pbtxt"
#define END(iteration, run) "after_MetaOptimizer_iteration_" #iteration "_" run ".pbtxt"

static void the_names_of_dumps_are_read(void **state) {
  (void)state;
  const unknot_source *sound = sketch_tensorflow(SOUND), *cyclic = sketch_tensorflow(CYCLIC);
  const cJSON *report =
      FOLDER({"after_MetaOptimizer_1407.pbtxt", cyclic, 6}, {END(0, "1407"), sound, 4}, {START(0, "1407"), sound, 1},
             {AFTER(0, "tfg_optimizer{any(a=0)}", "1407"), sound, 3}, {AFTER(0, "constant folding", "1407"), sound, 2},
             {AFTER(1, "arithmetic_optimizer", "1407"), cyclic, 5});
  assert_each(report, "stages", "label",
              "[start of iteration 0,constant folding, iteration 0,tfg_optimizer, iteration 0,"
              "end of iteration 0,arithmetic_optimizer, iteration 1,result]");
  assert_field(report, "runs", "1");
  assert_holds(text(), "The first bad stage is arithmetic_optimizer in iteration 1");
  assert_holds(text(), "--target tensorflow");
}

static void runs_are_kept_apart(void **state) {
  (void)state;
  const unknot_source *sound = sketch_tensorflow(SOUND), *cyclic = sketch_tensorflow(CYCLIC);
  /* Two addresses at once, and one address used twice. A run that starts broken is not the fault of the run before. */
  const cJSON *report = FOLDER({START(0, "11"), sound, 1}, {START(0, "22"), cyclic, 2},
                               {AFTER(0, "layout", "11"), sound, 3}, {AFTER(0, "layout", "22"), cyclic, 4},
                               {START(0, "11_1"), cyclic, 5}, {AFTER(0, "layout", "11_1"), cyclic, 6});
  assert_each(report, "stages", "index", "[0,2,1,3,4,5]");
  assert_each(report, "stages", "run", "[1,1,2,2,3,3]");
  assert_field(report, "first_bad", "null");
  assert_holds(text(), "Run 1: 2 stages with no error");
  /* The first run stops early, so the second one's later dumps have no repeat. */
  report = FOLDER({START(0, "11"), sound, 1}, {END(0, "11"), sound, 2}, {START(0, "11_1"), sound, 3},
                  {AFTER(0, "layout", "11"), cyclic, 4});
  assert_each(report, "stages", "run", "[1,1,2,2]");
  assert_field(report, "previous", START(0, "11_1"));
  /* Interleaved at one address, so only the repeat tells. */
  report = FOLDER({START(0, "11"), sound, 1}, {START(0, "11_1"), cyclic, 2}, {END(0, "11"), sound, 3},
                  {END(0, "11_1"), cyclic, 4});
  assert_each(report, "stages", "index", "[0,2,1,3]");
}

static void dumps_that_lost_their_times(void **state) {
  (void)state;
  const unknot_source *sound = sketch_tensorflow(SOUND), *cyclic = sketch_tensorflow(CYCLIC);
  file files[] = {{END(0, "11"), cyclic, 0},
                  {AFTER(0, "arithmetic_optimizer", "11"), cyclic, 0},
                  {AFTER(0, "dependency_optimizer", "11"), cyclic, 0},
                  {AFTER(0, "remapper", "11"), sound, 0},
                  {START(0, "11"), sound, 0}};
  assert_each(blame(true, files, UK_COUNT(files)), "stages", "index", "[4,3,1,2,0]");
  assert_holds(text(), "times tie");
  for (size_t i = 0; i < UK_COUNT(files); i++) files[i].time = (int64_t)i; /* as a plain copy leaves them */
  assert_each(blame(true, files, UK_COUNT(files)), "stages", "index", "[4,3,1,2,0]");
  assert_holds(text(), "contradict");
  assert_each(blame(false, files, UK_COUNT(files)), "stages", "index", "[0,1,2,3,4]");
  assert_holds(text(), "Pass their folder");
}

static void ties_go_by_the_order_of_that_version(void **state) {
  (void)state;
  const unknot_source *sound = sketch_tensorflow(SOUND), *cyclic = sketch_tensorflow(CYCLIC);
  const cJSON *report =
      FOLDER({START(0, "1"), sound, 7}, {"after_MetaOptimizer_iteration_0_remapper_1.pbtxt", cyclic, 7},
             {"after_MetaOptimizer_iteration_0_arithmetic_optimizer_1.pbtxt", cyclic, 7},
             {"after_MetaOptimizer_iteration_0_common_subgraph_elimination_1.pbtxt", sound, 7});
  assert_each(report, "stages", "index", "[0,3,2,1]");
  assert_holds(uk_json_string(report, "first_bad"), "arithmetic_optimizer");
}

static void what_only_the_importer_refuses_is_no_fault_in_a_dump(void **state) {
  (void)state;
  const unknot_source *sound = sketch_tensorflow(SOUND);
  const unknot_source *stale =
      sketch_bytes("node { name: '_a' op: 'A' attr { key: '_class' value { list { s: 'loc:@gone' } } } }");
  assert_field(FOLDER({START(0, "11"), sound, 1}, {AFTER(0, "dependency_optimizer", "11"), stale, 2}), "first_bad",
               "null");
  assert_each(sketch_json(latest), "stages", "errors", "[0,0]");
  assert_holds(text(), "note: The dumps' invalid-name and dangling-colocation errors");
  assert_each(FOLDER({"1", sound, 0}, {"2", stale, 0}), "findings", "code", "[invalid-name,dangling-colocation]");
}

static void very_many_inherited_errors_stay_inherited(void **state) {
  (void)state;
  uk_text forwards = {.arena = sketch_arena()}, backwards = {.arena = sketch_arena()};
  for (int i = 0, last = 2999; i <= last; i++) {
    uk_print(&forwards, "n%d = N(n%d); m%d = M(^n0, n0);", i, i, i);
    uk_print(&backwards, "n%d = N(n%d); m%d = M(^n0, n0);", last - i, last - i, last - i);
  }
  assert_field(TENSORFLOW(uk_text_string(&forwards), uk_text_string(&backwards)), "first_bad", "null");
}

static void files_that_are_no_model(void **state) {
  (void)state;
  const unknot_source *sound = sketch_tensorflow(SOUND), *cyclic = sketch_tensorflow(CYCLIC);
  const cJSON *report = FOLDER({"1", sound, 0}, {"2", sketch_bytes("<!doctype html>"), 0}, {"3", cyclic, 0});
  assert_each(report, "stages", "status", "[sound,unreadable,broke]");
  assert_field(report, "verdict", "unreadable");
  assert_field(report, "previous", "1");
  assert_holds(text(), "the fault may be its own");
  const unknot_source *labels = sketch_bytes("item {\n  id: 1\n  name: 'cat'\n}\n");
  assert_each(FOLDER({"a", sound, 1}, {"labels", labels, 2}, {"b", sound, 3}), "stages", "file", "[a,b]");
}

static void failures_close_every_stage(void **state) {
  (void)state;
  const unknot_source *sound = sketch_tensorflow(SOUND);
  unknot_report *report = NULL;
  assert_int_equal(try_blame(false, LIST(file, {"a", sound, 0}, {"b", sound, 0}, {"c", NULL, 0}), &report),
                   UNKNOT_IO_ERROR);
  assert_int_equal(try_blame(false, LIST(file, {"a", sound, 0}), &report), UNKNOT_INVALID_ARGUMENT);
  assert_int_equal(try_blame(false, LIST(file, {"a", sound, 0}, {NULL, sound, 0}), &report), UNKNOT_INVALID_ARGUMENT);
  assert_int_equal(unknot_blame(NULL, &report, NULL), UNKNOT_INVALID_ARGUMENT);
  assert_null(report);
}

int main(void) {
  const struct CMUnitTest tests[] = {SKETCH_TEST(the_stage_and_the_edge_that_close_a_cycle),
                                     SKETCH_TEST(the_added_step_of_a_very_long_cycle),
                                     SKETCH_TEST(a_cycle_through_a_subgraph),
                                     SKETCH_TEST(causes_that_are_no_added_edge),
                                     SKETCH_TEST(faults_of_the_first_stage_are_told_apart),
                                     SKETCH_TEST(faults_that_a_later_stage_cures),
                                     SKETCH_TEST(a_cycle_that_splits_is_cured_only_with_its_last_part),
                                     SKETCH_TEST(an_error_that_a_cycle_hid_is_not_new),
                                     SKETCH_TEST(an_error_behind_a_cured_one_is_not_new),
                                     SKETCH_TEST(a_folder_goes_by_number_or_by_time),
                                     SKETCH_TEST(the_names_of_dumps_are_read),
                                     SKETCH_TEST(runs_are_kept_apart),
                                     SKETCH_TEST(dumps_that_lost_their_times),
                                     SKETCH_TEST(ties_go_by_the_order_of_that_version),
                                     SKETCH_TEST(what_only_the_importer_refuses_is_no_fault_in_a_dump),
                                     SKETCH_TEST(very_many_inherited_errors_stay_inherited),
                                     SKETCH_TEST(files_that_are_no_model),
                                     SKETCH_TEST(failures_close_every_stage)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
