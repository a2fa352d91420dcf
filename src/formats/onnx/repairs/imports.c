/* Imports that are missing or of no use, and an IR version that is higher than the model needs. */
#include "formats/onnx/opsets/plan.h"

static const char *show_domain(uk_round *round, uk_name domain) {
  return domain ? uk_show_name(round->arena, round->model, domain) : "the standard domain";
}

/* Each repair's subject is the importing scope, and its detail the import. */
static void add_imports(uk_round *round, const uk_repair *repairs, uint32_t count) {
  uk_model *model = round->model;
  uk_text fields = {.arena = round->arena};
  for (uint32_t i = 0; i < count; i++) {
    const uk_opset *import = repairs[i].detail;
    const uk_scope *importer = &model->scopes.at[repairs[i].subject];
    bool is_function = importer->kind == UK_SCOPE_FUNCTION;
    uk_text entry = {.arena = round->arena};
    uk_put_bytes_field(&entry, ONNX_OPSET_DOMAIN, uk_name_bytes(model, import->domain));
    uk_onnx_put_number(&entry, ONNX_OPSET_VERSION, import->version);
    uk_put_bytes_field(&fields, is_function ? ONNX_FUNCTION_OPSET : ONNX_MODEL_OPSET, uk_text_bytes(&entry));
    if (uk_count_change(round))
      uk_log_change(round, "add-import", repairs[i].code, repairs[i].subject,
                    uk_format(round->arena, "imported %s at version %lld", show_domain(round, import->domain),
                              (long long)import->version));
    if (i + 1 < count && repairs[i + 1].subject == repairs[i].subject) continue;
    /* After the other imports, since some tools take the first for the standard one. */
    uk_cursor holder =
        is_function ? uk_open_at(&model->source, importer->span, NULL) : uk_open_file(&model->source, NULL);
    uk_span last = {0};
    for (uk_field field; uk_next(&holder, &field);) last = field.span;
    bool has_imports = importer->opset_count > 0;
    if (has_imports) last = model->opsets.at[importer->first_opset + importer->opset_count - 1].span;
    size_t length = has_imports ? (size_t)UK_MIN(last.end - last.start, UK_MAX_NAME) : 0;
    if (length == last.end - last.start) {
      uk_text both = {.arena = round->arena};
      uk_append(&both, (uk_bytes){uk_source_peek(&model->source, last.start, length), length});
      uk_append(&both, uk_text_bytes(&fields));
      uk_edit_replace(&round->edits, last, uk_text_bytes(&both));
    } else {
      uk_edit_insert_before(&round->edits, last, uk_text_bytes(&fields));
    }
    fields = (uk_text){.arena = round->arena};
  }
}

/* Each subject is the name of a domain. */
static void drop_imports(uk_round *round, const uk_repair *repairs, uint32_t count) {
  const uk_model *model = round->model;
  for (uint32_t i = 0; i < count; i++) {
    for (uint32_t o = 0; o < model->opsets.count; o++)
      if (model->opsets.at[o].domain == repairs[i].subject) uk_edit_drop(&round->edits, model->opsets.at[o].span);
    if (uk_count_change(round))
      uk_log_change(round, "drop-import", repairs[i].code, 0,
                    uk_format(round->arena, "dropped the import of %s, which no node uses",
                              show_domain(round, repairs[i].subject)));
  }
}

/* The subject is the version. */
static void set_ir_version(uk_round *round, const uk_repair *repairs, uint32_t count) {
  (void)count;
  uk_onnx_set_ir_version(round, repairs->subject, repairs->code);
}

const uk_repair_kind uk_repair_add_import = {.apply = add_imports},
                     uk_repair_guess_import = {.apply = add_imports, .is_guess = true},
                     uk_repair_drop_import = {.apply = drop_imports},
                     uk_repair_set_ir_version = {.apply = set_ir_version};

/* By domain. */
typedef struct domains {
  uk_name_marks versions;      /* the model's import, or else a function's */
  uk_name_marks has_operators; /* some node of it calls no function */
  uk_name_marks is_used;
} domains;

