/* A node that fails only for the sizes that are fed: which input is at fault, and which sizes would do. The model is
 * walked again with symbols in place of the feed, and the feed is held against that walk's conditions. */
#include "infer/inference.h"

#include "findings/record.h"
#include "model/describe.h"

enum { TRACED_INPUTS = 8, ALSO_NAMED = 3 };

typedef struct blame {
  uk_diagnosis *diagnosis;
  uk_arena *scratch;
  const uk_inference *fed, *open;
  uk_assignment sizes; /* of the open walk's symbols */
  uk_ref *inputs;      /* by atom: the input that gives it its size */
  uk_dimension odd;    /* one that is fed another size than an earlier one of its name, if `input` is set */
  const char *odd_help;
  uk_contract *contract;
  uk_ids broken; /* clauses */
  bool *is_told; /* by place in `broken` */
} blame;

static void note_odd_size(blame *self, uk_ref input, uint32_t axis, size_t atom) {
  const uk_model *model = self->fed->model;
  self->odd = (uk_dimension){.input = uk_definition_name(model, input), .axis = axis};
  self->odd_help =
      uk_format(self->scratch, "The model calls that dimension %s, which is %s in %s. Feed both the same size.",
                uk_show_name(self->scratch, model, self->open->sizes->atoms.at[atom].name),
                uk_number(self->scratch, (uint64_t)self->sizes.values[atom]),
                uk_show_name(self->scratch, model, uk_definition_name(model, self->inputs[atom])));
}

/* Returns false if two dimensions that share a symbol are fed different sizes. */
static bool assign_sizes(blame *self, unsigned premises) {
  self->open = uk_walk_aside(self->fed, self->scratch, (uk_premises){.allowed = premises});
  self->sizes = uk_new_assignment(self->scratch, self->open->sizes);
  self->inputs = UK_NEW(self->scratch, uk_ref, self->sizes.count);
  uk_ids inputs = uk_list_inputs(self->scratch, self->fed->model, true);
  bool agrees = true;
  UK_EACH(i, 0, inputs.count) {
    uk_type open = uk_fact_of(self->open, inputs.at[i])->type, fed = uk_fact_of(self->fed, inputs.at[i])->type;
    for (uint32_t axis = 0; open.has_rank && fed.has_rank && axis < UK_MIN(open.rank, fed.rank); axis++) {
      const uk_atom *atom = uk_atom_of(self->open->sizes, open.dims[axis]);
      if (!uk_size_is_number(fed.dims[axis]) || uk_size_is_number(open.dims[axis])) continue;
      if (!atom || atom->kind > UK_ATOM_AXIS) return false; /* a name such as "past + 1" is a claim to be checked too */
      size_t id = (size_t)(atom - self->open->sizes->atoms.at);
      bool is_new = !uk_size_is_known(self->sizes.values[id]);
      if (agrees && !is_new && self->sizes.values[id] != fed.dims[axis]) {
        note_odd_size(self, inputs.at[i], axis, id);
        agrees = false;
      }
      if (is_new || (!uk_is_fed(self->fed, self->inputs[id]) && uk_is_fed(self->fed, inputs.at[i])))
        self->inputs[id] = inputs.at[i];
      self->sizes.values[id] = fed.dims[axis];
    }
  }
  return agrees;
}

static bool is_broken(const blame *self, uk_clause clause) {
  uk_relation relation = uk_relation_with(self->open->sizes, clause.relation, self->sizes);
  if (clause.domain) return relation.a >= 0 && !clause.domain->allows[relation.a % clause.domain->period];
  return uk_relation_holds(self->open->sizes, relation) == UK_NO;
}

