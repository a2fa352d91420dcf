#include "explain/explain.h"
#include "support/sketch.h"

static unknot_report *explain_bytes(uk_bytes text) {
  unknot_report *report = NULL;
  assert_int_equal(unknot_explain(text.at, text.length, &report, NULL), UNKNOT_OK);
  return report;
}

static const cJSON *explain(const char *text) { return sketch_json(explain_bytes(uk_bytes_of(text))); }

#define assert_each(report, list, key, expected)                                                                       \
  assert_string_equal(sketch_show(uk_json_get(report, list), key), expected)

static const struct {
  const char *id, *text;
} pasted[] = {
    {"onnx-not-sorted", "ValidationError: Nodes in a graph must be topologically sorted, however input 'sum' of node:"},
    {"onnx-not-sorted", "Nodes in a function must be topologically sorted, however input 's' of node"},
    {"ort-missing-input",
     "Invalid model. Node input 'w' is not a graph input, initializer, or output of a previous node."},
    {"ort-not-acyclic", "This is an invalid model. Error: the graph is not acyclic."},
    {"onnx-defined-twice", "Graph must be in single static assignment (SSA) form, however 'half' has been used"},
    {"onnx-defined-twice", "This is an invalid model. Error: Duplicate definition of name (h)."},
    {"onnx-defined-twice", "ValidationError: w initializer name is not unique"},
    {"ort-inserted-cast", "Attempting to get index by a name which does not exist:InsertedPrecisionFreeCast_/norm/c"},
    {"ort-same-node-name", "Error: two nodes with same node name (act)."},
    {"onnx-missing-output", "Graph output 'scores' is not an output of any node in graph."},
    {"ort-quantizer-not-dag", "AssertionError: Graph is not a DAG"},
    {"openvino-graph-cache", "h node not found in graph cache"},
    {"graphsurgeon-cycle", "Cycle detected in graph! Are there tensors with duplicate names in the graph?"},
    {"recursion-depth", "RecursionError: maximum recursion depth exceeded in comparison"},
    {"onnx-ir-cycle", "ValueError: Graph contains a cycle, topological sort is not possible."},
    {"tensorrt-parser-sort", "ERROR: Graph contains a cycle"},
    {"tensorrt-parser-sort", "Output name is not unique: \nFailed to sort the model topologically."},
    {"tensorrt-builder-circle",
     "Assertion c != kNoColor failed. Topological sort failed, which means there's a circle in the graph"},
    {"tensorrt-recurrence", "inputs to IRecurrenceLayer have different dimensions"},
    {"grappler-not-sorted", "topological sort failed with message: The graph couldn't be sorted in topological order."},
    {"grappler-not-sorted", "MutableGraphView::MutableGraphView error: node 'c' has self cycle fanin 'c'."},
    {"tf-importer-cycle", "ValueError: 4 nodes in a cycle"},
    {"tf-unknown-input", "Node 'matmul': Unknown input node 'weigths'"},
    {"tf-unknown-input", "Non-existent input weigths in node matmul"},
    {"tf-not-unique", "Node 'weights' is not unique"},
    {"tf-different-frames", "{{node loop/Merge}} has inputs from different frames."},
    {"tf-control-order", "Node 'add': Control dependencies must come after regular dependencies"},
    {"tf-colocation", "Node 'matmul' expects to be colocated with unknown node 'weights/Adam'"},
    {"tf-function-cycle", "('There is a cyclic dependency between functions. ', \"Could not resolve ['Again'].\")"},
    {"coreml-cycles", "ValueError: Graph has cycles."},
    {"opencv-next-iteration", "Input layer not found: rnn/while/NextIteration in function 'connect'"},
    {"protobuf-parse", "Load model from m.onnx failed:Protobuf parsing failed."},
    {"protobuf-parse", "google.protobuf.message.DecodeError: Error parsing message"},
    {"protobuf-too-large", "ValueError: Message onnx.ModelProto exceeds maximum protobuf size of 2GB: 2500000000"},
};

