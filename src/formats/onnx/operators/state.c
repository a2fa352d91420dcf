/* The operators that a model uses, each looked up once, and the records of its faults. */
#include "formats/onnx/operators/checks.h"
#include "infer/infer.h"

enum { FAR_OPSET = 255 }; /* stands for all that are later */

static const uk_code codes[] = {
    [UK_ONNX_UNKNOWN_OP] = UK_CODE_UNKNOWN_OP,
    [UK_ONNX_MISSING_FUNCTION] = UK_CODE_MISSING_FUNCTION,
    [UK_ONNX_OP_TOO_NEW] = UK_CODE_OP_TOO_NEW,
    [UK_ONNX_OP_DEPRECATED] = UK_CODE_OP_DEPRECATED,
    [UK_ONNX_OPSET_CONFLICT] = UK_CODE_OPSET_CONFLICT,
    [UK_ONNX_INPUT_COUNT] = UK_CODE_INPUT_COUNT,
    [UK_ONNX_EMPTY_INPUT] = UK_CODE_INPUT_COUNT,
    [UK_ONNX_OUTPUT_COUNT] = UK_CODE_OUTPUT_COUNT,
    [UK_ONNX_EMPTY_OUTPUT] = UK_CODE_OUTPUT_COUNT,
    [UK_ONNX_ATTRIBUTES_MOVED] = UK_CODE_UNKNOWN_ATTRIBUTE,
    [UK_ONNX_UNKNOWN_ATTRIBUTE] = UK_CODE_UNKNOWN_ATTRIBUTE,
    [UK_ONNX_ATTRIBUTE_KIND] = UK_CODE_ATTRIBUTE_TYPE,
    [UK_ONNX_ATTRIBUTE_UNTYPED] = UK_CODE_ATTRIBUTE_TYPE,
    [UK_ONNX_ATTRIBUTE_GARBLED] = UK_CODE_ATTRIBUTE_TYPE,
    [UK_ONNX_ATTRIBUTE_REPEATED] = UK_CODE_ATTRIBUTE_TYPE,
    [UK_ONNX_MISSING_ATTRIBUTE] = UK_CODE_MISSING_ATTRIBUTE,
    [UK_ONNX_ATTRIBUTE_VALUE] = UK_CODE_ATTRIBUTE_VALUE,
    [UK_ONNX_INPUT_TYPE] = UK_CODE_TYPE_NOT_ALLOWED,
    [UK_ONNX_OUTPUT_TYPE] = UK_CODE_TYPE_NOT_ALLOWED,
    [UK_ONNX_TYPE_MISMATCH] = UK_CODE_TYPE_MISMATCH,
    [UK_ONNX_NO_KERNEL] = UK_CODE_NO_KERNEL,
    [UK_ONNX_KERNEL_LIMIT] = UK_CODE_NO_KERNEL,
    [UK_ONNX_TENSOR_SIZE] = UK_CODE_TENSOR_SIZE,
    [UK_ONNX_UNTYPED_VALUE] = UK_CODE_UNTYPED_IO,
    [UK_ONNX_UNRANKED_VALUE] = UK_CODE_UNTYPED_IO,
    [UK_ONNX_IR_TOO_NEW] = UK_CODE_IR_TOO_NEW,
    [UK_ONNX_OPSET_TOO_NEW] = UK_CODE_OPSET_TOO_NEW,
};