static void hold_against_contract(blame *self) {
  unsigned premises = UK_TRUE_SHAPES | UK_KEPT_DEFAULTS | UK_SIMPLY_EMPTY;
  if (!assign_sizes(self, premises | UK_EQUAL_NAMES) || self->open->failures.count > 0)
    (void)assign_sizes(self, premises);
  self->contract = uk_contract_of(self->scratch, self->open);
  UK_EACH(i, 0, self->contract->clauses.count) {
    if (is_broken(self, self->contract->clauses.at[i])) UK_PUSH(self->scratch, self->broken, i);
  }
  self->is_told = UK_NEW(self->scratch, bool, self->broken.count);
}

/* Keeps those that are fed. */
static uk_ids fed_symbols(const blame *self, uk_ids symbols) {
  uint32_t count = 0;
  UK_EACH(i, 0, symbols.count)
  if (uk_size_is_known(self->sizes.values[symbols.at[i]])) symbols.at[count++] = symbols.at[i];
  symbols.count = count;
  return symbols;
}

/* The symbols of a clause, and first the one to change: one that stands alone on its side. */
static uk_ids suspects_of(const blame *self, uk_relation relation) {
  const uk_atom *left = uk_atom_of(self->open->sizes, relation.a), *right = uk_atom_of(self->open->sizes, relation.b);
  if (right && right->kind <= UK_ATOM_AXIS && !(left && left->kind <= UK_ATOM_AXIS))
    relation = (uk_relation){relation.kind, relation.b, relation.a, relation.node};
  return fed_symbols(self, uk_relation_symbols(self->scratch, self->open->sizes, relation));
}

/* Without a condition to go by: the symbols in what the node reads. */
static uk_ids symbols_read_by(const blame *self, uint32_t node) {
  uk_ids symbols = {0};
  const uk_node *reader = &self->open->model->nodes.at[node];
  UK_EACH(u, reader->first_input, UK_MIN(reader->input_count, TRACED_INPUTS)) {
    const uk_fact *fact = uk_fact_of_use(self->open, u);
    UK_EACH(axis, 0, fact->type.has_rank ? fact->type.rank : 0)
    uk_list_symbols(self->scratch, self->open->sizes, fact->type.dims[axis], &symbols);
    UK_EACH(i, 0, fact->integers ? fact->count : 0)
    uk_list_symbols(self->scratch, self->open->sizes, fact->integers[i], &symbols);
  }
  return fed_symbols(self, symbols);
}

static const char *show_symbol(const blame *self, uint32_t atom) {
  return uk_show_size(self->scratch, self->open->sizes, uk_atom_size(self->open->sizes, atom));
}

/* "images has a height of 33". */
static void put_size(uk_text *text, const blame *self, uint32_t id) {
  const uk_model *model = self->open->model;
  const uk_atom *atom = &self->open->sizes->atoms.at[id];
  const char *size = uk_number(self->scratch, (uint64_t)self->sizes.values[id]),
             *name = uk_show_name(self->scratch, model, atom->name);
  uk_print(text, "%s has ", uk_show_name(self->scratch, model, uk_definition_name(model, self->inputs[id])));
  if (atom->name && !self->open->sizes->shows_axes)
    uk_print(text, "%s %s of %s", strchr("aeio", uk_lower(*name)) ? "an" : "a", name, size);
  else
    uk_print(text, "a size of %s on axis %u", size, atom->axis);
}