static domains survey_domains(uk_onnx_survey *survey) {
  const uk_model *model = survey->model;
  domains found = {{.arena = survey->arena}, {.arena = survey->arena}, {.arena = survey->arena}};
  for (uint32_t s = model->scopes.count; s-- > 0;) {
    UK_EACH(i, model->scopes.at[s].first_opset, model->scopes.at[s].opset_count) {
      const uk_opset *import = &model->opsets.at[i];
      if (import->version > 0 && import->version < UINT32_MAX && (s == 0 || import->domain))
        uk_name_mark(&found.versions, import->domain, (uint32_t)import->version);
    }
  }
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    uk_name domain = model->nodes.at[n].domain;
    uk_name_mark(&found.is_used, domain, 1);
    if (!uk_name_marked(&found.has_operators, domain) && uk_callee(model, n) == UK_NONE)
      uk_name_mark(&found.has_operators, domain, 1);
  }
  for (uint32_t i = 0; i < model->default_calls.count; i++)
    uk_name_mark(&found.is_used, model->default_calls.at[i].domain, 1);
  return found;
}

/* Whether every node of a domain, as it stands, means the same at some versions, as bits, as at one. */
static bool all_agree(uk_onnx_survey *survey, uk_name name, int64_t version, uint64_t others) {
  const uk_model *model = survey->model;
  uk_onnx_domain domain = uk_onnx_domain_named(uk_name_bytes(model, name));
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    if (model->nodes.at[n].domain != name) continue;
    uk_onnx_draft draft = uk_onnx_draft_of(survey, n);
    if (uk_onnx_differs_among(&draft, uk_onnx_history(domain, uk_name_bytes(model, draft.op)), version, others))
      return false;
  }
  return true;
}

/* ONNX Runtime reads a domain that the model does not import at the newest version that it has. If the model loads so,
 * the import is the oldest that means the same. If not, all versions at which it is valid must agree. */
static int64_t classical_version(uk_onnx_survey *survey, uk_name name, int64_t of_function) {
  int64_t newest = survey->state->releases[UK_ONNX_RUNTIME]->opsets[UK_ONNX_ML];
  uint64_t valid = uk_onnx_valid_opsets(survey->inference, 0, UK_ONNX_ML);
  bool loads = valid >> newest & 1;
  if (of_function) return !loads || all_agree(survey, name, of_function, (uint64_t)1 << newest) ? of_function : 0;
  for (int64_t version = 1; version <= uk_onnx_newest_opset(UK_ONNX_ML); version++)
    if (valid >> version & 1 && all_agree(survey, name, version, loads ? (uint64_t)1 << newest : valid)) return version;
  return 0;
}

/* The version that the nodes of a domain were written for, or 0 if that is open. */
static int64_t version_to_import(uk_onnx_survey *survey, const domains *known, uint32_t importer, uk_name name) {
  uk_onnx_domain domain = uk_onnx_domain_named(uk_name_bytes(survey->model, name));
  int64_t elsewhere = uk_name_marked(&known->versions, name);
  if (domain == UK_ONNX_ML && uk_opset_version(survey->model, 0, name) < 0)
    return elsewhere || importer == 0 ? classical_version(survey, name, elsewhere) : 0;
  if (elsewhere) return elsewhere;
  if (domain == UK_ONNX_DOMAIN_COUNT) return !uk_name_marked(&known->has_operators, name);
  return uk_onnx_newest_opset(domain) == 1;
}

