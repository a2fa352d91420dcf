/* undefined-input, undefined-output and dangling-colocation: everything that mentions one missing name is one finding.
 */
#include "check/affixes.h"
#include "check/near_miss.h"
#include "check/rules.h"
#include "findings/offer.h"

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
         : it.kind == COLOCATED ? model->node_references.at[it.index].node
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
  bool names_each = finding->count > 1;
  for (uint32_t i = 0, previous = UK_NONE; i < count; i++) {
    uint32_t node = node_of(model, group[i]);
    const uk_value *value = group[i].kind == RETURNED ? &model->values.at[group[i].index] : NULL;
    if (value)
      uk_add_declaration(self, finding, value->scope, uk_wants_site(finding) ? describe_return(self, value) : NULL);
    else if (group[i].kind == COLOCATED)
      uk_add_site(self, finding, node, "is to be placed with it");
    else if (names_each && uk_wants_site(finding))
      uk_add_site(self, finding, node, uk_format(self->arena, "reads %s", uk_quote(self, group[i].name)));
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

static uk_finding *add_undefined(uk_diagnosis *self, uk_code code, uint32_t scope) {
  if (code != UK_CODE_UNDEFINED_OUTPUT || self->model->scopes.at[scope].kind != UK_SCOPE_FUNCTION)
    return uk_add_structural_error(self, code, scope, UK_NO_CONSUMER);
  unsigned tolerant = self->model->format->check->takes_undefined_function_output;
  return uk_add_finding(self, code, uk_error_unless(self, tolerant), scope);
}

static uk_finding *report_missing(uk_diagnosis *self, uk_near_miss_search *search, mention first, uint32_t scope) {
  const uk_model *model = self->model;
  uk_finding *finding =
      add_undefined(self, first.kind == READ ? UK_CODE_UNDEFINED_INPUT : UK_CODE_UNDEFINED_OUTPUT, scope);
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
  for (uint32_t c = 0; c < model->node_references.count; c++)
    if (model->node_references.at[c].definition == UK_NONE)
      collect(self, scratch, &list, (mention){0, model->node_references.at[c].name, COLOCATED, c});
  UK_SORT(list, compare_mentions);
  return list;
}

/* The mentions of one name. */
typedef struct run {
  const mention *at;
  uint32_t count;
} run;

static void propose_binding(uk_diagnosis *self, const uk_visibility *names, run group, uk_name meant, uk_code code) {
  uk_name *detail = UK_NEW(self->arena, uk_name, 1);
  *detail = meant;
  for (uint32_t i = 0; i < group.count; i++) {
    mention it = group.at[i];
    if (it.kind != COLOCATED && uk_defining_scope(names, meant, scope_of(self->model, it)) != UK_NONE)
      uk_add_detailed_repair(self, &uk_repair_rebind, code, it.index | (it.kind == RETURNED ? UK_VALUE_BIT : 0),
                             detail);
  }
}

/* A name that another scope defines is no slip. A value that is made after its reader may be made from it. */
static bool is_likely_slip(const uk_diagnosis *self, const uk_visibility *names, const uk_finding *finding,
                           mention first) {
  const uk_model *model = self->model;
  if (finding->near_misses.count != 1 || names->somewhere[first.name] != UK_NONE || !model->format->repair)
    return false;
  uint32_t producer = uk_producer(model, names->somewhere[finding->near_misses.at[0]]), reader = node_of(model, first);
  return !model->format->needs_order || producer == UK_NONE || reader == UK_NONE || producer < reader;
}

static void report_name(uk_diagnosis *self, uk_near_miss_search *search, run group) {
  uint32_t scope = scope_of(self->model, *group.at);
  /* While something reads the missing node, it has to come back, and so its colocations stay. */
  bool is_read = group.at->kind != COLOCATED;
  uk_finding *finding =
      is_read ? report_missing(self, search, *group.at, scope) : report_colocation(self, group.at, group.count, scope);
  if (!finding) return;
  finding->value = group.at->name;
  add_sites(self, finding, group.at, group.count);
  if (!is_read || !is_likely_slip(self, &search->names, finding, *group.at)) return;
  propose_binding(self, &search->names, group, finding->near_misses.at[0], finding->code);
  uk_offer_guess(self, finding, "puts that name in its place");
}

/* `first` is the first of the names that the pattern accounts for. */
static uk_finding *report_pattern(uk_diagnosis *self, const uk_affix *affix, const uk_missing_name *first,
                                  uk_code code) {
  uk_finding *finding = add_undefined(self, code, first->scope);
  if (!finding) return NULL;
  finding->value = first->name;
  finding->count = affix->count;
  UK_PUSH(self->arena, finding->near_misses, first->meant);
  finding->message =
      uk_format(self->arena, "%s and %s are %s, but are defined only %s the %s \"%s\"", uk_quote(self, first->name),
                uk_counted(self->arena, affix->count - 1, "more name"),
                code == UK_CODE_UNDEFINED_INPUT ? "read" : "outputs", affix->is_in_definitions ? "with" : "without",
                affix->is_suffix ? "suffix" : "prefix", uk_show(self->arena, affix->text));
  finding->help = uk_format(self->arena, "A tool that renames values probably missed some. Did you mean %s, and so on?",
                            uk_quote(self, first->meant));
  if (code == UK_CODE_UNDEFINED_INPUT && finding->severity == UNKNOT_ERROR)
    uk_add_note(self, finding, self->model->format->check->undefined_note);
  if (self->model->format->repair) uk_offer_guess(self, finding, "puts those names in their place");
  return finding;
}

static void report_all(uk_diagnosis *self, uk_arena *scratch, const run *groups, uint32_t count) {
  const uk_model *model = self->model;
  uk_near_miss_search search = uk_near_miss_search_new(self, scratch);
  uk_missing_name *missing = UK_NEW(scratch, uk_missing_name, count);
  uint32_t *place = uk_new_ids(scratch, count), missing_count = 0;
  /* A check of the structure alone keeps one finding for each name. */
  for (uint32_t i = 0; i < count && self->settings.level > UNKNOT_LEVEL_STRUCTURE; i++) {
    uint32_t scope = scope_of(model, *groups[i].at);
    if (groups[i].at->kind == COLOCATED || model->scopes.at[scope].is_training) continue;
    missing[place[i] = missing_count++] = (uk_missing_name){.name = groups[i].at->name, .scope = scope};
  }
  uk_affix affixes[UK_MAX_AFFIXES];
  (void)uk_find_affixes(&search.names, missing, missing_count, affixes);
  uk_code codes[UK_MAX_AFFIXES];
  for (uint32_t a = 0; a < UK_MAX_AFFIXES; a++) codes[a] = UK_CODE_UNDEFINED_OUTPUT;
  for (uint32_t i = 0; i < count; i++)
    if (place[i] != UK_NONE && missing[place[i]].meant && groups[i].at->kind == READ)
      codes[missing[place[i]].affix] = UK_CODE_UNDEFINED_INPUT;

  uk_finding *findings[UK_MAX_AFFIXES] = {0};
  for (uint32_t i = 0; i < count; i++) {
    const uk_missing_name *it = place[i] == UK_NONE ? NULL : &missing[place[i]];
    if (!it || !it->meant) {
      report_name(self, &search, groups[i]);
      continue;
    }
    if (!findings[it->affix]) findings[it->affix] = report_pattern(self, &affixes[it->affix], it, codes[it->affix]);
    if (findings[it->affix]) add_sites(self, findings[it->affix], groups[i].at, groups[i].count);
    if (model->format->repair) propose_binding(self, &search.names, groups[i], it->meant, codes[it->affix]);
  }
}

static void check_undefined(uk_diagnosis *self) {
  uk_arena *scratch = uk_arena_new(self->arena->job);
  mentions list = gather(self, scratch);
  UK_LIST(run) groups = {0};
  for (uint32_t start = 0, end = 0; start < list.count; start = end) {
    const mention *first = &list.at[start];
    while (end < list.count && list.at[end].root == first->root && list.at[end].name == first->name) end++;
    UK_PUSH(scratch, groups, (run){first, end - start});
  }
  if (groups.count > 0) report_all(self, scratch, groups.at, groups.count);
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
