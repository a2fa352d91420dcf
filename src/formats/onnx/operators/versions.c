/* IR versions and opsets that a release does not take, and the oldest runtime that takes the model. */
#include "formats/onnx/operators/checks.h"
#include "infer/infer.h"

static uint32_t ir_of_type(uk_type type) {
  enum { WITH_SPARSE_TENSORS = 6, WITH_OPTIONALS = 8 };
  uint32_t needed = type.kind == UK_OPTIONAL ? WITH_OPTIONALS : type.kind == UK_SPARSE_TENSOR ? WITH_SPARSE_TENSORS : 0;
  while (uk_type_has_item(type)) type = *type.item;
  return type.has_strange_element ? UINT8_MAX : UK_MAX(needed, uk_onnx_ir_of_element(type.element));
}

uint32_t uk_onnx_ir_needed(const uk_onnx_state *self) {
  enum { WITH_OPSETS = 3, WITH_FUNCTIONS = 8, WITH_DEFAULTS = 9, WITH_OVERLOADS = 10 };
  uk_model *model = self->diagnosis->model;
  uint32_t needed = WITH_OPSETS + 1; /* before that, each initializer had to be an input */
  for (uint32_t i = 0; i < model->opsets.count; i++) {
    const uk_opset *it = &model->opsets.at[i];
    uint32_t own = uk_onnx_ir_of_opset(uk_onnx_domain_named(uk_name_bytes(model, it->domain)), it->version);
    needed = UK_MAX(needed, own);
  }
  /* An operator makes no type that is newer than its opset. */
  uk_arena *scratch = uk_arena_new(model->arena->job);
  for (uint32_t v = 0; v < model->values.count; v++) {
    uint32_t own = ir_of_type(uk_declared_type(scratch, model, v));
    needed = UK_MAX(needed, own);
    uk_arena_clear(scratch);
  }
  for (uint32_t i = 0; i < model->functions.count; i++) {
    const uk_function_key *function = &model->functions.at[i];
    needed = UK_MAX(needed, function->overload ? WITH_OVERLOADS : WITH_FUNCTIONS);
    uk_attributes attributes = uk_function_attributes(scratch, model, function->scope);
    for (uint32_t a = 0; a < attributes.count; a++)
      if (attributes.at[a].kind) needed = UK_MAX(needed, WITH_DEFAULTS);
  }
  uk_arena_free(scratch);
  return needed;
}

static void check_ir(uk_onnx_state *self) {
  uk_diagnosis *diagnosis = self->diagnosis;
  uk_arena *arena = diagnosis->arena;
  long long ir = diagnosis->model->ir_version;
  bool is_checkers = diagnosis->settings.target == UNKNOT_TARGET_ONNX;
  const uk_onnx_release *release = self->releases[is_checkers ? UK_ONNX_CHECKER : UK_ONNX_RUNTIME];
  if (ir <= release->ir) return;
  /* With no target this is a warning even past every known release, since a later one may take it. */
  uint32_t needed = uk_onnx_ir_needed(self);
  uk_onnx_fault fault = {.kind = UK_ONNX_IR_TOO_NEW, .index = release->ir, .other = (uint32_t)UK_MIN(needed, ir)};
  uk_finding *finding =
      uk_onnx_report_in_scope(self, fault, is_checkers ? UK_BY_CHECKER : UK_BY_RUNTIME, 0,
                              uk_format(arena, "the model has IR version %lld, and %s takes at most %u", ir,
                                        uk_onnx_show_release(arena, release), release->ir));
  if (!finding) return;
  if (fault.other <= release->ir) {
    uk_add_note(diagnosis, finding,
                "onnx.helper.make_model writes the newest IR version that it knows, whatever the model needs.");
    finding->help = uk_format(arena, "Set ir_version to %u: the model uses nothing newer.", fault.other);
  } else {
    uk_add_note(diagnosis, finding,
                uk_format(arena, "Its opsets, types and functions need IR version %u.", fault.other));
    finding->help = "Use a newer release, or export the model with an older opset.";
  }
}

