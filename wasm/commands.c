/* Fills in the commands' option structs, so that JavaScript need not know their layout. */
#include "js.h"

#include <stdlib.h>

_Static_assert(sizeof(unknot_dependency) == 2 * sizeof(char *), "a list of strings serves as a list of these");
_Static_assert(sizeof(unknot_value_type) == 2 * sizeof(char *), "a list of strings serves as a list of these");
_Static_assert(sizeof(unknot_input) == 2 * sizeof(char *), "a list of strings serves as a list of these");
_Static_assert(sizeof(unknot_rename) == 2 * sizeof(char *), "a list of strings serves as a list of these");
#ifdef __wasm32__
_Static_assert(sizeof(uk_js_settings) == 8 * sizeof(uint32_t), "settings.ts writes this as eight words");
#endif
_Static_assert(sizeof(unknot_edge) == 3 * sizeof(uint32_t), "graph.ts reads and writes these as three words");

unknot_status uk_js_read_settings(const uk_js_settings *settings, unknot_check_options *options, unknot_error *error) {
  *options = (unknot_check_options){.struct_size = sizeof *options,
                                    .only = settings->only,
                                    .inputs = settings->inputs,
                                    .input_count = settings->input_text_count / 2,
                                    .ignore = settings->ignore,
                                    .ignore_count = settings->ignore_count,
                                    .baseline = settings->baseline,
                                    .baseline_count = settings->baseline_count};
  if (!settings->target) return UNKNOT_OK;
  return unknot_target_parse(settings->target, &options->target, &options->target_version, error);
}

unknot_status uk_js_check(unknot_model *model, const uk_js_settings *settings, unknot_report **report,
                          unknot_error *error) {
  unknot_check_options options;
  unknot_status status = uk_js_read_settings(settings, &options, error);
  return status != UNKNOT_OK ? status : unknot_check(model, &options, report, error);
}

unknot_status uk_js_info(unknot_model *model, const uk_js_settings *settings, bool values, unknot_report **report,
                         unknot_error *error) {
  unknot_info_options options = {.struct_size = sizeof options,
                                 .inputs = settings->inputs,
                                 .input_count = settings->input_text_count / 2,
                                 .values = values};
  return unknot_info(model, &options, report, error);
}

unknot_status uk_js_explain(const char *text, size_t length, unknot_model *model, const uk_js_settings *settings,
                            unknot_report **report, unknot_error *error) {
  unknot_check_options options;
  unknot_status status = uk_js_read_settings(settings, &options, error);
  return status != UNKNOT_OK ? status : unknot_explain_model(text, length, model, &options, report, error);
}

unknot_status uk_js_sort(unknot_model *model, unknot_order order, bool rewrite, const unknot_dependency *after,
                         size_t name_count, unknot_report **report, unknot_error *error) {
  unknot_sort_options options = {.struct_size = sizeof options,
                                 .order = order,
                                 .rewrite = rewrite,
                                 .dependencies = after,
                                 .dependency_count = name_count / 2};
  return unknot_sort(model, &options, report, error);
}

unknot_status uk_js_fix(unknot_model *model, const uk_js_settings *settings, const char *const *guesses,
                        size_t guess_count, const unknot_rename *renames, size_t name_count, unknot_report **report,
                        unknot_error *error) {
  unknot_check_options check;
  unknot_status status = uk_js_read_settings(settings, &check, error);
  unknot_fix_options options = {.struct_size = sizeof options,
                                .target = check.target,
                                .target_version = check.target_version,
                                .inputs = check.inputs,
                                .input_count = check.input_count,
                                .guesses = guesses,
                                .guess_count = guess_count,
                                .renames = renames,
                                .rename_count = name_count / 2,
                                .only = check.only};
  return status != UNKNOT_OK ? status : unknot_fix(model, &options, report, error);
}

unknot_status uk_js_extract(unknot_model *model, const uk_js_settings *settings, uint32_t finding, bool no_weights,
                            bool anonymize, const char *const *nodes, size_t node_count, const char *const *from,
                            size_t from_count, const char *const *to, size_t to_count, const unknot_value_type *types,
                            size_t text_count, unknot_report **report, unknot_error *error) {
  unknot_check_options check;
  unknot_status status = uk_js_read_settings(settings, &check, error);
  unknot_extract_options options = {.struct_size = sizeof options,
                                    .finding = finding,
                                    .no_weights = no_weights,
                                    .anonymize = anonymize,
                                    .nodes = nodes,
                                    .node_count = node_count,
                                    .from = from,
                                    .from_count = from_count,
                                    .to = to,
                                    .to_count = to_count,
                                    .types = types,
                                    .type_count = text_count / 2,
                                    .check = &check};
  return status != UNKNOT_OK ? status : unknot_extract(model, &options, report, error);
}

static const unknot_source *open_stage(void *context, size_t index) { return ((const unknot_source **)context)[index]; }

/* The sources are JavaScript's to close. */
static void leave_stage_open(void *context, size_t index) {
  (void)context;
  (void)index;
}

unknot_status uk_js_blame(const unknot_source **sources, const double *modified_ms, size_t count, bool from_folder,
                          const uk_js_settings *settings, unknot_report **report, unknot_error *error) {
  unknot_check_options check;
  unknot_status status = uk_js_read_settings(settings, &check, error);
  if (status != UNKNOT_OK) return status;
  unknot_stage *stages = calloc(count + 1, sizeof *stages);
  if (!stages) return UNKNOT_OUT_OF_MEMORY;
  for (size_t i = 0; i < count; i++) stages[i] = (unknot_stage){sources[i]->name, (int64_t)modified_ms[i] * 1000000};
  unknot_blame_options options = {.struct_size = sizeof options,
                                  .stages = stages,
                                  .stage_count = count,
                                  .from_folder = from_folder,
                                  .context = sources,
                                  .open = open_stage,
                                  .close = leave_stage_open,
                                  .check = &check};
  status = unknot_blame(&options, report, error);
  free(stages);
  return status;
}

unknot_status uk_js_toposort(uint32_t node_count, uint32_t edge_count, const uint32_t *from, const uint32_t *to,
                             unknot_order order, uint32_t *nodes, uint32_t *count) {
  return unknot_toposort(&(unknot_edges){node_count, edge_count, from, to}, order, nodes, count);
}
