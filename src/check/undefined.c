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
  uk_ids colocations = {0};
  for (uint32_t i = 0; i < count; i++) UK_PUSH(self->arena, colocations, group[i].index);
  return self->model->format->check->add_dangling_colocation(self, &colocations, scope);
}

static uk_finding *report_missing(uk_diagnosis *self, uk_near_miss_search *search, mention first, uint32_t scope) {
  const uk_model *model = self->model;
  uk_finding *finding = uk_add_finding(self, first.kind == READ ? UK_CODE_UNDEFINED_INPUT : UK_CODE_UNDEFINED_OUTPUT,
                                       UNKNOT_ERROR, scope);
  if (!finding) return NULL;
  finding->value = first.name;
  finding->message =
      uk_format(self->arena, "%s is %s, but %s", uk_quote(self, first.name), first.kind == READ ? "read" : "an output",
                model->format->names_values ? "nothing here defines it" : "no node has that name");
  finding->help = "Reordering cannot cure this. Its producer was probably removed or renamed: restore it, or use the "
                  "name that replaced it.";
  uk_find_near_misses(search, finding, node_of(model, first));
  if (first.kind == READ && finding->severity == UNKNOT_ERROR)
    uk_add_note(self, finding, model->format->check->undefined_note);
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

static void check_undefined(uk_diagnosis *self) {
  uk_arena *scratch = uk_arena_new(self->arena->job);
  mentions list = gather(self, scratch);
  uk_near_miss_search search = list.count > 0 ? uk_near_miss_search_new(self, scratch) : (uk_near_miss_search){0};
  for (uint32_t start = 0, end = 0; start < list.count; start = end) {
    const mention *group = &list.at[start];
    while (end < list.count && list.at[end].root == group->root && list.at[end].name == group->name) end++;
    uint32_t scope = scope_of(self->model, *group);
    /* While something reads the missing node, it has to come back, and so its colocations stay. */
    uk_finding *finding = group->kind == COLOCATED ? report_colocation(self, group, end - start, scope)
                                                   : report_missing(self, &search, *group, scope);
    if (!finding) continue;
    finding->value = group->name;
    add_sites(self, finding, group, end - start);
  }
  uk_arena_free(scratch);
}

const uk_rule uk_rule_undefined_input = {
    .name = "undefined-input",
    .summary = "A node reads a name that nothing defines.",
    .meaning = "No node, input or initializer of the node's graph, or of a graph around it, has that name. A rewrite "
               "has usually removed or renamed the producer and missed a reader.",
    .example = "h = Relu(x)\n"
               "y = Add(h_old, bias)    # nothing makes h_old",
    .cure = "Point the input at the right value, or restore its producer. The finding suggests similar names, and "
            "`unknot fix --rename OLD NEW` rebinds the readers of one.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .stage = UK_STAGE_NAMES,
    .check = check_undefined,
};

const uk_rule uk_rule_undefined_output = {
    .name = "undefined-output",
    .summary = "A graph, function or signature returns a name that it does not define.",
    .meaning = "Its producer was removed or renamed, or lies where the output cannot reach it.",
    .example = "logits = MatMul(x, w)\n"
               "output scores    # nothing makes scores",
    .cure = "Correct the name, or restore its producer. Where a subgraph returns an outer value, `unknot fix` adds an "
            "Identity node.",
    .level = UNKNOT_LEVEL_STRUCTURE,
};