static void check_opset(uk_onnx_state *self, uint32_t scope, uint32_t index, uk_onnx_domain domain) {
  uk_diagnosis *diagnosis = self->diagnosis;
  uk_arena *arena = diagnosis->arena;
  long long version = diagnosis->model->opsets.at[index].version;
  const uk_onnx_release *runtime = self->releases[UK_ONNX_RUNTIME];
  uint32_t limit = runtime->opsets[domain], newest = uk_onnx_newest_opset(domain);
  if (!limit || version <= limit) return;
  uk_finding *finding = uk_onnx_report_in_scope(
      self, (uk_onnx_fault){.kind = UK_ONNX_OPSET_TOO_NEW, .index = index, .other = limit}, UK_BY_RUNTIME, scope,
      uk_format(arena, "the %s imports opset %lld of %s, and %s takes at most %u", scope ? "function" : "model",
                version, uk_onnx_domain_name(domain), uk_onnx_show_release(arena, runtime), limit));
  if (!finding) return;
  if (version > newest)
    uk_add_note(
        diagnosis, finding,
        uk_format(arena,
                  "unknot knows this domain up to opset %u, so what it finds in its nodes may have changed since.",
                  newest));
  const uk_onnx_schema *changed = NULL;
  bool is_used = false;
  for (uint32_t i = 0; i < self->operators.count && !changed; i++) {
    const uk_onnx_operator *op = self->operators.at[i];
    is_used |= op->domain == domain;
    if (op->domain == domain && op->signature && op->signature->schema->since > limit) changed = op->signature->schema;
  }
  if (!is_used)
    finding->help = "Remove the import: no node is of that domain.";
  else if (changed)
    finding->help = uk_format(
        arena,
        "Export the model with opset %u, or convert it with onnx.version_converter: %s is at its version of opset %u.",
        limit, changed->name, changed->since);
  else
    finding->help = uk_format(arena, "Set the opset to %u: no operator here has changed since%s.", limit,
                              version > newest ? ", as far as is known" : "");
}

static void notice_stand_in(uk_onnx_state *self) {
  uk_diagnosis *diagnosis = self->diagnosis;
  uk_settings settings = diagnosis->settings;
  if (!settings.version || (settings.target != UNKNOT_TARGET_ONNX && settings.target != UNKNOT_TARGET_ONNXRUNTIME))
    return;
  const uk_onnx_release *release =
      self->releases[settings.target == UNKNOT_TARGET_ONNX ? UK_ONNX_CHECKER : UK_ONNX_RUNTIME];
  uint32_t known = UK_VERSION_NUMBER(1, release->minor);
  if (known == settings.version) return;
  UK_PUSH(diagnosis->arena, diagnosis->notices,
          uk_format(diagnosis->arena, "unknot has no facts of %s %s, so it used those of 1.%u, the %s.",
                    uk_targets[settings.target].title, uk_show_version(diagnosis->arena, settings.version),
                    release->minor, known < settings.version ? "nearest older release" : "oldest that it knows"));
}

/* Each finding that a newer runtime would do away with names it. */
static void name_oldest_runtime(uk_onnx_state *self) {
  uk_diagnosis *diagnosis = self->diagnosis;
  const uk_onnx_release *asked = self->releases[UK_ONNX_RUNTIME];
  const uk_onnx_release *oldest = uk_onnx_oldest_of(self->runtimes & ~(uk_onnx_runtime_bit(asked) - 1));
  if (!oldest || oldest == asked) return;
  const char *note = uk_format(diagnosis->arena, "%s is the oldest known release that has all that this model needs.",
                               uk_onnx_show_release(diagnosis->arena, oldest));
  for (uint32_t i = 0; i < self->faults.count; i++) {
    uk_finding *finding = self->faults.at[i].finding;
    if (!finding || finding->severity != UNKNOT_ERROR || finding->code == UK_CODE_TENSOR_SIZE ||
        finding->code == UK_CODE_UNTYPED_IO)
      continue;
    uk_add_note(diagnosis, finding, note);
    return;
  }
}