/* With every other size as it is fed. */
static void put_nearest(uk_text *text, blame *self, uint32_t atom) {
  uk_sizes *sizes = self->open->sizes;
  int64_t fed = self->sizes.values[atom];
  self->sizes.values[atom] = UK_SIZE_UNKNOWN;
  uk_relations own = {0};
  UK_EACH_RECORD(uk_relation, relation, self->open->relations) {
    uk_relation rest = uk_relation_with(sizes, *relation, self->sizes);
    uk_ids symbols = uk_relation_symbols(self->scratch, sizes, rest);
    /* Where another size is wrong too, that must not hide what would do for this one. */
    bool is_entangled = false;
    uk_ids all = uk_relation_symbols(self->scratch, sizes, *relation);
    UK_EACH(b, 0, all.count > 1 ? self->broken.count : 0) {
      uk_ids broken =
          uk_relation_symbols(self->scratch, sizes, self->contract->clauses.at[self->broken.at[b]].relation);
      UK_EACH(i, 0, all.count) is_entangled |= broken.count == 1 && broken.at[0] != atom && broken.at[0] == all.at[i];
    }
    if (symbols.count == 1 && symbols.at[0] == atom && !is_entangled) UK_PUSH(self->scratch, own, rest);
  }
  uk_domain domain = uk_solve_domain(self->scratch, sizes, atom, own, self->sizes);
  int64_t below = uk_nearest_in(sizes, &domain, fed, -1, self->sizes),
          above = uk_nearest_in(sizes, &domain, fed, 1, self->sizes);
  self->sizes.values[atom] = fed;
  if (below > 0 && above > 0)
    uk_print(text, " The nearest sizes that work are %s and %s.", uk_number(self->scratch, (uint64_t)below),
             uk_number(self->scratch, (uint64_t)above));
  else if (UK_MAX(below, above) >= 0)
    uk_print(text, " The nearest size that works is %s.", uk_number(self->scratch, (uint64_t)UK_MAX(below, above)));
}

static void put_condition(uk_text *text, blame *self, uint32_t place, const char *lead) {
  uint32_t clause = self->broken.at[place];
  uk_ids suspects = suspects_of(self, self->contract->clauses.at[clause].relation);
  self->is_told[place] = true;
  uk_print(text, "%s only if %s.", lead, self->contract->conditions.at[clause].words);
  if (suspects.count > 0) put_nearest(text, self, suspects.at[0]);
}

static void reword(blame *self, uk_finding *finding, uk_ids suspects, bool keeps_values) {
  uk_diagnosis *diagnosis = self->diagnosis;
  uk_text message = {.arena = diagnosis->arena};
  put_size(&message, self, suspects.at[0]);
  uk_put(&message, ", and the model does not run with it");
  uint32_t count = UK_MIN(suspects.count, ALSO_NAMED + 1);
  for (uint32_t i = 1; i < count; i++)
    uk_print(&message, " %s %s is %s", i == 1 ? "where" : "and", show_symbol(self, suspects.at[i]),
             uk_number(self->scratch, (uint64_t)self->sizes.values[suspects.at[i]]));
  uk_add_note(diagnosis, finding, uk_format(diagnosis->arena, "%s.", finding->message));
  finding->message = uk_text_string(&message);
  diagnosis->counts[finding->code][UNKNOT_ERROR]--;
  finding->code = UK_CODE_INPUT_SHAPE;
  diagnosis->counts[finding->code][UNKNOT_ERROR]++;
  const uk_finding inner = *finding;
  memset(&finding->operands, 0, sizeof finding->operands);
  UK_EACH(i, 0, count) uk_add_operand(diagnosis, finding, uk_operand_of(self->fed, self->inputs[suspects.at[i]]));
  UK_EACH(i, 0, keeps_values ? inner.operands.count : 0) uk_add_operand(diagnosis, finding, inner.operands.at[i]);
}

/* The broken condition that this node needs, or else any that has not been told; UK_NONE if all have. */
static uint32_t condition_for(const blame *self, uint32_t node) {
  uint32_t found = UK_NONE;
  UK_EACH(place, 0, self->broken.count) {
    if (self->is_told[place]) continue;
    if (self->contract->conditions.at[self->broken.at[place]].node == node) return place;
    found = UK_MIN(found, place);
  }
  return found;
}

/* Where sizes of one name differ, that says more than any formula over them. */
static bool blame_odd_size(blame *self, uk_finding *finding, uk_ids suspects) {
  UK_EACH(i, 0, self->odd.input ? suspects.count : 0) {
    const uk_atom *atom = &self->open->sizes->atoms.at[suspects.at[i]];
    if (atom->input != self->odd.input || atom->axis != self->odd.axis) continue;
    reword(self, finding, (uk_ids){suspects.at + i, 1, 1}, false);
    finding->help = uk_format(self->diagnosis->arena, "%s", self->odd_help);
    return true;
  }
  return false;
}

