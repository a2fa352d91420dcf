/* duplicate-definition: names that are defined twice, and whether a copy can be dropped. */
#include "check/ambiguity.h"
#include "check/rules.h"

static void add_definition_site(uk_diagnosis *self, uk_finding *finding, uk_ref definition, bool is_first) {
  const uk_model *model = self->model;
  const uk_value *value = uk_ref_value(model, definition);
  const char *deed = is_first ? "defines it" : "defines it again";
  if (!value) {
    uint32_t node = uk_producer(model, definition);
    uk_add_site(self, finding, node,
                uk_wants_site(finding) ? uk_format(self->arena, "%s, as node #%u", deed, uk_node_index(model, node))
                                       : NULL);
  } else {
    uk_add_declaration(self, finding, value->scope,
                       uk_wants_site(finding)
                           ? uk_format(self->arena, "%s %s", uk_show_definition(self->arena, model, definition), deed)
                           : NULL);
  }
}

static bool is_constant(const uk_model *model, uk_ref definition) {
  const uk_value *value = uk_ref_value(model, definition);
  return value ? value->kind != UK_VALUE_INPUT
               : model->nodes.at[uk_producer(model, definition)].role == UK_ROLE_CONSTANT;
}

bool uk_same_definition(uk_model *model, uk_ref a, uk_ref b) {
  const uk_value *first = uk_ref_value(model, a), *second = uk_ref_value(model, b);
  if (first || second)
    return first && second && first->kind == second->kind && first->kind != UK_VALUE_INPUT &&
           model->format->check->same_definition(model, a, b);
  const uk_node *one = &model->nodes.at[uk_producer(model, a)], *other = &model->nodes.at[uk_producer(model, b)];
  return one != other && one->op == other->op && one->input_count == other->input_count &&
         one->output_count == other->output_count && model->format->check->same_definition(model, a, b);
}

/* The definitions of one name. */
typedef struct group {
  const uk_pair *later; /* each one's `item` */
  uint32_t count;
  uk_ref first;
  bool is_identical, is_droppable, is_constant;
  bool reads_ambiguously; /* the copies are written alike, but what they read has no one meaning */
} group;
typedef UK_LIST(group) groups;

static void report_group(uk_diagnosis *self, const group *it) {
  const uk_model *model = self->model;
  const uk_check_ops *ops = model->format->check;
  uint32_t scope = uk_definition_scope(model, it->later[it->count - 1].item);
  bool is_main_constant = it->is_constant && model->scopes.at[scope].kind == UK_SCOPE_MAIN;
  uk_finding *finding = uk_add_structural_error(self, UK_CODE_DUPLICATE_DEFINITION, scope,
                                                is_main_constant ? ops->takes_main_constant_twice : UK_NO_CONSUMER);
  if (!finding) return;
  finding->value = uk_definition_name(model, it->first);
  finding->count = it->count + 1;
  finding->fixable = it->is_droppable;
  finding->likeness = it->is_identical ? UK_IDENTICAL : UK_DIFFERENT;
  finding->message =
      uk_format(self->arena, "%s is defined %s, %s", uk_quote(self, finding->value),
                it->count == 1 ? "twice" : uk_format(self->arena, "%s times", uk_number(self->arena, finding->count)),
                it->is_identical        ? "by identical copies"
                : it->reads_ambiguously ? "by copies that may read different values"
                                        : "and the definitions are not identical");
  add_definition_site(self, finding, it->first, true);
  for (uint32_t i = 0; i < it->count; i++) add_definition_site(self, finding, it->later[i].item, false);
  if (finding->severity == UNKNOT_ERROR || is_main_constant)
    uk_add_note(self, finding, is_main_constant ? ops->duplicate_constant_note : ops->duplicate_note);
  if (it->is_droppable)
    finding->help = "The repair keeps the first copy and drops the rest.";
  else if (it->reads_ambiguously)
    finding->help =
        "The copies depend on a name that has several definitions, so none is dropped. Settle that name first.";
  else if (it->is_identical)
    finding->help =
        "Copies of this operator may compute different values, so none is dropped. Remove one, or rename its outputs.";
  else
    finding->help =
        "Only you can tell which one each reader means. Remove a definition, or rename it with its readers.";
}

/* Each copy is compared with the one before it, which lies nearer in the file than the first. */
static void compare_copies(uk_model *model, group *it) {
  it->is_identical = true;
  it->is_constant = is_constant(model, it->first);
  for (uint32_t i = 0; i < it->count; i++) {
    it->is_identical =
        it->is_identical && uk_same_definition(model, i ? it->later[i - 1].item : it->first, it->later[i].item);
    it->is_constant &= is_constant(model, it->later[i].item);
  }
  uint32_t producer = uk_producer(model, it->first);
  it->is_droppable =
      it->is_identical && (producer == UK_NONE || model->format->check->is_deterministic(model, producer));
}