/* `reported` has a bit for each domain that has its finding. */
static void check_opsets(uk_onnx_state *self, uint32_t scope, uint32_t *reported) {
  const uk_model *model = self->diagnosis->model;
  uint32_t count = 0;
  const uk_onnx_release *runtimes = uk_onnx_releases(UK_ONNX_RUNTIME, &count);
  UK_EACH(i, model->scopes.at[scope].first_opset, model->scopes.at[scope].opset_count) {
    const uk_opset *it = &model->opsets.at[i];
    uk_onnx_domain domain = uk_onnx_domain_named(uk_name_bytes(model, it->domain));
    if (domain == UK_ONNX_DOMAIN_COUNT) continue;
    for (uint32_t r = 0; r < count; r++)
      if (runtimes[r].opsets[domain] && it->version > runtimes[r].opsets[domain]) self->runtimes &= ~(1U << r);
    if (*reported >> domain & 1) continue;
    uint32_t before = self->faults.count;
    check_opset(self, scope, i, domain);
    *reported |= (uint32_t)(self->faults.count > before) << domain;
  }
}

void uk_onnx_check_versions(uk_onnx_state *self) {
  const uk_model *model = self->diagnosis->model;
  uint32_t count = 0;
  const uk_onnx_release *runtimes = uk_onnx_releases(UK_ONNX_RUNTIME, &count);
  for (uint32_t r = 0; r < count; r++)
    if (model->ir_version > runtimes[r].ir) self->runtimes &= ~(1U << r);
  check_ir(self);
  uint32_t reported = 0;
  check_opsets(self, 0, &reported);
  for (uint32_t i = 0; i < model->functions.count; i++) check_opsets(self, model->functions.at[i].scope, &reported);
  name_oldest_runtime(self);
  notice_stand_in(self);
}

const char *uk_onnx_oldest_runtime(uk_diagnosis *diagnosis, const char **remark) {
  const uk_onnx_state *self = uk_format_state(diagnosis->inference);
  const uk_onnx_release *oldest = uk_onnx_oldest_of(self->runtimes);
  if (!oldest) {
    *remark = "No known release takes its versions and has a CPU kernel for every node.";
    return NULL;
  }
  *remark = self->needs_plugin                        ? "Its custom operators need a plugin."
            : oldest == uk_onnx_oldest_of(UINT32_MAX) ? "That is the oldest release that unknot knows."
                                                      : NULL;
  return uk_show_version(diagnosis->arena, UK_VERSION_NUMBER(1, oldest->minor));
}

const uk_rule uk_rule_ir_too_new = {
    .name = "ir-too-new",
    .summary = "The IR version is newer than the target takes.",
    .meaning = "Each release of onnx and of ONNX Runtime refuses a model whose `ir_version` is above its own. A model "
               "saved with a new onnx "
               "has that one's IR version, even if it uses nothing new.",
    .example = "ir_version: 10    # ONNX Runtime 1.17 takes at most 9",
    .cure =
        "Lower `ir_version` if the model uses nothing newer, which the finding says. Otherwise use a newer release.",
    .level = UNKNOT_LEVEL_OPERATORS,
    .format = &uk_onnx,
};

const uk_rule uk_rule_opset_too_new = {
    .name = "opset-too-new",
    .summary = "An opset is newer than ONNX Runtime takes.",
    .meaning = "ONNX Runtime refuses a model that imports a later opset than it was built with, even if no node uses "
               "that domain. "
               "onnx.helper.make_model imports the newest opset unless it is told another.",
    .example = "opset_import: [\"\" 26]    # ONNX Runtime 1.24 takes at most 25",
    .cure = "Lower the opset if none of the model's operators has changed since, which the finding says. Otherwise "
            "convert the model, or use a newer release.",
    .level = UNKNOT_LEVEL_OPERATORS,
    .format = &uk_onnx,
};
