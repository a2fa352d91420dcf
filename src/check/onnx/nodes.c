/* duplicate-node-name and missing-opset. */
#include "check/rules.h"

static void report_name(uk_diagnosis *self, const uk_pair *later, uint32_t count) {
  const uk_model *model = self->model;
  const uk_node *first = &model->nodes.at[later->key];
  uint32_t not_constant = first->role != UK_ROLE_CONSTANT;
  for (uint32_t i = 0; i < count; i++) {
    not_constant += model->nodes.at[later[i].item].role != UK_ROLE_CONSTANT;
    uk_add_repair(self, UK_REPAIR_RENAME_NODE, UK_CODE_DUPLICATE_NODE_NAME, later[i].item);
  }
  uk_finding *finding = not_constant > 1
                            ? uk_add_runtime_finding(self, UK_CODE_DUPLICATE_NODE_NAME, first->scope)
                            : uk_add_finding(self, UK_CODE_DUPLICATE_NODE_NAME, UNKNOT_WARNING, first->scope);
  if (!finding) return;
  finding->value = first->name;
  finding->count = count + 1;
  finding->fixable = true;
  finding->message = uk_format(self->arena, "%s nodes are called %s", uk_number(self->arena, finding->count),
                               uk_quote(self, first->name));
  finding->help = "Node names are only labels. 'unknot fix' makes them unique.";
  if (!model->scopes.at[first->scope].is_training)
    uk_add_note(
        self, finding,
        not_constant > 1
            ? "onnx.checker accepts this. ONNX Runtime refuses it: \"two nodes with same node name\"."
            : "The specification forbids this, but onnx.checker accepts it, and so does ONNX Runtime for Constants.");
  for (uint32_t i = 0; i <= count; i++) {
    uint32_t node = i == 0 ? later->key : later[i - 1].item;
    uk_add_site(self, finding, node,
                uk_wants_site(finding) ? uk_format(self->arena, "is node #%u", uk_node_index(model, node)) : NULL);
  }
}

void uk_check_onnx_node_names(uk_diagnosis *self) {
  const uk_model *model = self->model;
  uk_arena *scratch = uk_arena_new(self->arena->job);
  uint32_t *bearer = UK_NEW(scratch, uint32_t, model->names.texts.count); /* a node, plus one */
  uk_pairs clashes = {0};
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    const uk_node *node = &model->nodes.at[n];
    UK_FETCH_AHEAD(model->nodes, n);
    if (!node->name) continue;
    if (bearer[node->name] > model->scopes.at[node->scope].first_node)
      UK_PUSH(scratch, clashes, (uk_pair){bearer[node->name] - 1, n});
    else
      bearer[node->name] = n + 1;
  }
  uk_pairs_sort(&clashes);
  for (uint32_t start = 0, end = 0; start < clashes.count; start = end) {
    end = uk_pairs_run_end(&clashes, start);
    report_name(self, &clashes.at[start], end - start);
  }
  uk_arena_free(scratch);
}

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

void uk_check_onnx_opsets(uk_diagnosis *self) {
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