static void each_message_is_known_as_itself_alone(void **state) {
  (void)state;
  for (size_t i = 0; i < UK_COUNT(pasted); i++) {
    const cJSON *report = explain(pasted[i].text);
    assert_each(report, "messages", "id", uk_format(sketch_arena(), "[%s]", pasted[i].id));
    assert_each(report, "messages", "count", "[1]");
  }
}

static void each_phrase_finds_its_own_message(void **state) {
  (void)state;
  uk_known_messages known = uk_list_known_messages(sketch_arena());
  assert_true(known.count > 100);
  for (uint32_t m = 0; m < known.count; m++) {
    const uk_known_message *message = known.at[m];
    for (const char *phrases = message->phrases; *phrases;) {
      uk_bytes phrase = uk_take_part(&phrases, '|');
      const char *text = uk_format(sketch_arena(), "E: %.*s x %s", (int)phrase.length, phrase.at,
                                   message->followed_by ? message->followed_by : "");
      uk_matches found = uk_scan_log(sketch_arena(), uk_bytes_of(text));
      if (phrase.length < UK_SHORTEST_PHRASE || found.count != 1 || found.at->message != message)
        fail_msg("%s is not what \"%s\" finds", message->id, text);
    }
  }
}

static void each_known_message_leads_somewhere(void **state) {
  (void)state;
  uk_known_messages known = uk_list_known_messages(sketch_arena());
  for (uint32_t m = 0; m < known.count; m++) {
    const uk_known_message *message = known.at[m];
    assert_holds(message->commands, "unknot ");
    for (uint32_t other = 0; other < m; other++) assert_string_not_equal(known.at[other]->id, message->id);
    for (const char *codes = message->codes; codes && *codes;) {
      uk_bytes code = uk_take_part(&codes, ' ');
      if (uk_code_named(code) == UK_CODE_COUNT) fail_msg("%s: no code %.*s", message->id, (int)code.length, code.at);
    }
  }
}

static void a_whole_log(void **state) {
  (void)state;
  unknot_report *report =
      explain_bytes(uk_bytes_of("starting\r\n\r\n"
                                "  \033[31mE\033[0m The graph couldn't be sorted in topological order.\r\n"
                                "step 1\r\n"
                                "E The graph couldn't be sorted in topological order.\r\n"
                                "DecodeError: Error parsing message\r\n"
                                "Nodes in a graph must be topologically sorted"));
  const cJSON *json = sketch_json(report);
  assert_each(json, "messages", "id", "[grappler-not-sorted,protobuf-parse,onnx-not-sorted]");
  assert_each(json, "messages", "line", "[3,6,7]");
  assert_each(json, "messages", "count", "[2,1,1]");
  assert_string_equal(uk_json_string(uk_json_first(json, "messages"), "excerpt"),
                      "E The graph couldn't be sorted in topological order.");
  assert_string_equal(uk_json_string(uk_json_first(json, "messages"), "target"), "tensorflow");
  assert_int_equal(unknot_report_exit_status(report), 0);
  const char *text = sketch_render(report, UNKNOT_FORMAT_TEXT);
  assert_holds(text, "From Grappler, TensorFlow's optimizer (2 times, first on line 3)\n");
  assert_holds(text, "\n  unknot check --target tensorflow graph.pb\n");
}

static void a_message_as_people_paste_it(void **state) {
  (void)state;
  static const char *const forms[] = {
      "THERE'S A CIRCLE IN THE GRAPH", "there’s a circle in the graph", "there\\'s a circle in the graph",
      "which means there's a\r\n    circle in the graph", "there's a \033[1;31mcircle\033[0m in the graph"};
  for (size_t i = 0; i < UK_COUNT(forms); i++)
    assert_each(explain(forms[i]), "messages", "id", "[tensorrt-builder-circle]");
  const char wide[] = "\xff\xfen\0o\0d\0e\0s\0 \0i\0n\0 \0a\0 \0c\0y\0c\0l\0e\0"; /* as PowerShell redirects */
  assert_each(sketch_json(explain_bytes((uk_bytes){wide, sizeof wide - 1})), "messages", "id", "[tf-importer-cycle]");
}

