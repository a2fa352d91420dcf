#include "repairs/repairing.h"

#include "infer/infer.h"
#include "model/describe.h"

const unknot_source *at_opset(int opset, const char *sketch) {
  uk_bytes model = bytes_of(typed_sketch(sketch)), import = field(ONNX_MODEL_OPSET, number(ONNX_OPSET_VERSION, 17));
  size_t at = uk_bytes_find(model, JOIN(import).at);
  assert_true(at < model.length);
  return source_of(JOIN((uk_bytes){model.at, at}, field(ONNX_MODEL_OPSET, number(ONNX_OPSET_VERSION, (uint64_t)opset)),
                        uk_bytes_from(model, at + import.length)));
}

static void put_node(uk_text *out, uk_model *model, uint32_t n) {
  const uk_node *node = &model->nodes.at[n];
  uk_put(out, "; ");
  UK_EACH_OUTPUT(o, node)
  uk_print(out, "%s%s", o > node->first_output ? "," : "", uk_name_bytes(model, model->outputs.at[o].name).at);
  uk_print(out, " = %s", uk_name_bytes(model, node->op).at);
  UK_EACH_USE(u, node)
  uk_print(out, "%s%s", u > node->first_input ? "," : " ", uk_name_bytes(model, model->uses.at[u].text).at);
  uk_attributes attributes = uk_node_attributes(model->arena, model, n);
  for (uint32_t i = 0; i < attributes.count; i++)
    if (attributes.at[i].kind != UK_ATTRIBUTE_GRAPH)
      uk_print(out, " %s=%s", uk_name_bytes(model, attributes.at[i].name).at,
               uk_show_attribute(model->arena, model, &attributes.at[i]));
}

typedef struct showing {
  unknot_model *model;
  uk_text out;
} showing;

static void show_model(uk_job *job, void *argument) {
  showing *self = argument;
  uk_model *model = uk_model_use(job, self->model);
  const uk_inference *inference = uk_infer_model(model, (uk_settings){.level = UNKNOT_LEVEL_SHAPES});
  uk_print(&self->out, "opset %d", (int)uk_opset_version(model, 0, 0));
  for (uint32_t v = 0; v < model->values.count; v++)
    if (model->values.at[v].kind == UK_VALUE_INITIALIZER)
      uk_print(&self->out, "; %s %s", uk_name_bytes(model, model->values.at[v].name).at,
               uk_show_fact(model->arena, inference, uk_fact_of(inference, v | UK_VALUE_BIT)));
  for (uint32_t n = 0; n < model->nodes.count; n++) put_node(&self->out, model, n);
  UK_EACH_VALUE(v, &model->scopes.at[0]) {
    const uk_value *value = &model->values.at[v];
    if (value->kind == UK_VALUE_INFO || value->kind == UK_VALUE_OUTPUT)
      uk_print(&self->out, "; %s %s %s", value->kind == UK_VALUE_INFO ? "info" : "output",
               uk_name_bytes(model, value->name).at,
               uk_show_inferred_type(model->arena, inference, uk_declared_type(model->arena, model, v)));
  }
}

static repaired summary_of(const unknot_source *source, unknot_report *report) {
  repaired result = {.text = sketch_render(report, UNKNOT_FORMAT_JSON)};
  uk_text changes = {.arena = sketch_arena()}, left = {.arena = sketch_arena()};
  for (uint32_t i = 0; i < report->changes.count; i++)
    uk_print(&changes, "%s%s%s", i ? " " : "", report->changes.at[i].kind, report->changes.at[i].guess ? "?" : "");
  for (uint32_t i = 0; i < report->findings.count; i++)
    uk_print(&left, "%s%s", i ? " " : "", report->findings.at[i].code);
  result.changes = uk_text_string(&changes);
  result.left = uk_text_string(&left);
  if (unknot_report_size(report) == 0) return result;
  result.source = source_of(written(source, report));
  showing shown = {sketch_read(result.source), {.arena = sketch_arena()}};
  assert_int_equal(uk_run(show_model, &shown, NULL), UNKNOT_OK);
  result.model = uk_text_string(&shown.out);
  return result;
}

repaired repair_with(const unknot_source *source, unknot_fix_options options) {
  options.struct_size = sizeof options;
  unknot_report *report = NULL, *again = NULL;
  assert_int_equal(unknot_fix(sketch_read(source), &options, &report, NULL), UNKNOT_OK);
  repaired result = summary_of(source, report);
  if (report->changes.count == 0) assert_same_bytes(bytes_of(result.source), bytes_of(source));
  assert_int_equal(unknot_fix(sketch_read(result.source), &options, &again, NULL), UNKNOT_OK);
  assert_same_bytes(written(result.source, kept(again)), bytes_of(result.source));
  return result;
}

repaired convert_with(const unknot_source *source, const unknot_check_options *check) {
  unknot_convert_options options = {.struct_size = sizeof options, .check = check};
  unknot_report *report = NULL;
  assert_int_equal(unknot_convert(sketch_read(source), &options, &report, NULL), UNKNOT_OK);
  return summary_of(source, report);
}

repaired repair(const unknot_source *source, const char *flags, const char *guess) {
  unknot_check_options check = sketch_options(flags);
  return repair_with(source, (unknot_fix_options){.target = check.target,
                                                  .target_version = check.target_version,
                                                  .inputs = check.inputs,
                                                  .input_count = check.input_count,
                                                  .guesses = &guess,
                                                  .guess_count = guess != NULL});
}

const char *advice(const unknot_source *source, const char *flags) {
  unknot_check_options options = sketch_options(flags);
  unknot_report *report = NULL;
  assert_int_equal(unknot_check(sketch_read(source), &options, &report, NULL), UNKNOT_OK);
  return sketch_render(report, UNKNOT_FORMAT_JSON);
}
