/* Which walks are made, and what each may assume.
 *
 * Shapes are readable and exact only under premises that no runtime holds a caller to, such as that equal names are
 * equal. A walk is given the premises that it may use, and notes those that it does, so no rule keeps track of them.
 * - What is shown comes from a walk with all of them.
 * - A fault of shapes stands only if a walk finds it too that takes every dimension for itself, 0 included. What rests
 *   on a declaration or a default is marked is_assumed by the walk, and a fault on it is no error.
 * - A repair sees only a walk with no premise: see proof.h. */
#include "infer/inference.h"

#include "findings/record.h"
#include "infer/proof.h"

enum {
  ALL_PREMISES =
      UK_FED | UK_EQUAL_NAMES | UK_NOT_EMPTY | UK_TRUE_SHAPES | UK_KEPT_DEFAULTS | UK_WINDOWS_FIT | UK_SIMPLY_EMPTY,
  DOUBTED = UK_EQUAL_NAMES | UK_NOT_EMPTY | UK_WINDOWS_FIT,
  PIN_ROUNDS = 3,
  PROBES = 8
};

bool uk_assume(uk_inference *inference, uk_premise premise) {
  inference->assumed |= inference->premises.allowed & premise;
  return inference->premises.allowed & premise;
}

static uk_inference *walk(uk_diagnosis *diagnosis, uk_premises premises) {
  uk_arena *arena = diagnosis->arena;
  uk_model *model = diagnosis->model;
  uk_inference *self = UK_NEW(arena, uk_inference, 1);
  *self = (uk_inference){.arena = arena,
                         .diagnosis = diagnosis,
                         .model = model,
                         .ops = model->format->infer,
                         .sizes = uk_sizes_new(arena, &model->names),
                         .scopes = UK_NEW(arena, uk_scope_state, model->scopes.count),
                         .premises = premises,
                         .input_names.arena = arena,
                         .indexing_inputs.arena = arena,
                         .defaults.arena = arena};
  diagnosis->inference = self;
  uk_prepare_inputs(self);
  if (self->ops->begin) self->state = self->ops->begin(diagnosis);
  uk_walk_model(self);
  if (self->sizes->has_assumed_filled) self->assumed |= UK_NOT_EMPTY;
  if (premises.is_silent) return self;
  uk_finish_groups(self);
  if (self->ops->end) self->ops->end(diagnosis, self->state);
  diagnosis->limit = uk_describe_limit(self);
  return self;
}

uk_inference *uk_walk_aside(const uk_inference *self, uk_arena *arena, uk_premises premises) {
  const uk_diagnosis *own = self->diagnosis;
  uk_diagnosis *aside = UK_NEW(arena, uk_diagnosis, 1);
  *aside = (uk_diagnosis){.arena = arena,
                          .model = own->model,
                          .settings = own->settings,
                          .scopes = own->scopes,
                          .contested = own->contested};
  premises.is_silent = true;
  return walk(aside, premises);
}

/* Gives a list room of its own. */
#define DETACH(arena, list)                                                                                            \
  ((list).at = (list).count ? memcpy(uk_alloc(arena, (list).count, sizeof *(list).at), (list).at,                      \
                                     (list).count * sizeof *(list).at)                                                 \
                            : NULL,                                                                                    \
   (list).capacity = (list).count)

/* Makes a diagnosis a copy of `saved`, which its findings will not disturb. */
static uk_diagnosis *restore(uk_diagnosis *self, const uk_diagnosis *saved) {
  *self = *saved;
  DETACH(self->arena, self->findings);
  DETACH(self->arena, self->faults);
  DETACH(self->arena, self->repairs);
  DETACH(self->arena, self->notices);
  return self;
}

/* Returns whether there are any. */
static bool add_pins(uk_premises *premises, const uk_inference *from, uk_arena *arena) {
  UK_EACH_RECORD(uk_pin, pin, from->pins) {
    const uk_atom *atom = uk_atom_of(from->sizes, pin->symbol);
    UK_PUSH(arena, premises->dimensions, (uk_dimension){atom->input, atom->axis, pin->value});
  }
  return from->pins.count > 0;
}

/* Whether the same faults are found without the doubted premises. A size that some node pins is no assumption, so the
 * next walk may start from it. `strict` gets the premises of the last walk. */
static bool confirm_faults(const uk_inference *self, uk_premises *strict) {
  *strict = (uk_premises){.allowed = ALL_PREMISES & ~DOUBTED};
  for (int round = 1;; round++) {
    uk_arena *scratch = uk_arena_new(self->arena->job);
    const uk_inference *other = uk_walk_aside(self, scratch, *strict);
    bool agrees = other->shape_faults == self->shape_faults;
    bool goes_on = !agrees && round < PIN_ROUNDS && self->assumed & UK_FED && add_pins(strict, other, self->arena);
    uk_arena_free(scratch);
    if (!goes_on) return agrees;
  }
}

/* Whether the model fails where this dimension is 0. */
static bool fails_when_empty(const uk_inference *self, const uk_atom *atom) {
  uk_arena *scratch = uk_arena_new(self->arena->job);
  uk_premises probe = {.allowed = self->premises.allowed};
  UK_PUSH(scratch, probe.dimensions, (uk_dimension){atom->input, atom->axis, 0});
  bool fails = uk_walk_aside(self, scratch, probe)->failures.count > 0;
  uk_arena_free(scratch);
  return fails;
}

/* Frees the dimensions that were taken not to be 0, and with which the model may run all the same. Returns whether
 * there are any. */
static bool allow_empty(const uk_inference *self, uk_premises *premises) {
  uint32_t probes = 0, freed = 0;
  UK_EACH_RECORD(uk_atom, atom, self->sizes->atoms) {
    if (atom->kind > UK_ATOM_AXIS || !atom->input) continue;
    if (atom->is_assumed_filled && probes++ < PROBES && fails_when_empty(self, atom)) continue;
    freed += atom->is_assumed_filled;
    UK_PUSH(self->arena, premises->dimensions, (uk_dimension){atom->input, atom->axis, UK_SIZE_UNKNOWN});
  }
  return freed > 0;
}

void uk_infer(uk_diagnosis *diagnosis) {
  if (!diagnosis->model->format->infer->node || diagnosis->model->scopes.count == 0) return;
  const uk_diagnosis before = *diagnosis;
  uk_premises premises = {.allowed = ALL_PREMISES}, strict;
  const uk_inference *self = walk(restore(diagnosis, &before), premises);
  if (self->shape_faults && self->assumed & DOUBTED && !confirm_faults(self, &strict))
    (void)walk(restore(diagnosis, &before), strict);
  else if (diagnosis->settings.lists_shapes && self->assumed & UK_NOT_EMPTY && !self->failures.count &&
           allow_empty(self, &premises))
    (void)walk(restore(diagnosis, &before), premises);
}

uk_inference *uk_infer_model(uk_model *model, uk_settings settings) {
  if (!model->format || !model->format->infer) return NULL;
  uk_diagnosis *diagnosis = uk_diagnosis_new(model, settings, NULL);
  uk_infer(diagnosis);
  return diagnosis->inference;
}

uk_inference *uk_prove_model(uk_model *model, uk_settings settings) {
  return walk(uk_diagnosis_new(model, settings, NULL), (uk_premises){0});
}
