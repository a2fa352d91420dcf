#include "formats/onnx/rules/rules.h"
#include "repair/changes.h"

static void drop_fields(uk_round *round, uk_span holder, uint32_t tag) {
  uk_cursor cursor = uk_open_at(&round->model->source, holder, NULL);
  for (uk_field field; uk_next(&cursor, &field);)
    if (field.tag == tag) uk_edit_drop(&round->edits, field.span);
}

static void respell(uk_round *round, const uk_repair *repairs, uint32_t count) {
  (void)count;
  const uk_model *model = round->model;
  for (uint32_t i = 0; i < uk_onnx_details_of(model)->spelled_out.count; i++)
    drop_fields(round, model->nodes.at[uk_onnx_details_of(model)->spelled_out.at[i]].span, ONNX_NODE_DOMAIN);
  for (uint32_t i = 0; i < model->opsets.count; i++)
    if (model->opsets.at[i].is_spelled_out) drop_fields(round, model->opsets.at[i].span, ONNX_OPSET_DOMAIN);
  if (uk_count_change(round))
    uk_log_change(round, "respell-domain", repairs->code, 0, "wrote the standard domain \"ai.onnx\" as the empty one");
}

const uk_repair_kind uk_repair_respell_domain = {.apply = respell};

/* How a model or a function imports the standard domain. */
typedef struct spelling {
  bool is_empty, is_spelled_out, has_two_versions;
} spelling;

static spelling spelling_of(const uk_model *model, const uk_scope *importer) {
  spelling found = {0};
  int64_t version = 0;
  UK_EACH(i, importer->first_opset, importer->opset_count) {
    const uk_opset *opset = &model->opsets.at[i];
    if (opset->domain) continue;
    found.has_two_versions |= (found.is_empty || found.is_spelled_out) && opset->version != version;
    version = opset->version;
    *(opset->is_spelled_out ? &found.is_spelled_out : &found.is_empty) = true;
  }
  return found;
}

/* The checker finds the import wanting only when it comes to a standard node. */
static bool checker_refuses(const uk_model *model, uk_ids importers) {
  bool is_refused = uk_onnx_details_of(model)->spelled_out.count > 0 || importers.count > 1 || importers.at[0] != 0;
  for (uint32_t n = 0; n < model->nodes.count && !is_refused; n++) is_refused = !model->nodes.at[n].domain;
  return is_refused;
}

static void check_domains(uk_diagnosis *self) {
  const uk_model *model = self->model;
  uk_ids importers = {0};
  bool fixable = true;
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    spelling import = spelling_of(model, &model->scopes.at[s]);
    if (import.is_spelled_out && !import.is_empty) UK_PUSH(self->arena, importers, s);
    fixable &=
        !import.has_two_versions && (model->scopes.at[s].kind != UK_SCOPE_FUNCTION || model->scopes.at[s].domain);
  }
  if (importers.count + uk_onnx_details_of(model)->spelled_out.count == 0) return;
  if (fixable) uk_add_repair(self, &uk_repair_respell_domain, UK_CODE_DOMAIN_ALIAS, 0);
  bool is_refused = checker_refuses(model, importers),
       is_error = is_refused && uk_target_is_among(self, UK_THE_CHECKER);
  uk_finding *finding = uk_add_finding(self, UK_CODE_DOMAIN_ALIAS, is_error ? UNKNOT_ERROR : UNKNOT_WARNING, 0);
  finding->count = importers.count + uk_onnx_details_of(model)->spelled_out.count;
  finding->fixable = fixable;
  finding->message =
      uk_format(self->arena, "the standard domain is spelled \"ai.onnx\", which onnx.checker 1.21 refuses%s",
                is_refused ? "" : " once a node is of that domain");
  finding->help = fixable ? "Write the domain as the empty string, which means the same. The repair does that."
                          : "Write the domain as the empty string, and import it once.";
  uk_add_note(self, finding,
              "The checker says \"No opset import for domain\" or \"No Op registered\". ONNX Runtime 1.24 takes both "
              "spellings.");
  for (uint32_t i = 0; i < importers.count; i++)
    uk_add_declaration(self, finding, importers.at[i], "opset_import spells it so");
  for (uint32_t i = 0; i < uk_onnx_details_of(model)->spelled_out.count; i++)
    uk_add_site(self, finding, uk_onnx_details_of(model)->spelled_out.at[i], "spells it so");
}

const uk_rule uk_rule_domain_alias = {
    .name = "domain-alias",
    .summary = "The standard domain is spelled `ai.onnx` instead of being left empty.",
    .meaning = "The specification lets either name stand for the standard operators, and ONNX Runtime takes both. "
               "onnx.checker 1.21 knows only the empty one.",
    .example = "opset_import: [\"ai.onnx\" 17]\n"
               "y = ai.onnx.Relu(x)",
    .cure = "`unknot fix` writes the empty name, in the nodes and in the imports.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .format = &uk_onnx,
    .check = check_domains,
};