static groups group_clashes(uk_diagnosis *self) {
  uk_model *model = self->model;
  uk_pairs clashes = {0};
  for (uint32_t i = 0; i < model->duplicates.count; i++)
    UK_PUSH(self->arena, clashes, (uk_pair){model->duplicates.at[i].earlier, model->duplicates.at[i].later});
  uk_pairs_sort(&clashes);
  groups list = {0};
  for (uint32_t start = 0, end = 0; start < clashes.count; start = end) {
    end = uk_pairs_run_end(&clashes, start);
    UK_PUSH(self->arena, list,
            (group){.later = &clashes.at[start], .count = end - start, .first = clashes.at[start].key});
  }
  return list;
}

/* A copied node repeats each of its outputs, and is one fault. */
static bool repeats_group(const uk_model *model, const group *it, const group *previous) {
  uint32_t producer = uk_producer(model, it->first);
  bool is_same = previous && (previous->is_identical || previous->reads_ambiguously) && producer != UK_NONE &&
                 producer == uk_producer(model, previous->first) && it->count == previous->count;
  for (uint32_t i = 0; is_same && i < it->count; i++)
    is_same = uk_producer(model, it->later[i].item) == uk_producer(model, previous->later[i].item);
  return is_same;
}

static void doubt_copies(uk_diagnosis *self, groups list) {
  uk_arena *scratch = uk_arena_new(self->arena->job);
  uk_ids contested = {0};
  for (uint32_t g = 0; g < list.count; g++) {
    if (list.at[g].is_droppable) continue;
    UK_PUSH(scratch, contested, list.at[g].first);
    for (uint32_t i = 0; i < list.at[g].count; i++) UK_PUSH(scratch, contested, list.at[g].later[i].item);
  }
  const bool *is_ambiguous = uk_find_ambiguous_nodes(scratch, self->model, contested);
  for (uint32_t g = 0; is_ambiguous && g < list.count; g++) {
    group *it = &list.at[g];
    uint32_t producer = uk_producer(self->model, it->first);
    it->reads_ambiguously = it->is_droppable && producer != UK_NONE && is_ambiguous[producer];
    if (it->reads_ambiguously) it->is_identical = it->is_droppable = false;
  }
  uk_arena_free(scratch);
}

static void drop_copies(uk_diagnosis *self, const group *it) {
  for (uint32_t i = 0; i < it->count; i++) {
    uk_ref copy = it->later[i].item;
    if (copy & UK_VALUE_BIT)
      uk_add_repair(self, &uk_repair_drop_value, UK_CODE_DUPLICATE_DEFINITION, copy & ~UK_VALUE_BIT);
    else
      uk_add_repair(self, &uk_repair_drop_node, UK_CODE_DUPLICATE_DEFINITION, uk_producer(self->model, copy));
  }
}

static void contest(uk_diagnosis *self, const group *it) {
  const uk_model *model = self->model;
  uk_scope_facts *facts = &self->scopes[uk_definition_scope(model, it->first)];
  facts->is_broken = true;
  UK_PUSH(self->arena, self->contested, it->first);
  if (facts->order_matters || !model->format->needs_order) return;
  uint32_t nodes = uk_producer(model, it->first) != UK_NONE;
  for (uint32_t i = 0; i < it->count; i++) nodes += uk_producer(model, it->later[i].item) != UK_NONE;
  if (it->is_constant && nodes > 1)
    facts->order_matters =
        uk_format(self->arena, "different Constants define %s, and %s uses the last",
                  uk_quote(self, uk_definition_name(model, it->first)), model->format->check->last_constant_reader);
}

static void check_duplicates(uk_diagnosis *self) {
  groups list = group_clashes(self);
  if (list.count == 0) return;
  for (uint32_t g = 0; g < list.count; g++) {
    group *it = &list.at[g];
    if (repeats_group(self->model, it, g ? it - 1 : NULL))
      *it = (group){it->later, it->count, it->first, true, it[-1].is_droppable, it[-1].is_constant, false};
    else
      compare_copies(self->model, it);
  }
  doubt_copies(self, list);
  for (uint32_t g = 0; g < list.count; g++) {
    const group *it = &list.at[g];
    (it->is_droppable ? drop_copies : contest)(self, it);
    if (!repeats_group(self->model, it, g ? it - 1 : NULL)) report_group(self, it);
  }
}

const uk_rule uk_rule_duplicate_definition = {
    .name = "duplicate-definition",
    .summary = "A name is defined more than once.",
    .meaning = "A reader cannot tell which one is meant.",
    .example = "h = Relu(x)\n"
               "h = Tanh(x)    # h again\n"
               "y = Neg(h)",
    .cure = "`unknot fix` drops a copy where the two are sure to be the same: they are written alike, draw no random "
            "numbers, and all that they read has one meaning. Otherwise rename one, with the readers that mean it.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .stage = UK_STAGE_NAMES,
    .check = check_duplicates,
};