uk_onnx_state *uk_onnx_new_state(uk_diagnosis *diagnosis) {
  uk_arena *arena = diagnosis->arena;
  uk_settings settings = diagnosis->settings;
  uk_onnx_state *self = UK_NEW(arena, uk_onnx_state, 1);
  self->diagnosis = diagnosis;
  self->releases[UK_ONNX_CHECKER] =
      uk_onnx_find_release(UK_ONNX_CHECKER, settings.target == UNKNOT_TARGET_ONNX ? settings.version : 0);
  self->releases[UK_ONNX_RUNTIME] =
      uk_onnx_find_release(UK_ONNX_RUNTIME, settings.target == UNKNOT_TARGET_ONNXRUNTIME ? settings.version : 0);
  self->runtime = uk_onnx_runtime_of(self->releases[UK_ONNX_RUNTIME], settings.package, settings.provider);
  self->signatures = UK_NEW(arena, const uk_onnx_signature *, uk_onnx_all_schemas().count);
  self->by_name.arena = self->output_names.arena = self->function_names.arena = self->function_domains.arena = arena;
  self->custom = (uk_onnx_operator){.domain = UK_ONNX_DOMAIN_COUNT, .lacking = UK_BY_RUNTIME, .covered_by = UK_BY_BOTH};
  self->reaches =
      memset(UK_NEW(arena, uint8_t, diagnosis->model->scopes.count), UK_NEVER_CALLED, diagnosis->model->scopes.count);
  for (uk_onnx_domain domain = UK_ONNX_STANDARD; domain < UK_ONNX_DOMAIN_COUNT; domain++) {
    uk_name name = domain ? uk_names_find(&diagnosis->model->names, uk_bytes_of(uk_onnx_domain_name(domain))) : 0;
    self->opsets[domain] = name == UK_NONE ? -1 : uk_opset_version(diagnosis->model, 0, name);
  }
  UK_EACH_VALUE(v, &diagnosis->model->scopes.at[0]) {
    const uk_value *value = &diagnosis->model->values.at[v];
    if (value->kind == UK_VALUE_OUTPUT) uk_name_mark(&self->output_names, value->name, 1);
  }
  for (uint32_t i = 0; i < diagnosis->model->functions.count; i++) {
    const uk_function_key *function = &diagnosis->model->functions.at[i];
    uk_name_mark(&self->function_names, function->name, function->scope + 1);
    uk_name_mark(&self->function_domains, function->domain, function->scope + 1);
  }
  return self;
}

const uk_onnx_signature *uk_onnx_cached_signature(uk_onnx_state *self, const uk_onnx_schema *schema) {
  const uk_onnx_signature **signature = &self->signatures[schema - uk_onnx_all_schemas().at];
  if (!*signature) *signature = uk_onnx_signature_of(self->diagnosis->arena, schema);
  return *signature;
}

static const uk_onnx_signature *signature_in(uk_onnx_state *self, const uk_onnx_operator *op,
                                             const uk_onnx_release *release) {
  const uk_onnx_schema *schema = uk_onnx_schema_at(op->history, op->opset, release);
  return schema && !(schema->flags & UK_ONNX_DEPRECATED) ? uk_onnx_cached_signature(self, schema) : NULL;
}

static bool is_entry(const uk_onnx_kernels *kernels, uk_onnx_kernel_entry entry) {
  return kernels->entry.on_host == entry.on_host && strcmp(kernels->entry.text, entry.text) == 0;
}

const uk_onnx_variant *uk_onnx_variant_in(uk_onnx_state *self, uk_onnx_operator *op, const uk_onnx_runtime *runtime) {
  const uk_onnx_signature *signature = signature_in(self, op, runtime->release);
  if (!signature || op->opset > runtime->release->opsets[op->domain]) return NULL;
  uk_onnx_kernel_entry cpu = uk_onnx_cpu_entry(signature->schema, op->opset, runtime),
                       gpu = uk_onnx_gpu_entry(signature->schema, op->opset, runtime);
  for (uint32_t i = 0; i < op->variants.count; i++) {
    const uk_onnx_variant *known = op->variants.at[i];
    if (known->signature == signature && is_entry(known->kernels, cpu) && is_entry(known->gpu_kernels, gpu))
      return known;
  }
  uk_arena *arena = self->diagnosis->arena;
  uk_onnx_variant *variant = UK_NEW(arena, uk_onnx_variant, 1);
  *variant = (uk_onnx_variant){signature, uk_onnx_read_kernels(arena, signature, cpu),
                               uk_onnx_read_kernels(arena, signature, gpu)};
  UK_PUSH(arena, op->variants, variant);
  return variant;
}

void uk_onnx_ask_every_release(uk_onnx_state *self, uk_onnx_operator *op) {
  uint32_t count = 0;
  const uk_onnx_release *known = uk_onnx_releases(UK_ONNX_RUNTIME, &count);
  for (uint32_t i = 0; i < count && !op->has_every_variant; i++) {
    uk_onnx_runtime runtime = uk_onnx_runtime_of(&known[i], self->runtime.package, self->runtime.provider);
    (void)uk_onnx_variant_in(self, op, &runtime);
  }
  op->has_every_variant = true;
}

/* The checker passes these over. They were experimental until opset 9. */
static bool is_experimental(uk_onnx_domain domain, uk_bytes name) {
  return domain == UK_ONNX_STANDARD &&
         uk_bytes_among(name, "ATen Affine ConstantFill Crop DynamicSlice GRUUnit GivenTensorFill ImageScaler "
                              "ParametricSoftplus Scale ScaledTanh");
}