/* Returns false if the finding only repeats an earlier one. */
static bool blame_feed(blame *self, uk_finding *finding) {
  uint32_t node = finding->sites.at->node, place = condition_for(self, node);
  if (place == UK_NONE && self->broken.count > 0) return finding->fixable || finding->has_guess;
  uk_relation relation =
      place == UK_NONE ? (uk_relation){0} : self->contract->clauses.at[self->broken.at[place]].relation;
  uk_ids suspects = place == UK_NONE ? symbols_read_by(self, node) : suspects_of(self, relation);
  if (suspects.count == 0) return true;
  if (blame_odd_size(self, finding, suspects)) {
    if (place != UK_NONE) self->is_told[place] = true;
    return true;
  }
  /* A size that can have only one value was built in, and the cure may lie in the model. */
  bool is_built_in = relation.kind == UK_EQUAL && place != UK_NONE && uk_size_is_number(relation.b);
  bool keeps_help = is_built_in || finding->fixable || finding->has_guess;
  reword(self, finding, suspects, place == UK_NONE || keeps_help);
  uk_text help = {.arena = self->diagnosis->arena};
  if (place == UK_NONE)
    uk_put(&help, "Feed sizes with which these shapes fit.");
  else
    put_condition(&help, self, place,
                  relation.kind == UK_MULTIPLE ? "Pad or resize the input. The model runs" : "The model runs");
  if (keeps_help) uk_print(&help, " %s", finding->help);
  finding->help = uk_text_string(&help);
  return true;
}

static bool is_node_failure(const uk_finding *finding) {
  return (finding->code == UK_CODE_SHAPE_MISMATCH || finding->code == UK_CODE_INVALID_CONSTANT) &&
         finding->severity == UNKNOT_ERROR && finding->sites.count > 0 && finding->sites.at->node != UK_NONE;
}

static void blame_failures(blame *self) {
  uk_diagnosis *diagnosis = self->diagnosis;
  hold_against_contract(self);
  bool *always_fails = UK_NEW(self->scratch, bool, diagnosis->model->nodes.count);
  UK_EACH(i, 0, self->open->failures.count) always_fails[self->open->failures.at[i]] = true;
  uk_finding *last = NULL;
  uint32_t kept = 0;
  UK_EACH(i, 0, diagnosis->findings.count) {
    uk_finding *finding = diagnosis->findings.at[i];
    bool is_of_feed = is_node_failure(finding) && !always_fails[finding->sites.at->node];
    if (is_of_feed && !blame_feed(self, finding))
      diagnosis->counts[finding->code][UNKNOT_ERROR]--;
    else
      diagnosis->findings.at[kept++] = finding;
    if (is_of_feed && finding->code == UK_CODE_INPUT_SHAPE) last = finding;
  }
  diagnosis->findings.count = kept;
  /* Nothing was inferred behind the first failure, where further conditions are broken. */
  for (uint32_t place, told = 0; last && told < ALSO_NAMED && (place = condition_for(self, UK_NONE)) != UK_NONE;
       told++) {
    uk_text help = {.arena = diagnosis->arena};
    uk_put(&help, last->help);
    put_condition(&help, self, place, " Besides, it runs");
    last->help = uk_text_string(&help);
  }
}

void uk_check_feeds(uk_diagnosis *diagnosis) {
  uk_inference *inference = diagnosis->inference;
  if (!inference || diagnosis->settings.level < UNKNOT_LEVEL_TYPES) return;
  if (diagnosis->settings.is_whole_feed) uk_check_feed_names(inference);
  if (!(inference->assumed & UK_FED) || inference->failures.count == 0) return;
  blame self = {.diagnosis = diagnosis, .scratch = uk_arena_new(diagnosis->arena->job), .fed = inference};
  blame_failures(&self);
  uk_arena_free(self.scratch);
}
