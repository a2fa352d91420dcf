/* What diff and blame know of TensorFlow: its versions, and the dumps that Grappler writes. */
#include "compare/ops.h"
#include "formats/tensorflow/tensorflow.h"

static uk_versions versions_of(uk_arena *arena, uk_model *model, uint32_t scope) {
  uk_versions versions = {0};
  uint32_t producer = model->scopes.at[scope].kind == UK_SCOPE_MAIN ? uk_tf_graph_of(model, scope)->producer : 0;
  if (producer > 0) UK_PUSH(arena, versions, (uk_version){"GraphDef version", producer});
  return versions;
}

static bool skip(uk_bytes *text, const char *prefix) {
  if (!uk_bytes_start(*text, prefix)) return false;
  *text = uk_bytes_from(*text, strlen(prefix));
  return true;
}

/* Takes "_12" off the end. */
static bool take_last_number(uk_bytes *text, uint64_t *number) {
  size_t start = text->length;
  while (start > 0 && uk_is_digit(text->at[start - 1])) start--;
  if (start == 0 || text->at[start - 1] != '_' || !uk_bytes_decimal(uk_bytes_from(*text, start), number)) return false;
  text->length = start - 1;
  return true;
}

/* "after_MetaOptimizer_iteration_0_remapper_140735695638816_1.pbtxt". */
static uk_dump_name read_dump_name(uk_bytes name) {
  uk_dump_name dump = {0}, none = {0};
  bool is_start = skip(&name, "before_");
  if (!(is_start || skip(&name, "after_")) || !skip(&name, "MetaOptimizer")) return none;
  bool is_result = !skip(&name, "_iteration_");
  uk_bytes iteration = {name.at, 0};
  while (iteration.length < name.length && uk_is_digit(name.at[iteration.length])) iteration.length++;
  if (is_result ? is_start : !uk_bytes_decimal(iteration, &dump.iteration)) return none;
  name = uk_bytes_from(name, iteration.length);
  while (name.length > 0 && !uk_is_digit(name.at[name.length - 1])) name.length--; /* the extension */
  uint64_t last = 0;
  if (!take_last_number(&name, &last)) return none;
  if (take_last_number(&name, &dump.address))
    dump.repeat = last;
  else
    dump.address = last;
  skip(&name, "_");
  dump.pass = (uk_bytes){name.at, uk_bytes_find(name, "{")}; /* options follow in braces */
  dump.phase = is_start ? UK_ITERATION_START : name.length > 0 ? UK_AFTER_PASS : UK_ITERATION_END;
  if (!is_result) return dump;
  return name.length > 0 ? none : (uk_dump_name){UK_RESULT, UINT64_MAX, dump.pass, 0, dump.address, dump.repeat};
}

/* The order in which the passes run; for dumps whose times cannot tell. Other passes come last. */
static uint32_t rank_of(uk_bytes pass, bool is_second_version) {
  static const char *const orders[] = {
      "model_pruner,implementation_selector,function_optimizer,constant folding,constant_folding,shape_optimizer,"
      "remapper,arithmetic_optimizer,loop_optimizer,dependency_optimizer,layout,memory_optimizer,",
      "model_pruner,tfg_optimizer,implementation_selector,function_optimizer,common_subgraph_elimination,debug_"
      "stripper,"
      "constant_folding,shape_optimizer,auto_mixed_precision,pin_to_host,arithmetic_optimizer,layout,remapper,"
      "loop_optimizer,dependency_optimizer,memory_optimizer,"};
  uint32_t rank = 0;
  for (const char *name = orders[is_second_version]; *name; name = strchr(name, ',') + 1, rank++)
    if (uk_bytes_equal(pass, (uk_bytes){name, strcspn(name, ",")})) break;
  return rank;
}

static bool read_dump_names(uk_timeline_entry *entries, size_t count) {
  bool has_dump = false, is_second_version = false;
  for (size_t i = 0; i < count; i++) {
    entries[i].dump = read_dump_name(entries[i].name);
    has_dump |= entries[i].dump.phase != UK_NO_DUMP;
    is_second_version |= uk_bytes_are(entries[i].dump.pass, "common_subgraph_elimination");
  }
  for (size_t i = 0; i < count; i++) entries[i].dump.rank = rank_of(entries[i].dump.pass, is_second_version);
  return has_dump;
}

/* Healthy passes leave stale colocations, and the runtime gives its own nodes names that start with '_'. */
static bool is_harmless_in_dump(uk_code code) {
  return code == UK_CODE_DANGLING_COLOCATION || code == UK_CODE_INVALID_NAME;
}

static const char *advise(uk_bytes pass, uk_code code) {
  if (code != UK_CODE_CYCLE || !uk_bytes_are(pass, "arithmetic_optimizer")) return NULL;
  return "Run 'unknot check --target tensorflow' on your graph, or on the stage before. If this is a known bug, that "
         "names the versions and the ways round.";
}

const uk_compare_ops uk_tf_compare = {.versions = versions_of,
                                      .read_dump_names = read_dump_names,
                                      .optimizer = "Grappler",
                                      .is_harmless_in_dump = is_harmless_in_dump,
                                      .why_harmless =
                                          "only TensorFlow's importer refuses them, and a dump never goes through it",
                                      .advise = advise};