static void look_up(uk_onnx_state *self, uk_onnx_operator *op, const uk_node *node) {
  uk_bytes name = uk_name_bytes(self->diagnosis->model, node->op);
  const uk_onnx_release *checker = self->releases[UK_ONNX_CHECKER], *runtime = self->releases[UK_ONNX_RUNTIME];
  uint32_t newest = uk_onnx_newest_opset(op->domain);
  /* The runtime has schemas for some of TensorRT's plugins, only to pass them on to it. */
  if (uk_bytes_find(name, "_TRT") == name.length) op->history = uk_onnx_history(op->domain, name);
  op->covered_by = op->opset > newest ? UK_BY_NOBODY : UK_BY_BOTH;
  if (self->diagnosis->settings.target == UNKNOT_TARGET_ONNX) op->covered_by |= UK_BY_CHECKER;
  op->of_tool[UK_ONNX_CHECKER] = signature_in(self, op, checker);
  op->of_tool[UK_ONNX_RUNTIME] = signature_in(self, op, runtime);
  /* An opset that the runtime does not take is one fault. Its nodes are held against what a later release would have.
   */
  if (runtime->opsets[op->domain] && op->opset > runtime->opsets[op->domain]) {
    const uk_onnx_schema *later = uk_onnx_schema_at(op->history, op->opset, NULL);
    op->of_tool[UK_ONNX_RUNTIME] =
        later && !(later->flags & UK_ONNX_DEPRECATED) ? uk_onnx_cached_signature(self, later) : NULL;
  }
  bool is_checked =
      checker->opsets[op->domain] && op->domain != UK_ONNX_PREVIEW && op->domain != UK_ONNX_PREVIEW_TRAINING;
  if (!op->of_tool[UK_ONNX_CHECKER] && is_checked && !is_experimental(op->domain, name)) op->lacking |= UK_BY_CHECKER;
  if (!op->of_tool[UK_ONNX_RUNTIME]) op->lacking |= UK_BY_RUNTIME;
  op->signature = op->of_tool[op->of_tool[UK_ONNX_RUNTIME] ? UK_ONNX_RUNTIME : UK_ONNX_CHECKER];
  op->has_value_rules = op->signature && uk_onnx_has_value_rules(op->signature->schema);
  if (op->signature) op->limits = uk_onnx_limits_of(self->diagnosis->arena, op->signature->schema);
  /* The runtime makes an initializer of a Constant's first attribute, and checks nothing else of the node. */
  if (node->role == UK_ROLE_CONSTANT)
    op->of_tool[UK_ONNX_RUNTIME] = NULL;
  else
    op->judged = uk_onnx_variant_in(self, op, &self->runtime);
}

uk_onnx_operator *uk_onnx_resolve(uk_onnx_state *self, const uk_node *node, int64_t opset, bool *is_new) {
  uk_arena *arena = self->diagnosis->arena;
  uk_onnx_domain domain =
      node->domain ? uk_onnx_domain_named(uk_name_bytes(self->diagnosis->model, node->domain)) : UK_ONNX_STANDARD;
  *is_new = false;
  if (domain == UK_ONNX_DOMAIN_COUNT) return &self->custom;
  /* For a domain that is not imported, the runtime takes its newest opset. */
  uint32_t newest = self->runtime.release->opsets[domain];
  opset = opset >= 0 ? UK_MIN(opset, FAR_OPSET) : newest ? newest : uk_onnx_newest_opset(domain);
  uint32_t mark = uk_name_marked(&self->by_name, node->op);
  uk_onnx_operator *first = mark ? self->operators.at[mark - 1] : NULL;
  for (uk_onnx_operator *op = first; op; op = op->next)
    if (op->domain == domain && op->opset == opset) return op;

  uk_onnx_operator *op = UK_NEW(arena, uk_onnx_operator, 1);
  *op = (uk_onnx_operator){.next = first, .domain = domain, .opset = opset};
  look_up(self, op, node);
  UK_PUSH(arena, self->operators, op);
  uk_name_mark(&self->by_name, node->op, self->operators.count);
  *is_new = true;
  return op;
}

int64_t uk_onnx_opset_read(const uk_onnx_state *self, const uk_node *node, int64_t own_opset) {
  const uk_model *model = self->diagnosis->model;
  if (self->diagnosis->settings.opset && !node->domain) return self->diagnosis->settings.opset;
  if (own_opset < 0 || model->scopes.at[node->scope].root == 0) return own_opset;
  uk_onnx_domain domain = uk_onnx_domain_named(uk_name_bytes(model, node->domain));
  return domain != UK_ONNX_DOMAIN_COUNT && self->opsets[domain] >= 0 ? self->opsets[domain] : own_opset;
}

