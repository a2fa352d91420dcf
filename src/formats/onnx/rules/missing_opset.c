#include "formats/onnx/operators/schemas.h"
#include "formats/onnx/rules/rules.h"

/* ONNX Runtime adds the domains that it knows to the model's imports, at their newest versions, if there is any import.
 */
static bool runtime_fills_in(const uk_model *model, const uk_pair *nodes, uint32_t count) {
  uk_onnx_domain domain = uk_onnx_domain_named(uk_name_bytes(model, nodes->key));
  bool is_known = domain != UK_ONNX_DOMAIN_COUNT && model->scopes.at[0].opset_count > 0;
  for (uint32_t i = 0; is_known && i < count; i++)
    is_known = uk_onnx_history(domain, uk_name_bytes(model, model->nodes.at[nodes[i].item].op)).count > 0;
  return is_known;
}

static void report_domain(uk_diagnosis *self, const uk_pair *nodes, uint32_t count, bool in_function) {
  const uk_model *model = self->model;
  bool is_filled_in = !in_function && runtime_fills_in(model, nodes, count);
  unknot_severity severity = uk_error_unless(self, is_filled_in ? UK_THE_RUNTIME : UK_NO_CONSUMER);
  uk_finding *finding = uk_add_finding(self, UK_CODE_MISSING_OPSET, severity, model->nodes.at[nodes->item].scope);
  if (!finding) return;
  const char *importer = in_function ? "function" : "model";
  finding->value = nodes->key;
  finding->count = count;
  finding->message = uk_format(self->arena, "the %s does not import %s", importer,
                               nodes->key ? uk_format(self->arena, "the domain %s", uk_quote(self, nodes->key))
                                          : "the standard domain");
  finding->help =
      uk_format(self->arena, "Add the domain to the %s's opset_import, at the version that its nodes were written for.",
                importer);
  uk_note_consumers(self, finding, "onnx.checker refuses this: \"No opset import for domain\".");
  if (is_filled_in)
    uk_note_consumers(self, finding, "ONNX Runtime takes the newest version of the domain that it knows.");
  for (uint32_t i = 0; i < count; i++) uk_add_site(self, finding, nodes[i].item, "uses it");
}

/* Checks the scopes that share an importer, which is their `key`. */
static void check_importer(uk_diagnosis *self, const uk_pair *scopes, uint32_t count, uk_name_marks *imported) {
  const uk_model *model = self->model;
  const uk_scope *importer = &model->scopes.at[scopes->key];
  uint32_t mark = scopes->key + 1;
  UK_EACH(i, importer->first_opset, importer->opset_count) uk_name_mark(imported, model->opsets.at[i].domain, mark);
  if (uk_opset_version(model, scopes->key, 0) >= 0) uk_name_mark(imported, 0, mark);
  uk_pairs strays = {0};
  for (uint32_t i = 0; i < count; i++) {
    UK_EACH_NODE(n, &model->scopes.at[scopes[i].item]) {
      UK_FETCH_AHEAD(model->nodes, n);
      uk_name domain = model->nodes.at[n].domain;
      if (uk_name_marked(imported, domain) != mark) UK_PUSH(imported->arena, strays, (uk_pair){domain, n});
    }
  }
  uk_pairs_sort(&strays);
  for (uint32_t start = 0, end = 0; start < strays.count; start = end) {
    end = uk_pairs_run_end(&strays, start);
    report_domain(self, &strays.at[start], end - start, importer->kind == UK_SCOPE_FUNCTION);
  }
}

/* Imports came with IR version 3, and an older model is valid without any. */
static void check_old_model(uk_diagnosis *self) {
  const uk_model *model = self->model;
  if (uk_onnx_ir_version(model) < 1 || uk_onnx_ir_version(model) > 2 || model->scopes.at[0].opset_count > 0) return;
  bool is_refused = uk_target_is_among(self, UK_THE_CHECKER | UK_THE_RUNTIME);
  uk_finding *finding = uk_add_finding(self, UK_CODE_MISSING_OPSET, is_refused ? UNKNOT_ERROR : UNKNOT_WARNING, 0);
  finding->message = "the model is older than opsets, and imports none";
  finding->help =
      "Export it again. Or import opset 1, raise ir_version to 3, and convert it with onnx.version_converter.";
  uk_add_note(self, finding,
              "ONNX Runtime refuses this as \"Missing opset in the model\", and so does onnx.checker's full check.");
}

static void check_imports(uk_diagnosis *self) {
  const uk_model *model = self->model;
  check_old_model(self);
  uk_name_marks imported = {.arena = uk_arena_new(self->arena->job)};
  uk_pairs scopes = {0};
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    uint32_t root = model->scopes.at[s].root;
    UK_PUSH(imported.arena, scopes, (uk_pair){model->scopes.at[root].kind == UK_SCOPE_FUNCTION ? root : 0, s});
  }
  uk_pairs_sort(&scopes);
  for (uint32_t start = 0, end = 0; start < scopes.count; start = end) {
    end = uk_pairs_run_end(&scopes, start);
    check_importer(self, &scopes.at[start], end - start, &imported);
  }
  uk_arena_free(imported.arena);
}

const uk_rule uk_rule_missing_opset = {
    .name = "missing-opset",
    .summary = "A node's domain is not imported.",
    .meaning = "An ONNX model, and each of its functions, must list every domain that its nodes use in `opset_import`.",
    .example = "opset_import: [\"\" 17]\n"
               "y = com.microsoft.Gelu(x)    # com.microsoft is not imported",
    .cure = "Add the domain to `opset_import`. `unknot fix` does that where the version is certain.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .format = &uk_onnx,
    .check = check_imports,
};
