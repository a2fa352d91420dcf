/* What a node needs of its sizes: it holds, it cannot, or it is a condition on the model's inputs. */
#include "infer/inference.h"

#include "model/describe.h"

#include <inttypes.h>

static bool clash(uk_context *self, uk_size a, uk_size b) {
  self->clash[0] = a;
  self->clash[1] = b;
  self->has_clash = true;
  return false;
}

static uk_ref input_named(const uk_model *model, uk_name name) {
  UK_EACH_VALUE(v, &model->scopes.at[0]) {
    if (model->values.at[v].kind == UK_VALUE_INPUT && model->values.at[v].name == name) return v | UK_VALUE_BIT;
  }
  return UK_NONE;
}

static void report_pin(uk_context *self, uk_pin pin, uk_size size, uk_size number) {
  uk_diagnosis *diagnosis = self->diagnosis;
  /* Beside shapes that are fed, a size may be pinned by those, and not by the model. */
  if (diagnosis->settings.level < UNKNOT_LEVEL_SHAPES || self->inference->assumed & UK_FED) return;
  uk_finding *finding = uk_add_finding(diagnosis, UK_CODE_FIXED_SIZE, UNKNOT_WARNING, self->node->scope);
  if (!finding) return;
  uk_atom atom = *uk_atom_of(self->sizes, pin.symbol);
  const char *symbol = uk_size_text(self, pin.symbol);
  finding->value = atom.input;
  finding->message =
      uk_format(diagnosis->arena, "the model runs only when %s is %" PRId64 ", though %s declares %s free", symbol,
                pin.value, uk_show_name(self->scratch, self->model, atom.input), atom.name ? symbol : "it");
  uk_add_site(diagnosis, finding, self->index, "");
  bool is_built_in = false;
  if (!finding->is_brief) {
    uk_fault_definition(self, finding, input_named(self->model, atom.input));
    is_built_in = uk_show_pinning_constant(self, finding, size, number);
  }
  if (is_built_in)
    uk_fault_help(self, finding,
                  "The exporter traced one example and kept its size. Export again with %s dynamic, or make the "
                  "constant follow the input, as -1 does in a new shape.",
                  symbol);
  else
    uk_fault_help(self, finding, "Declare %s as %" PRId64 ". If it is meant to vary, correct %s or what it reads.",
                  symbol, pin.value, uk_show_node_and_op(self->scratch, self->model, self->index));
}

/* False if an earlier node needs another value of the symbol. */
static bool pin_symbol(uk_context *self, uk_pin pin, uk_size a, uk_size b) {
  uk_inference *inference = self->inference;
  uint64_t hash = uk_mix(0, (uint64_t)pin.symbol);
  UK_EACH_MATCH(id, &inference->pin_table, hash) {
    const uk_pin *known = &inference->pins.at[id];
    if (known->symbol != pin.symbol) continue;
    if (known->value == pin.value) return true;
    self->clash_note = uk_format(self->scratch, "This needs %s to be %" PRId64 ", and %s needs it to be %" PRId64 ".",
                                 uk_size_text(self, pin.symbol), pin.value,
                                 uk_show_node_and_op(self->scratch, self->model, known->node), known->value);
    return clash(self, a, b);
  }
  uk_table_add(inference->arena, &inference->pin_table, hash, inference->pins.count);
  UK_PUSH(inference->arena, inference->pins, pin);
  bool had_condition = inference->has_condition;
  uk_record_condition(self, UK_EQUAL, pin.symbol, pin.value);
  inference->has_condition = had_condition;
  report_pin(self, pin, uk_size_is_number(a) ? b : a, uk_size_is_number(a) ? a : b);
  return true;
}

