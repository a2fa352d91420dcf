/* IR versions and opsets that a release does not take. */
#include "formats/onnx/operators/support.h"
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
  long long ir = uk_onnx_ir_version(diagnosis->model);
  bool is_checkers = diagnosis->settings.target == UNKNOT_TARGET_ONNX;
  const uk_onnx_release *release = self->releases[is_checkers ? UK_ONNX_CHECKER : UK_ONNX_RUNTIME];
  if (ir <= release->ir) return;
  /* With no target this is a warning even past every known release, since a later one may take it. */
  uint32_t needed = uk_onnx_ir_needed(self);
  uk_fault_record fault = {.kind = UK_ONNX_IR_TOO_NEW, .index = release->ir, .other = (uint32_t)UK_MIN(needed, ir)};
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
      self, (uk_fault_record){.kind = UK_ONNX_OPSET_TOO_NEW, .index = index, .other = limit}, UK_BY_RUNTIME, scope,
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
    finding->help = uk_format(arena, "Export the model with opset %u, or convert it: %s is at its version of opset %u.",
                              limit, changed->name, changed->since);
  else
    finding->help = uk_format(arena, "Set the opset to %u: no operator here has changed since%s.", limit,
                              version > newest ? ", as far as is known" : "");
}

static void report_stand_in(uk_diagnosis *diagnosis, const char *asked, const char *used, const char *consequence) {
  uk_finding *finding = uk_add_finding(diagnosis, UK_CODE_UNKNOWN_RELEASE, UNKNOT_NOTE, 0);
  if (!finding) return;
  finding->message = uk_format(diagnosis->arena, "unknot has no facts of %s, so it used those of %s", asked, used);
  finding->help = consequence;
}

static void check_release(uk_onnx_state *self) {
  static const char *const softened = "What that release may have added is a warning here, and no error.";
  uk_diagnosis *diagnosis = self->diagnosis;
  uk_arena *arena = diagnosis->arena;
  const uk_settings *settings = &diagnosis->settings;
  const uk_onnx_runtime *runtime = &self->runtime;
  const char *asked = settings->version ? uk_format(arena, "%s %s", uk_named_target(settings)->title,
                                                    uk_show_named_version(arena, settings))
                                        : NULL;
  const uk_onnx_release *checker = self->releases[UK_ONNX_CHECKER];
  if (settings->target == UNKNOT_TARGET_ONNX && asked && settings->version != UK_VERSION_NUMBER(1, checker->minor))
    report_stand_in(diagnosis, asked, uk_format(arena, "1.%u", checker->minor), "That release may judge otherwise.");
  else if (runtime->gpu && UK_VERSION_NUMBER(1, runtime->gpu_minor) != uk_tool_version(settings))
    report_stand_in(diagnosis,
                    uk_format(arena, "the %s provider of ONNX Runtime %s", uk_providers[runtime->provider].title,
                              uk_show_version(arena, uk_tool_version(settings))),
                    uk_format(arena, "1.%u", runtime->gpu_minor),
                    uk_format(arena, "%s It may place nodes otherwise.", softened));
  else if (uk_onnx_stands_in(self))
    report_stand_in(diagnosis, asked, uk_onnx_show_runtime(arena, runtime), softened);
}

static uk_finding *first_error(const uk_onnx_state *self) {
  for (uint32_t i = 0; i < self->diagnosis->faults.count; i++) {
    uk_finding *finding = self->diagnosis->faults.at[i].finding;
    if (finding && finding->severity == UNKNOT_ERROR && finding->code != UK_CODE_TENSOR_SIZE &&
        finding->code != UK_CODE_UNTYPED_IO)
      return finding;
  }
  return NULL;
}

/* An error that a newer runtime would do away with names it. */
static void name_oldest_runtime(uk_onnx_state *self) {
  uk_diagnosis *diagnosis = self->diagnosis;
  uk_finding *finding = first_error(self);
  if (!finding || diagnosis->settings.target != UNKNOT_TARGET_ONNXRUNTIME || !diagnosis->settings.version) return;
  uk_onnx_runtime oldest = uk_onnx_oldest_runtime(self, self->runtime);
  if (!oldest.release || oldest.release == self->runtime.release) return;
  uk_add_note(diagnosis, finding,
              uk_format(diagnosis->arena, "%s is the oldest known release that has all that this model needs.",
                        uk_onnx_show_runtime(diagnosis->arena, &oldest)));
}

/* `reported` has a bit for each domain that has its finding. */
static void check_opsets(uk_onnx_state *self, uint32_t scope, uint32_t *reported) {
  const uk_model *model = self->diagnosis->model;
  UK_EACH(i, model->scopes.at[scope].first_opset, model->scopes.at[scope].opset_count) {
    uk_onnx_domain domain = uk_onnx_domain_named(uk_name_bytes(model, model->opsets.at[i].domain));
    if (domain == UK_ONNX_DOMAIN_COUNT || *reported >> domain & 1) continue;
    uint32_t before = self->diagnosis->faults.count;
    check_opset(self, scope, i, domain);
    *reported |= (uint32_t)(self->diagnosis->faults.count > before) << domain;
  }
}

void uk_onnx_check_versions(uk_onnx_state *self) {
  const uk_model *model = self->diagnosis->model;
  check_ir(self);
  uint32_t reported = 0;
  check_opsets(self, 0, &reported);
  for (uint32_t i = 0; i < model->functions.count; i++) check_opsets(self, model->functions.at[i].scope, &reported);
  name_oldest_runtime(self);
  check_release(self);
}

const uk_rule uk_rule_unknown_release = {
    .name = "unknown-release",
    .summary = "The target is a release that unknot has no facts of.",
    .meaning =
        "unknot used the facts of the nearest older release, or else of the oldest. What the target may have added "
        "since, such as an opset, an operator or a kernel, is reported as a warning and not as an error.",
    .example = "unknot check model.onnx --target onnxruntime@1.99",
    .cure = "Use a newer unknot, or try the model in the target itself.",
    .level = UNKNOT_LEVEL_OPERATORS,
    .format = &uk_onnx,
};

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
