#include "formats/onnx/rules/rules.h"

static void report_domain(uk_diagnosis *self, const uk_pair *nodes, uint32_t count, bool in_function) {
  const uk_model *model = self->model;
  uk_finding *finding = uk_add_finding(self, UK_CODE_MISSING_OPSET, UNKNOT_ERROR, model->nodes.at[nodes->item].scope);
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
  if (finding->severity == UNKNOT_ERROR)
    uk_add_note(self, finding, "onnx.checker refuses this: \"No opset import for domain\".");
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

static void check_imports(uk_diagnosis *self) {
  const uk_model *model = self->model;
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
