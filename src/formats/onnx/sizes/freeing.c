/* A size is free only if the model runs with another number for it. That is tried by inference, number by number. */
#include "check/check.h"
#include "formats/onnx/sizes/sizes.h"

static bool is_failure(const uk_finding *finding) {
  return finding->severity == UNKNOT_ERROR || finding->code == UK_CODE_SHAPE_MISMATCH ||
         finding->code == UK_CODE_INVALID_CONSTANT;
}

uint64_t uk_onnx_count_failures(const uk_diagnosis *diagnosis) {
  uint64_t count = 0;
  for (uint32_t i = 0; i < diagnosis->findings.count; i++)
    if (is_failure(diagnosis->findings.at[i])) count += UK_MAX(diagnosis->findings.at[i]->count, 1);
  return count;
}

/* The numbers that are being tried, one for each size that is freed. */
typedef struct trials {
  uk_conversion *conversion;
  unknot_dim *dims;
  uint32_t count;
  uint64_t tolerated; /* failures that the model has with its old sizes too, in graphs that need not run */
} trials;

static uk_diagnosis *diagnose(const trials *self) {
  uk_settings settings = {.level = UNKNOT_LEVEL_SHAPES, .dims = self->dims, .dim_count = self->count};
  return uk_diagnose(self->conversion->draft.model, settings, NULL);
}

static uint64_t count_failures(const trials *self) {
  uk_diagnosis *trial = diagnose(self);
  uint64_t count = uk_onnx_count_failures(trial);
  uk_arena_free(trial->arena);
  return count;
}

static int64_t doubled(int64_t size) { return size == 0 ? 2 : 2 * UK_MIN(size, INT32_MAX); }

/* Not 1, which a constant of the old size may broadcast over. */
static bool has_other_size(const trials *self, uint32_t which) {
  int64_t old = self->dims[which].size, near = UK_MIN(old, INT32_MAX);
  const int64_t others[] = {doubled(old), old / 2, near + 1, old - 1, near + 2, 3 * near, near + 32, near + 64};
  bool runs = false;
  for (size_t i = 0; i < UK_COUNT(others) && !runs; i++) {
    self->dims[which].size = others[i];
    runs = others[i] > 1 && others[i] != old && count_failures(self) <= self->tolerated;
  }
  self->dims[which].size = old;
  return runs;
}

/* The warning that names what pins this size alone, or NULL. */
static const uk_finding *find_pin(const uk_conversion *self, const uk_onnx_freed_size *freed) {
  for (uint32_t i = 0; i < self->diagnosis->findings.count; i++) {
    const uk_finding *finding = self->diagnosis->findings.at[i];
    if (finding->code == UK_CODE_FIXED_SIZE && finding->value == self->draft.model->values.at[freed->input].name)
      return finding;
  }
  return NULL;
}

/* The trial's arena lasts as long as the job, and so does what the finding takes from `cause`. */
static void refuse_pinned(const trials *tried, const uk_onnx_freed_size *freed, uint32_t which) {
  uk_conversion *self = tried->conversion;
  uk_arena *arena = self->diagnosis->arena;
  int64_t other = tried->dims[which].size = doubled(freed->old);
  uk_finding **findings = diagnose(tried)->findings.at;
  while (!is_failure(*findings)) findings++;
  const uk_finding *failure = *findings, *pin = tried->count == 1 ? find_pin(self, freed) : NULL;
  const uk_finding *cause = pin ? pin : failure;
  const char *name = uk_show(arena, uk_bytes_of(freed->name));
  uk_finding *finding = uk_conversion_refuse(
      self, cause->scope,
      uk_format(arena, "%s cannot be freed, since the model runs only when it is %lld", name, (long long)freed->old));
  if (!finding) return;
  for (uint32_t i = 0; i < cause->sites.count; i++)
    if (cause->sites.at[i].node != UK_NONE)
      uk_add_site(self->diagnosis, finding, cause->sites.at[i].node, cause->sites.at[i].label);
  for (uint32_t i = 0; i < cause->operands.count; i++) uk_add_operand(self->diagnosis, finding, cause->operands.at[i]);
  if (failure->code != UK_CODE_INPUT_SHAPE)
    uk_add_note(self->diagnosis, finding,
                uk_format(arena, "With %s = %lld, %s.", name, (long long)other, failure->message));
  else if (failure->notes.count > 0)
    uk_add_note(self->diagnosis, finding,
                uk_format(arena, "With %s = %lld: %s", name, (long long)other, failure->notes.at[0]));
  finding->help = uk_format(arena,
                            "Export the model again with %s dynamic, or make the constant that holds the size follow "
                            "the input, as -1 does in a new shape.",
                            name);
}

static bool has_open_size(uk_type type) {
  for (uint32_t i = 0; type.kind == UK_TENSOR && i < type.rank; i++)
    if (!uk_size_is_number(type.dims[i])) return true;
  return false;
}

/* Behind an operator that unknot does not know, nothing can be tried. */
static void refuse_unknown_operator(uk_conversion *self) {
  uk_model *model = self->draft.model;
  for (uint32_t n = 0; n < model->nodes.count && !self->is_refused; n++) {
    bool reads_open_size = false;
    UK_EACH_USE(u, &model->nodes.at[n])
    reads_open_size |= has_open_size(uk_proven_use(self->diagnosis->inference, u)->type);
    if (!reads_open_size || uk_onnx_schema_of(model, n) || uk_callee(model, n) != UK_NONE) continue;
    uk_arena *arena = self->diagnosis->arena;
    uk_finding *finding = uk_conversion_refuse(
        self, model->nodes.at[n].scope,
        uk_format(arena, "no size can be freed, since unknot does not know which sizes %s takes and gives",
                  uk_show_node_and_op(arena, model, n)));
    if (!finding) return;
    uk_add_site(self->diagnosis, finding, n, "");
    finding->help = "Export the model again with that size dynamic.";
  }
}

void uk_onnx_check_freed_sizes(uk_conversion *self, const uk_onnx_freed_size *freed, uint32_t count) {
  if (count == 0) return;
  trials tried = {self, UK_NEW(self->diagnosis->arena, unknot_dim, count), count, 0};
  /* Sizes that must be equal can only change together. */
  for (uint32_t i = 0; i < count; i++) tried.dims[i] = (unknot_dim){freed[i].name, doubled(freed[i].old)};
  uint64_t when_doubled = count_failures(&tried);
  for (uint32_t i = 0; i < count; i++) tried.dims[i].size = freed[i].old;
  tried.tolerated = count_failures(&tried);
  for (uint32_t i = 0; i < count && when_doubled > tried.tolerated && !self->is_refused; i++)
    if (!has_other_size(&tried, i)) refuse_pinned(&tried, &freed[i], i);
  refuse_unknown_operator(self);
  if (!self->is_refused) return;
  uk_ignore_code(self->diagnosis, UK_CODE_FIXED_SIZE);
  self->diagnosis->ignored = 0;
}