/* 40*batch and 32*batch are equal only when both are 0, and a model is not made for empty inputs alone. */
static bool differ_by_a_factor(uk_sizes *sizes, uk_size a, uk_size b) {
  if (uk_size_is_number(a) || uk_size_is_number(b)) return false;
  return uk_size_is_number(uk_size_div(sizes, a, b)) &&
         (uk_size_is_filled(sizes, uk_size_sub(sizes, a, b)) || uk_size_is_filled(sizes, uk_size_sub(sizes, b, a)));
}

bool uk_expect_equal(uk_context *self, uk_size a, uk_size b) {
  uk_truth truth = uk_size_equal(self->sizes, a, b);
  if (truth == UK_YES || !uk_size_is_known(a) || !uk_size_is_known(b)) return true;
  if (truth == UK_NO || differ_by_a_factor(self->sizes, a, b)) return clash(self, a, b);
  /* past + seq == past + 1 pins seq only if both mean the same past, which a shared name does not prove. */
  bool is_certain = uk_size_is_number(a) || uk_size_is_number(b) || !(self->inference->assumed & UK_EQUAL_NAMES);
  uk_pin pin = {.node = self->index};
  if (is_certain && uk_binds_inputs(self, a, b) && uk_solve(self->sizes, a, b, &pin.symbol, &pin.value))
    return pin_symbol(self, pin, a, b);
  uk_record_condition(self, UK_EQUAL, a, b);
  return true;
}

bool uk_expect_at_most(uk_context *self, uk_size a, uk_size b) {
  uk_truth truth = uk_size_at_most(self->sizes, a, b);
  if (truth == UK_MAYBE) uk_record_condition(self, UK_AT_MOST, a, b);
  if (truth == UK_MAYBE && a >= 0 && a <= INT32_MAX && uk_binds_inputs(self, a, b)) uk_learn_bound(self->sizes, b, a);
  return truth != UK_NO || clash(self, a, b);
}

bool uk_expect_multiple(uk_context *self, uk_size size, uk_size divisor) {
  uk_truth truth = uk_size_divides(self->sizes, divisor, size);
  if (truth == UK_MAYBE) uk_record_condition(self, UK_MULTIPLE, size, divisor);
  return truth != UK_NO || clash(self, size, divisor);
}

/* A number says most, then a size with names, and of two such the shorter. */
static uint32_t vagueness(const uk_sizes *sizes, uk_size size) {
  const uk_expression *expression = uk_expression_of(sizes, size);
  if (!expression) return uk_size_is_number(size) ? 0 : uk_size_is_known(size) ? UK_MAX_SYMBOLS : UINT32_MAX;
  return expression->length + (expression->traits & UK_HAS_DATA ? 2U : expression->traits ? 1U : 0U) * UK_MAX_SYMBOLS;
}

bool uk_expect_same(uk_context *self, uk_size *size, uk_size other) {
  if (*size == other) return true;
  if (!uk_expect_equal(self, *size, other)) return false;
  if (vagueness(self->sizes, other) < vagueness(self->sizes, *size)) *size = other;
  return true;
}

bool uk_expect_broadcast_to(uk_context *self, uk_size size, uk_size target) {
  if (size == 1 || size == target) return true;
  if (target == 1 || uk_size_equal(self->sizes, size, 1) == UK_NO) return uk_expect_equal(self, size, target);
  uk_record_condition(self, UK_BROADCAST_TO, size, target);
  return true;
}

bool uk_expect_broadcast(uk_context *self, uk_size *size, uk_size other) {
  uk_size a = *size;
  if (a != other && a != 1 && other != 1) {
    if (uk_size_equal(self->sizes, other, 1) == UK_NO) {
      if (!uk_expect_broadcast_to(self, a, other)) return false;
    } else if (uk_size_equal(self->sizes, a, 1) == UK_NO) {
      if (!uk_expect_broadcast_to(self, other, a)) return false;
    } else {
      uk_record_condition(self, UK_BROADCAST, a, other);
    }
  }
  *size = uk_size_broadcast(self->sizes, a, other);
  return true;
}
