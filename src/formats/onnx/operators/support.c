#include "formats/onnx/operators/support.h"

#include "infer/infer.h"

enum { FIRST_CAST = 6 }; /* the oldest opset whose Cast the runtime can insert */

static bool may_read_float16(const uk_context *context) {
  for (uint32_t i = 0; i < context->input_count; i++) {
    uk_onnx_plain_type type = uk_onnx_plain(context->inputs[i]->type);
    if (uk_has_input(context, i) && !uk_onnx_types_differ(type, (uk_onnx_plain_type){UK_ONNX_OF_TENSOR, UK_FLOAT16}))
      return true;
  }
  return false;
}

/* Where it has no float16 kernel, the CPU provider casts to float32 and back. */
static bool has_cpu_kernel(const uk_context *context, const uk_onnx_variant *variant, uk_onnx_binding binding) {
  uint32_t count = variant->signature->constraints.count;
  if (uk_onnx_kernels_take(variant->kernels, binding.types, count)) return true;
  if (!may_read_float16(context) || (!context->node->domain && context->opset < FIRST_CAST)) return false;
  for (uint32_t i = 0; i < count; i++)
    if (binding.types[i].form == UK_ONNX_OF_TENSOR && binding.types[i].element == UK_FLOAT16)
      binding.types[i].element = UK_FLOAT32;
  return uk_onnx_kernels_take(variant->kernels, binding.types, count);
}

uk_onnx_support uk_onnx_find_kernel(const uk_context *context, const uk_onnx_variant *variant) {
  uk_onnx_binding binding = uk_onnx_bind(context, variant->signature);
  if (uk_onnx_kernels_take(variant->gpu_kernels, binding.types, variant->signature->constraints.count))
    return UK_ONNX_ON_GPU;
  return has_cpu_kernel(context, variant, binding) ? UK_ONNX_ON_CPU : UK_ONNX_LACKS_KERNEL;
}

static const uk_onnx_limit *limit_met(const uk_context *context, const uk_onnx_operator *op,
                                      const uk_onnx_runtime *runtime, uk_onnx_support support) {
  return uk_onnx_limit_met(context, op->limits, support == UK_ONNX_ON_GPU ? runtime->provider : UK_PROVIDER_CPU,
                           UK_VERSION_NUMBER(1, runtime->release->minor));
}

uk_onnx_support uk_onnx_supports(const uk_context *context, uk_onnx_operator *op, const uk_onnx_runtime *runtime) {
  const uk_onnx_variant *variant = uk_onnx_variant_in(context->state, op, runtime);
  if (!variant || (variant->signature != op->signature && !uk_onnx_fits(context, variant->signature)))
    return UK_ONNX_LACKS_OPERATOR;
  uk_onnx_support support = uk_onnx_find_kernel(context, variant);
  if (support == UK_ONNX_ON_GPU && uk_onnx_gpu_objection(context, variant->signature->schema, runtime))
    support = has_cpu_kernel(context, variant, uk_onnx_bind(context, variant->signature)) ? UK_ONNX_ON_CPU
                                                                                          : UK_ONNX_LACKS_KERNEL;
  return support >= UK_ONNX_ON_CPU && limit_met(context, op, runtime, support) ? UK_ONNX_PAST_LIMIT : support;
}

bool uk_onnx_is_on_gpu(const uk_context *context, const uk_onnx_operator *op) {
  const uk_onnx_runtime *runtime = &((const uk_onnx_state *)context->state)->runtime;
  return runtime->gpu && op->judged && uk_onnx_find_kernel(context, op->judged) == UK_ONNX_ON_GPU &&
         !uk_onnx_gpu_objection(context, op->judged->signature->schema, runtime);
}

/* Unless its optimizations are off, the runtime drops a branch that a constant condition rules out, and most nodes that
 * compute nothing. It keeps a node that nothing reads, and folds constants only with a kernel. */
bool uk_onnx_may_be_dropped(const uk_context *context) {
  const uk_model *model = context->model;
  const uk_node *node = context->node;
  if (context->reach == UK_NEVER_RUNS) return true;
  uk_bytes op = uk_name_bytes(model, node->op);
  if (node->domain || !uk_bytes_among(op, "Dropout Identity Shape") || !node->input_count || !node->output_count)
    return false;
  /* Something must stand between an input of the model and an output. */
  const uk_value *source = uk_ref_value(model, model->uses.at[node->first_input].definition);
  const uk_onnx_state *state = context->state;
  return uk_bytes_are(op, "Shape") || node->scope != 0 || !source || source->kind != UK_VALUE_INPUT ||
         !uk_name_marked(&state->output_names, model->outputs.at[node->first_output].name);
}

