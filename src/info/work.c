#include "info/work.h"

#include <math.h>

double uk_size_along(uk_type type, int axis) {
  int64_t place = axis < 0 ? (int64_t)type.rank + axis : axis;
  if (!uk_type_is_tensor(type) || !type.has_rank || place < 0 || place >= type.rank) return NAN;
  return type.dims[place] >= 0 ? (double)type.dims[place] : NAN; /* what is no number is negative too */
}

double uk_elements_of(uk_type type) {
  uint64_t count = uk_type_is_tensor(type) && type.has_rank ? uk_element_count(type) : UINT64_MAX;
  return count == UINT64_MAX ? NAN : (double)count;
}

uk_type uk_input_type(const uk_worker *self, uint32_t index) {
  const uk_node *node = &self->model->nodes.at[self->node];
  return index < node->input_count ? uk_fact_of_use(self->inference, node->first_input + index)->type : (uk_type){0};
}

uk_type uk_output_type(const uk_worker *self, uint32_t index) {
  const uk_node *node = &self->model->nodes.at[self->node];
  return index < node->output_count ? uk_fact_of(self->inference, node->first_output + index)->type : (uk_type){0};
}

static const uk_attribute *attribute_of(const uk_worker *self, const char *name) {
  return name ? uk_find_attribute(self->model, uk_node_attributes(self->scratch, self->model, self->node), name) : NULL;
}

double uk_count_product(const uk_worker *self) {
  const uk_attribute *swap = attribute_of(self, self->row->transposes);
  bool is_swapped =
      swap && (swap->kind == UK_ATTRIBUTE_INT || swap->kind == UK_ATTRIBUTE_BOOL) && swap->integers && *swap->integers;
  return uk_elements_of(uk_output_type(self, 0)) * uk_size_along(uk_input_type(self, 0), is_swapped ? -2 : -1);
}

static double kernel_size(const uk_worker *self) {
  uk_type weight = uk_input_type(self, self->row->weight);
  double channels = uk_size_along(weight, self->row->axis);
  return channels == 0 ? 0 : uk_elements_of(weight) / channels;
}

double uk_count_convolution(const uk_worker *self) {
  return uk_elements_of(uk_output_type(self, 0)) * kernel_size(self);
}

double uk_count_transposed_convolution(const uk_worker *self) {
  return uk_elements_of(uk_input_type(self, self->row->data)) * kernel_size(self);
}

/* The size of a label in one operand's term, or 1 if it is not there. Labels behind an ellipsis count from the end. */
static double size_of_label(uk_bytes term, char label, uk_type type) {
  int before = 0, after = 0;
  bool is_found = false, is_behind_dots = false;
  for (size_t i = 0; i < term.length; i++) {
    is_found |= term.at[i] == label;
    is_behind_dots |= !is_found && term.at[i] == '.';
    if (uk_is_letter(term.at[i])) ++*(is_found ? &after : &before);
  }
  return is_found ? uk_size_along(type, is_behind_dots ? -after : before) : 1;
}

static bool has_label(uk_bytes term, char label) { return memchr(term.at, label, term.length) != NULL; }

/* One operand multiplies nothing. With more than two, it depends on the order in which they are taken. */
double uk_count_einsum(const uk_worker *self) {
  const uk_attribute *equation = attribute_of(self, "equation");
  if (!equation || equation->kind != UK_ATTRIBUTE_STRING || !equation->strings) return NAN;
  uk_bytes all = *equation->strings, operands = {all.at, uk_bytes_find(all, "->")};
  size_t comma = uk_bytes_find(operands, ",");
  if (comma == operands.length) return 0;
  uk_bytes terms[] = {{all.at, comma}, uk_bytes_from(operands, comma + 1)},
           result = uk_bytes_from(all, operands.length);
  if (has_label(terms[1], ',')) return NAN;
  double count = uk_elements_of(uk_output_type(self, 0));
  for (int code = 'A'; code <= 'z'; code++) {
    char label = (char)code;
    if (!uk_is_letter(label) || !has_label(terms[0], label) || !has_label(terms[1], label) || has_label(result, label))
      continue;
    double size = size_of_label(terms[0], label, uk_input_type(self, 0));
    count *= size == 1 ? size_of_label(terms[1], label, uk_input_type(self, 1)) : size;
  }
  return count;
}
