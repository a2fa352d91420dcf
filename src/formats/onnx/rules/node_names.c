#include "formats/onnx/rules/rules.h"

static void report_name(uk_diagnosis *self, const uk_pair *later, uint32_t count) {
  const uk_model *model = self->model;
  const uk_node *first = &model->nodes.at[later->key];
  uint32_t not_constant = first->role != UK_ROLE_CONSTANT;
  for (uint32_t i = 0; i < count; i++) {
    not_constant += model->nodes.at[later[i].item].role != UK_ROLE_CONSTANT;
    uk_add_repair(self, &uk_repair_rename_node, UK_CODE_DUPLICATE_NODE_NAME, later[i].item);
  }
  uk_finding *finding = not_constant > 1
                            ? uk_add_runtime_finding(self, UK_CODE_DUPLICATE_NODE_NAME, first->scope, UK_THE_COMPILER)
                            : uk_add_finding(self, UK_CODE_DUPLICATE_NODE_NAME, UNKNOT_WARNING, first->scope);
  if (!finding) return;
  finding->value = first->name;
  finding->count = count + 1;
  finding->fixable = true;
  finding->message = uk_format(self->arena, "%s nodes are called %s", uk_number(self->arena, finding->count),
                               uk_quote(self, first->name));
  finding->help = "Node names are only labels. The repair makes them unique.";
  uk_note_consumers(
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

static void check_node_names(uk_diagnosis *self) {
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

const uk_rule uk_rule_duplicate_node_name = {
    .name = "duplicate-node-name",
    .summary = "Two nodes of one ONNX graph have the same name.",
    .meaning = "A node's name is only a label, and onnx.checker accepts a repeated one. ONNX Runtime refuses it unless "
               "the nodes are Constants, for which this is a warning.",
    .example = "act: h = Relu(x)\n"
               "act: y = Relu(h)    # act again",
    .cure = "`unknot fix` gives the later nodes new names.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .format = &uk_onnx,
    .check = check_node_names,
};