static void a_long_line_is_cut_around_the_message(void **state) {
  (void)state;
  uk_text line = {.arena = sketch_arena()};
  for (int i = 0; i < 2000; i++) uk_put(&line, i == 1000 ? "Graph is not a DAG " : "déjà ");
  const char *excerpt = uk_json_string(uk_json_first(explain(uk_text_string(&line)), "messages"), "excerpt");
  assert_holds(excerpt, "…déjà déjà ");
  assert_holds(excerpt, "Graph is not a DAG");
  assert_in_range(strlen(excerpt), 100, 220);
  assert_null(strchr(excerpt, '\\'));
}

static void codes_are_explained_and_listed(void **state) {
  (void)state;
  for (uk_code code = 0; code < UK_CODE_COUNT; code++) {
    const cJSON *report = explain(uk_code_name(code));
    assert_each(report, "codes", "code", uk_format(sketch_arena(), "[%s]", uk_code_name(code)));
    const cJSON *entry = uk_json_first(report, "codes");
    assert_true(*uk_json_string(entry, "meaning") && *uk_json_string(entry, "example") &&
                *uk_json_string(entry, "cure"));
    assert_int_equal(uk_json_get(entry, "target") != NULL, uk_code_is_hazard(code));
  }
  assert_each(explain(" Out_of_order\r\n"), "codes", "code", "[out-of-order]");
  assert_each(explain("1. error[cycle]: 2 nodes wait for each other"), "codes", "code", "[cycle]");
  assert_each(explain("grappler"), "codes", "code", "[grappler-split-hoist,grappler-concat-hoist]");
  assert_int_equal(uk_json_length(explain("\n"), "codes"), UK_CODE_COUNT);
  assert_int_equal(uk_json_length(sketch_json(explain_bytes((uk_bytes){NULL, 0})), "codes"), UK_CODE_COUNT);
}

static void unknown_text_is_not_guessed_at(void **state) {
  (void)state;
  static const char *const texts[] = {"CUDA out of memory", "Input layer not found: conv1", "no-such-code", "\033[",
                                      "'"};
  for (size_t i = 0; i < UK_COUNT(texts); i++) {
    unknot_report *report = explain_bytes(uk_bytes_of(texts[i]));
    assert_string_equal(uk_json_string(sketch_json(report), "kind"), "unknown");
    assert_holds(sketch_render(report, UNKNOT_FORMAT_TEXT), "'unknot explain' lists the codes");
    assert_int_equal(unknot_report_exit_status(report), 2);
  }
  unknot_report *report = NULL;
  assert_int_equal(unknot_explain(NULL, 1, &report, NULL), UNKNOT_INVALID_ARGUMENT);
  assert_int_equal(unknot_explain("", ((size_t)256 << 20) + 1, &report, NULL), UNKNOT_INVALID_ARGUMENT);
}

static void a_mistyped_code_gets_a_suggestion(void **state) {
  (void)state;
  unknot_report *report = explain_bytes(uk_bytes_of("Out_of_oder"));
  assert_holds(sketch_render(report, UNKNOT_FORMAT_TEXT), "Did you mean 'unknot explain out-of-order'?");
  assert_int_equal(unknot_report_exit_status(report), 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(each_message_is_known_as_itself_alone), SKETCH_TEST(each_phrase_finds_its_own_message),
      SKETCH_TEST(each_known_message_leads_somewhere),    SKETCH_TEST(a_whole_log),
      SKETCH_TEST(a_message_as_people_paste_it),          SKETCH_TEST(a_long_line_is_cut_around_the_message),
      SKETCH_TEST(codes_are_explained_and_listed),        SKETCH_TEST(unknown_text_is_not_guessed_at),
      SKETCH_TEST(a_mistyped_code_gets_a_suggestion)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