uk_onnx_operator *uk_onnx_operator_of(uk_onnx_state *self, uint32_t node) {
  const uk_model *model = self->diagnosis->model;
  const uk_node *it = &model->nodes.at[node];
  bool is_new = false;
  return uk_onnx_resolve(self, it, uk_onnx_opset_read(self, it, uk_opset_version(model, it->scope, it->domain)),
                         &is_new);
}

bool uk_onnx_is_read(uk_onnx_state *self, uk_ref definition) {
  const uk_model *model = self->diagnosis->model;
  if (!self->is_read) self->is_read = uk_find_read_definitions(self->diagnosis->arena, model);
  return self->is_read[uk_definition_index(model, definition)];
}

bool uk_onnx_stands_in(const uk_onnx_state *self) {
  const uk_settings *settings = &self->diagnosis->settings;
  if (settings->target != UNKNOT_TARGET_ONNXRUNTIME) return false;
  return uk_tool_version(settings) != UK_VERSION_NUMBER(1, self->runtime.release->minor) ||
         uk_is_newer_library(settings);
}

/* Whether the release that is asked for may have added what this fault finds missing, for all that the facts say. */
static bool may_have_added(const uk_onnx_state *self, uk_onnx_fault_kind kind, uk_onnx_domain domain) {
  const uk_onnx_runtime *runtime = &self->runtime;
  bool has_other_kernels = runtime->gpu && runtime->gpu_minor != runtime->release->minor;
  bool has_own_operators =
      runtime->release->is_partial && self->diagnosis->settings.version && domain == UK_ONNX_MICROSOFT;
  switch (kind) {
  case UK_ONNX_NO_KERNEL:
  case UK_ONNX_KERNEL_LIMIT: return uk_onnx_stands_in(self) || has_other_kernels;
  case UK_ONNX_IR_TOO_NEW:
  case UK_ONNX_OPSET_TOO_NEW:
  case UK_ONNX_OP_TOO_NEW: return uk_onnx_stands_in(self);
  case UK_ONNX_UNKNOWN_OP:
  case UK_ONNX_UNKNOWN_ATTRIBUTE:
  case UK_ONNX_INPUT_COUNT:
  case UK_ONNX_OUTPUT_COUNT:
  case UK_ONNX_INPUT_TYPE:
  case UK_ONNX_OUTPUT_TYPE: return domain != UK_ONNX_DOMAIN_COUNT && (uk_onnx_stands_in(self) || has_own_operators);
  default: return false;
  }
}

/* What the checker refuses too is against the standard, which no release of the runtime changes. */
static unsigned unless_added(const uk_onnx_state *self, uk_onnx_fault_kind kind, uk_onnx_domain domain,
                             unsigned refusal) {
  if (refusal & UK_BY_CHECKER || !may_have_added(self, kind, domain)) return refusal;
  return refusal & UK_HARMLESS;
}

uk_finding *uk_onnx_report(uk_context *context, uk_fault_record fault, unsigned refusal, const char *words) {
  uk_onnx_state *self = context->state;
  uk_onnx_domain domain = uk_onnx_domain_named(uk_name_bytes(context->model, context->node->domain));
  refusal = unless_added(self, fault.kind, domain, refusal);
  uk_finding *finding = uk_fault(context, codes[fault.kind], refusal, "%s", words);
  fault.node = context->index;
  fault.finding = context->finding;
  if (context->is_new_fault) UK_PUSH(self->diagnosis->arena, self->diagnosis->faults, fault);
  return finding;
}

uk_finding *uk_onnx_report_in_scope(uk_onnx_state *self, uk_fault_record fault, unsigned refusal, uint32_t scope,
                                    const char *message) {
  uk_diagnosis *diagnosis = self->diagnosis;
  uk_code code = codes[fault.kind];
  if (uk_rules[code]->level > diagnosis->settings.level) return NULL;
  fault.node = UK_NONE;
  refusal = unless_added(self, fault.kind, UK_ONNX_STANDARD, refusal);
  fault.finding = uk_add_finding(diagnosis, code, uk_severity_of(diagnosis, refusal), scope);
  if (fault.finding) fault.finding->message = message;
  UK_PUSH(diagnosis->arena, self->diagnosis->faults, fault);
  return fault.finding;
}