bool uk_onnx_is_beyond_javascript(uk_arena *arena, const uk_diagnosis *diagnosis, const uk_onnx_runtime *runtime,
                                  uint32_t value, uk_type *type) {
  const uk_value *it = &diagnosis->model->values.at[value];
  bool is_output = it->kind == UK_VALUE_OUTPUT;
  if (runtime->package == UK_PACKAGE_NATIVE || !(is_output || (it->kind == UK_VALUE_INPUT && !it->paired)))
    return false;
  *type = uk_declared_type(arena, diagnosis->model, value);
  if (is_output && !type->kind) *type = uk_fact_of(diagnosis->inference, it->definition)->type;
  if (type->kind == UK_OPTIONAL) return is_output && uk_type_has_item(*type->item); /* such an input can be left out */
  if (uk_type_has_item(*type)) return true;
  return type->kind == UK_TENSOR && type->element &&
         !(uk_onnx_javascript_elements(runtime, is_output) >> type->element & 1);
}

const char *uk_onnx_version_hindrance(const uk_onnx_state *state, const uk_onnx_release *release) {
  const uk_model *model = state->diagnosis->model;
  uk_arena *arena = state->diagnosis->arena;
  for (uint32_t i = 0; i < model->opsets.count; i++) {
    const uk_opset *it = &model->opsets.at[i];
    uk_onnx_domain domain = uk_onnx_domain_named(uk_name_bytes(model, it->domain));
    if (domain != UK_ONNX_DOMAIN_COUNT && release->opsets[domain] && it->version > release->opsets[domain])
      return uk_format(arena, "opset %lld of %s", (long long)it->version, uk_onnx_domain_name(domain));
  }
  return uk_onnx_ir_version(model) > release->ir
             ? uk_format(arena, "IR version %lld", (long long)uk_onnx_ir_version(model))
             : NULL;
}

static const char *node_hindrance(uk_arena *arena, const uk_onnx_node_form *form, const uk_onnx_runtime *runtime) {
  const uk_context *context = &form->context;
  if (!form->op || !form->is_loaded || form->op->domain == UK_ONNX_DOMAIN_COUNT ||
      context->node->role == UK_ROLE_CONSTANT)
    return NULL;
  uk_onnx_support support = uk_onnx_supports(context, form->op, runtime);
  if (support >= UK_ONNX_ON_CPU || (support == UK_ONNX_LACKS_KERNEL && uk_onnx_may_be_dropped(context))) return NULL;
  const char *name = uk_show_name(arena, context->model, context->node->op);
  if (support == UK_ONNX_LACKS_OPERATOR) return uk_format(arena, "no %s in this form", name);
  if (support == UK_ONNX_PAST_LIMIT) return uk_format(arena, "a limit of the kernel of %s", name);
  uk_onnx_plain_type type = uk_onnx_plain(uk_input(context, 0)->type);
  return uk_onnx_is_known(type) ? uk_format(arena, "no kernel for %s on %s", name, uk_onnx_show_plain(arena, type))
                                : uk_format(arena, "no kernel for %s", name);
}

const char *uk_onnx_hindrance(uk_onnx_state *state, const uk_onnx_runtime *runtime) {
  uk_arena *arena = state->diagnosis->arena;
  const uk_model *model = state->diagnosis->model;
  const char *hindrance = uk_onnx_version_hindrance(state, runtime->release);
  const uk_onnx_forms *forms = hindrance ? NULL : uk_onnx_forms_of(state);
  for (uint32_t i = 0; !hindrance && i < forms->list.count; i++)
    hindrance = node_hindrance(arena, &forms->list.at[i], runtime);
  UK_EACH_VALUE(v, &model->scopes.at[0]) {
    uk_type type = {0};
    if (!hindrance && uk_onnx_is_beyond_javascript(arena, state->diagnosis, runtime, v, &type))
      hindrance =
          uk_format(arena, "JavaScript has no type for %s", uk_show_name(arena, model, model->values.at[v].name));
  }
  return hindrance;
}

uk_onnx_runtime uk_onnx_oldest_runtime(uk_onnx_state *state, uk_onnx_runtime runtime) {
  uint32_t count = 0;
  const uk_onnx_release *known = uk_onnx_releases(UK_ONNX_RUNTIME, &count);
  for (const uk_onnx_release *release = runtime.release; release < known + count; release++) {
    runtime = uk_onnx_runtime_of(release, runtime.package, runtime.provider);
    if (!uk_onnx_hindrance(state, &runtime)) return runtime;
  }
  return (uk_onnx_runtime){0};
}

bool uk_onnx_needs_plugin(uk_onnx_state *state) {
  const uk_onnx_forms *forms = uk_onnx_forms_of(state);
  for (uint32_t i = 0; i < forms->list.count; i++) {
    const uk_onnx_node_form *form = &forms->list.at[i];
    if (form->is_loaded && form->op && form->op->domain == UK_ONNX_DOMAIN_COUNT) return true;
  }
  return false;
}