static void propose_import(uk_onnx_proposals *self, const domains *known, uk_finding *finding) {
  uk_diagnosis *diagnosis = self->diagnosis;
  const uk_model *model = diagnosis->model;
  uint32_t root = model->scopes.at[finding->scope].root;
  uint32_t importer = model->scopes.at[root].kind == UK_SCOPE_FUNCTION ? root : 0;
  int64_t version = version_to_import(&self->survey, known, importer, finding->value);
  bool is_custom = uk_onnx_domain_named(uk_name_bytes(model, finding->value)) == UK_ONNX_DOMAIN_COUNT;
  if (uk_onnx_ir_version(model) < 3 || (!version && !is_custom)) return;
  uk_opset *import = UK_NEW(diagnosis->arena, uk_opset, 1);
  *import = (uk_opset){.domain = finding->value, .version = UK_MAX(version, 1)};
  uk_add_detailed_repair(diagnosis, version ? &uk_repair_add_import : &uk_repair_guess_import, finding->code, importer,
                         import);
  (version ? uk_offer_repair : uk_offer_guess)(
      diagnosis, finding, uk_format(self->survey.arena, "imports version %lld", (long long)import->version));
}

void uk_onnx_propose_imports(uk_onnx_proposals *self) {
  uk_diagnosis *diagnosis = self->diagnosis;
  const uk_model *model = diagnosis->model;
  if (!uk_count_code(diagnosis, UK_CODE_MISSING_OPSET) && !uk_count_code(diagnosis, UK_CODE_OPSET_TOO_NEW)) return;
  domains known = survey_domains(&self->survey);
  for (uint32_t i = 0; i < diagnosis->findings.count; i++)
    if (diagnosis->findings.at[i]->code == UK_CODE_MISSING_OPSET)
      propose_import(self, &known, diagnosis->findings.at[i]);
  for (uint32_t i = 0; i < self->fault_count; i++) {
    if (self->faults[i].kind != UK_ONNX_OPSET_TOO_NEW) continue;
    uk_name name = model->opsets.at[self->faults[i].index].domain;
    /* A model must import something, and tools expect the standard domain: that one is lowered instead. */
    if (!name || uk_name_marked(&known.is_used, name) || !uk_name_marked(&known.versions, 0)) continue;
    self->opsets[uk_onnx_domain_named(uk_name_bytes(model, name))] = -1;
    uk_add_repair(diagnosis, &uk_repair_drop_import, UK_CODE_OPSET_TOO_NEW, name);
    uk_offer_repair(diagnosis, self->faults[i].finding, "does that");
  }
}

/* Whether the model needs no IR version past `limit` once its imports are repaired. */
static bool will_fit(const uk_onnx_proposals *self, uint32_t limit) {
  enum { WITH_OVERLOADS = 10 };
  const uk_model *model = self->survey.model;
  uint32_t needed = 0;
  for (uint32_t i = 0; i < model->opsets.count; i++) {
    uk_onnx_domain domain = uk_onnx_domain_named(uk_name_bytes(model, model->opsets.at[i].domain));
    int64_t planned = domain < UK_ONNX_DOMAIN_COUNT ? self->opsets[domain] : 0;
    needed = UK_MAX(needed, uk_onnx_ir_of_opset(domain, planned ? planned : model->opsets.at[i].version));
  }
  for (uint32_t v = 0; v < model->values.count; v++) {
    uk_type type = uk_declared_type(self->survey.scratch, self->survey.model, v);
    uint32_t own = type.has_strange_element ? UINT32_MAX : uk_onnx_ir_of_element(type.element);
    needed = UK_MAX(needed, own);
    uk_arena_clear(self->survey.scratch);
  }
  for (uint32_t i = 0; i < model->functions.count; i++)
    if (model->functions.at[i].overload) needed = UK_MAX(needed, WITH_OVERLOADS);
  return needed <= limit;
}

void uk_onnx_propose_ir_version(uk_onnx_proposals *self) {
  for (uint32_t i = 0; i < self->fault_count; i++) {
    const uk_fault_record *fault = &self->faults[i];
    if (fault->kind != UK_ONNX_IR_TOO_NEW) continue;
    if (fault->other <= fault->index) {
      uk_add_repair(self->diagnosis, &uk_repair_set_ir_version, UK_CODE_IR_TOO_NEW, fault->other);
      uk_offer_repair(self->diagnosis, fault->finding, "does that");
    } else if (will_fit(self, fault->index)) {
      uk_offer_repair(self->diagnosis, fault->finding, "lowers the opset, and then the IR version");
    }
  }
}
