/* undefined-input, undefined-output and dangling-colocation: everything that mentions one missing name is one finding.
 */
#include "check/near_miss.h"
#include "check/rules.h"

typedef enum mention_kind { READ, RETURNED, COLOCATED } mention_kind;

typedef struct mention {
  uint32_t root;
  uk_name name;
  mention_kind kind;
  uint32_t index; /* into `uses`, `values` or `colocations` */
} mention;
typedef UK_LIST(mention) mentions;

static int compare_mentions(const void *left, const void *right) {
  const mention *a = left, *b = right;
  if (a->root != b->root) return UK_COMPARE(a->root, b->root);
  if (a->name != b->name) return UK_COMPARE(a->name, b->name);
  return a->kind != b->kind ? UK_COMPARE(a->kind, b->kind) : UK_COMPARE(a->index, b->index);
}

static uint32_t node_of(const uk_model *model, mention it) {
  return it.kind == READ        ? uk_reader(model, it.index)
         : it.kind == COLOCATED ? model->colocations.at[it.index].node
                                : UK_NONE;
}

static uint32_t scope_of(const uk_model *model, mention it) {
  return it.kind == RETURNED ? model->values.at[it.index].scope : model->nodes.at[node_of(model, it)].scope;
}

static void collect(uk_diagnosis *self, uk_arena *scratch, mentions *list, mention it) {
  uint32_t scope = scope_of(self->model, it);
  it.root = self->model->scopes.at[scope].root;
  self->scopes[scope].is_broken |= it.kind == READ;
  UK_PUSH(scratch, *list, it);
}

static const char *describe_return(const uk_diagnosis *self, const uk_value *value) {
  const uk_model *model = self->model;
  if (value->kind == UK_VALUE_SIGNATURE)
    return uk_format(self->arena, "%s names %s", uk_show_name(self->arena, model, value->label),
                     uk_quote(self, value->text));
  if (!value->label)
    return uk_format(self->arena, "the %s lists it as an output",
                     model->scopes.at[value->scope].kind == UK_SCOPE_FUNCTION ? "function" : "graph");
  return uk_format(self->arena, "%s %s names %s", value->kind == UK_VALUE_OUTPUT ? "output" : "control output",
                   uk_quote(self, value->label), uk_quote(self, value->text));
}

static void add_sites(uk_diagnosis *self, uk_finding *finding, const mention *group, uint32_t count) {
  const uk_model *model = self->model;
  for (uint32_t i = 0, previous = UK_NONE; i < count; i++) {
    uint32_t node = node_of(model, group[i]);
    const uk_value *value = group[i].kind == RETURNED ? &model->values.at[group[i].index] : NULL;
    if (value)
      uk_add_declaration(self, finding, value->scope, uk_wants_site(finding) ? describe_return(self, value) : NULL);
    else if (group[i].kind == COLOCATED)
      uk_add_site(self, finding, node, "is to be placed with it");
    else if (node != previous)
      uk_add_site(self, finding, node,
                  model->uses.at[group[i].index].kind == UK_USE_CONTROL ? "waits for it" : "reads it");
    previous = node;
  }
}

static uk_finding *report_colocation(uk_diagnosis *self, const mention *group, uint32_t count, uint32_t scope) {
  bool in_function = self->model->scopes.at[scope].kind == UK_SCOPE_FUNCTION;
  for (uint32_t i = 0; i < count; i++)
    uk_add_repair(self, UK_REPAIR_DROP_COLOCATION, UK_CODE_DANGLING_COLOCATION, group[i].index);
  uk_finding *finding =
      uk_add_finding(self, UK_CODE_DANGLING_COLOCATION, in_function ? UNKNOT_WARNING : UNKNOT_ERROR, scope);
  if (!finding) return NULL;
  finding->fixable = true;
  finding->message =
      uk_format(self->arena, "a _class attribute names %s, which is no node", uk_quote(self, group->name));
  finding->help = "Pruning a graph leaves these behind. 'unknot fix' drops the entry, which only constrains placement.";
  uk_add_note(self, finding,
              in_function ? "TensorFlow's importer refuses this in a main graph, but not in a function body."
                          : "TensorFlow's importer refuses this: \"expects to be colocated with unknown node\".");
  return finding;
}

static uk_finding *report_missing(uk_diagnosis *self, uk_guesser *guesser, mention first, uint32_t scope) {
  const uk_model *model = self->model;
  uk_finding *finding = uk_add_finding(self, first.kind == READ ? UK_CODE_UNDEFINED_INPUT : UK_CODE_UNDEFINED_OUTPUT,
                                       UNKNOT_ERROR, scope);
  if (!finding) return NULL;
  bool is_onnx = model->format == UK_ONNX;
  finding->value = first.name;
  finding->message =
      uk_format(self->arena, "%s is %s, but %s", uk_quote(self, first.name), first.kind == READ ? "read" : "an output",
                is_onnx ? "nothing here defines it" : "no node has that name");
  finding->help = "Reordering cannot cure this. Its producer was probably removed or renamed: restore it, or use the "
                  "name that replaced it.";
  uk_guess_name(guesser, finding, node_of(model, first));
  if (first.kind == READ && finding->severity == UNKNOT_ERROR)
    uk_add_note(self, finding,
                is_onnx
                    ? "onnx.checker reports this as \"must be topologically sorted\", and ONNX Runtime refuses it too."
                    : "TensorFlow refuses this: \"Unknown input node\".");
  return finding;
}

static mentions gather(uk_diagnosis *self, uk_arena *scratch) {
  const uk_model *model = self->model;
  mentions list = {0};
  for (uint32_t i = 0; i < model->undefined.count; i++) {
    uint32_t use = model->undefined.at[i];
    collect(self, scratch, &list, (mention){0, model->uses.at[use].name, READ, use});
  }
  for (uint32_t v = 0; v < model->values.count; v++) {
    const uk_value *value = &model->values.at[v];
    if (uk_value_uses(value) && value->name && value->definition == UK_NONE)
      collect(self, scratch, &list, (mention){0, value->name, RETURNED, v});
  }
  for (uint32_t c = 0; c < model->colocations.count; c++)
    if (model->colocations.at[c].definition == UK_NONE)
      collect(self, scratch, &list, (mention){0, model->colocations.at[c].name, COLOCATED, c});
  UK_SORT(list, compare_mentions);
  return list;
}

void uk_check_undefined(uk_diagnosis *self) {
  uk_arena *scratch = uk_arena_new(self->arena->job);
  mentions list = gather(self, scratch);
  uk_guesser guesser = list.count > 0 ? uk_guesser_new(self, scratch) : (uk_guesser){0};
  for (uint32_t start = 0, end = 0; start < list.count; start = end) {
    const mention *group = &list.at[start];
    while (end < list.count && list.at[end].root == group->root && list.at[end].name == group->name) end++;
    uint32_t scope = scope_of(self->model, *group);
    /* While something reads the missing node, it has to come back, and so its colocations stay. */
    uk_finding *finding = group->kind == COLOCATED ? report_colocation(self, group, end - start, scope)
                                                   : report_missing(self, &guesser, *group, scope);
    if (!finding) continue;
    finding->value = group->name;
    add_sites(self, finding, group, end - start);
  }
  uk_arena_free(scratch);
}
