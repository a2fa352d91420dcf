/* Compares what stays in the file until it is asked for: attributes, declared types, constants and versions. */
#include "compare/changes.h"
#include "compare/ops.h"
#include "compare/weights.h"

#include <inttypes.h>

enum { COMPARED_ELEMENTS = 16 };

static void add_if_different(uk_arena *arena, uk_differences *list, uk_difference difference) {
  if (strcmp(difference.before, difference.after) != 0) UK_PUSH(arena, *list, difference);
}

/* The data of a shape or a list of axes is part of the graph. Any other is weights. */
static const char *show_tensor(uk_arena *arena, uk_model *model, const uk_tensor *tensor) {
  const char *type = uk_show_type(arena, &model->names, tensor->type, NULL, NULL);
  bool is_index = tensor->type.element == UK_INT32 || tensor->type.element == UK_INT64;
  if (!is_index || uk_element_count(tensor->type) > COMPARED_ELEMENTS) return type;
  uk_content content = uk_content_of(arena, model, tensor);
  if (!content.integers || content.count == 0) return type;
  uk_text text = {.arena = arena};
  uk_print(&text, "%s = [", type);
  for (uint32_t i = 0; i < content.count; i++) uk_print(&text, "%s%" PRId64, i > 0 ? "," : "", content.integers[i]);
  uk_put(&text, "]");
  return uk_text_string(&text);
}

/* Where only one tensor's data could be read, as when the other moved to a side file, the types decide. */
static bool are_shown_alike(const char *a, const char *b) {
  size_t shorter = UK_MIN(strlen(a), strlen(b));
  return strncmp(a, b, shorter) == 0 &&
         (a[shorter] == b[shorter] || uk_bytes_start(uk_bytes_of(a[shorter] ? a + shorter : b + shorter), " = ["));
}

/* ---- Attributes ---- */

typedef struct held_attribute {
  uk_model *model;
  const uk_attribute *attribute; /* NULL if the node lacks it */
} held_attribute;

static bool items_equal(uk_arena *arena, held_attribute one, held_attribute other, uint32_t i) {
  const uk_attribute *a = one.attribute, *b = other.attribute;
  switch (a->kind) {
  case UK_ATTRIBUTE_INT:
  case UK_ATTRIBUTE_BOOL: return a->integers[i] == b->integers[i];
  case UK_ATTRIBUTE_FLOAT: /* a text and a binary file may round differently past single precision; NaN is itself */
    return (float)a->floats[i] == (float)b->floats[i] || (a->floats[i] != a->floats[i] && b->floats[i] != b->floats[i]);
  case UK_ATTRIBUTE_STRING:
  case UK_ATTRIBUTE_FUNCTION: return uk_bytes_equal(a->strings[i], b->strings[i]);
  case UK_ATTRIBUTE_TENSOR:
  case UK_ATTRIBUTE_SPARSE_TENSOR:
    return are_shown_alike(show_tensor(arena, one.model, &a->tensors[i]),
                           show_tensor(arena, other.model, &b->tensors[i]));
  case UK_ATTRIBUTE_TYPE:
  case UK_ATTRIBUTE_SHAPE:
    return strcmp(uk_show_type(arena, &one.model->names, a->types[i], NULL, NULL),
                  uk_show_type(arena, &other.model->names, b->types[i], NULL, NULL)) == 0;
  default: return true;
  }
}

static bool attributes_equal(uk_arena *arena, held_attribute one, held_attribute other) {
  const uk_attribute *a = one.attribute, *b = other.attribute;
  /* A graph that comes or goes is listed as a graph. */
  if (!a || !b) return (a && a->kind == UK_ATTRIBUTE_GRAPH) || (b && b->kind == UK_ATTRIBUTE_GRAPH);
  if (a->kind != b->kind || a->is_list != b->is_list || a->count != b->count || a->states_kind != b->states_kind ||
      !uk_bytes_equal(uk_name_bytes(one.model, a->reference), uk_name_bytes(other.model, b->reference)))
    return false;
  for (uint32_t i = 0; a->integers && b->integers && i < a->count; i++)
    if (!items_equal(arena, one, other, i)) return false;
  return true;
}

static bool is_one_tensor(const uk_attribute *attribute) {
  return attribute->kind == UK_ATTRIBUTE_TENSOR && !attribute->is_list && attribute->tensors;
}

static const char *show_attribute(uk_arena *arena, held_attribute held) {
  const uk_attribute *attribute = held.attribute;
  if (!attribute) return "";
  const char *shown = is_one_tensor(attribute) ? show_tensor(arena, held.model, attribute->tensors)
                                               : uk_show_attribute(arena, held.model, attribute);
  return attribute->states_kind ? shown : uk_format(arena, "%s with no type", shown);
}

/* One thing of either model, for sorting both by name. */
typedef struct named {
  uk_bytes name;
  uk_when when;
  uint32_t position;
} named;
typedef UK_LIST(named) named_list;

static int by_name(const void *left, const void *right) {
  const named *a = left, *b = right;
  int order = uk_bytes_compare(a->name, b->name);
  return order != 0 ? order : a->when != b->when ? UK_COMPARE(a->when, b->when) : UK_COMPARE(a->position, b->position);
}

/* Steps over the things of one name in a sorted list, and gives the position of each model's last, or UK_NONE. */
static uk_bytes take_name(const named_list *all, uint32_t *next, uint32_t positions[2]) {
  uk_bytes name = all->at[*next].name;
  positions[UK_BEFORE] = positions[UK_AFTER] = UK_NONE;
  for (; *next < all->count && uk_bytes_equal(all->at[*next].name, name); ++*next)
    positions[all->at[*next].when] = all->at[*next].position;
  return name;
}

uk_attribute_pairs uk_pair_attributes(uk_arena *arena, const uk_changes *self, uint32_t node) {
  const uint32_t nodes[] = {self->sides[UK_AFTER].node_matches[node], node};
  uk_attributes attributes[2];
  named_list all = {0};
  for (uk_when when = UK_BEFORE; when <= UK_AFTER; when++) {
    uk_model *model = self->sides[when].model;
    attributes[when] = uk_node_attributes(arena, model, nodes[when]);
    UK_EACH(i, 0, attributes[when].count)
    UK_PUSH(arena, all, (named){uk_name_bytes(model, attributes[when].at[i].name), when, i});
  }
  UK_SORT(all, by_name);
  uk_attribute_pairs pairs = {0};
  for (uint32_t next = 0, at[2]; next < all.count;) {
    uk_attribute_pair pair = {.name = take_name(&all, &next, at)};
    for (uk_when when = UK_BEFORE; when <= UK_AFTER; when++)
      pair.sides[when] = at[when] == UK_NONE ? NULL : &attributes[when].at[at[when]];
    UK_PUSH(arena, pairs, pair);
  }
  return pairs;
}

static uk_differences differences_among(uk_arena *arena, const uk_changes *self, uint32_t node,
                                        uk_attribute_pairs pairs) {
  const uint32_t nodes[] = {self->sides[UK_AFTER].node_matches[node], node};
  uk_differences list = {0};
  UK_EACH_RECORD(uk_attribute_pair, pair, pairs) {
    held_attribute held[] = {{self->sides[UK_BEFORE].model, pair->sides[UK_BEFORE]},
                             {self->sides[UK_AFTER].model, pair->sides[UK_AFTER]}};
    const uk_attribute *later = pair->sides[UK_AFTER];
    const uk_weight_change *weight = later ? uk_weight_change_of(self, node, later->name) : NULL;
    if (!weight && attributes_equal(arena, held[UK_BEFORE], held[UK_AFTER])) continue;
    const char *shown[2];
    for (uk_when when = UK_BEFORE; when <= UK_AFTER; when++)
      shown[when] = weight && is_one_tensor(later)
                        ? uk_show_weight(arena, self, when, pair->sides[when]->tensors, nodes[when])
                        : show_attribute(arena, held[when]);
    UK_PUSH(arena, list,
            (uk_difference){"attribute", uk_show(arena, pair->name), shown[UK_BEFORE], shown[UK_AFTER],
                            weight ? weight->data : (uk_data_difference){0}});
  }
  return list;
}

uk_differences uk_attribute_differences(uk_arena *arena, const uk_changes *self, uint32_t node) {
  return differences_among(arena, self, node, uk_pair_attributes(arena, self, node));
}

/* ---- Values and versions ---- */

const char *uk_show_declaration(uk_arena *arena, uk_model *model, uint32_t value) {
  uk_tensor tensor;
  uint8_t kind = model->values.at[value].kind;
  bool is_stored = kind == UK_VALUE_INITIALIZER || kind == UK_VALUE_SPARSE_INITIALIZER;
  if (is_stored && uk_constant_of(arena, model, value | UK_VALUE_BIT, &tensor))
    return show_tensor(arena, model, &tensor);
  uk_type type = uk_declared_type(arena, model, value);
  return type.kind == UK_NO_TYPE ? "" : uk_show_type(arena, &model->names, type, NULL, NULL);
}

static const char *show_value(uk_arena *arena, const uk_changes *self, uk_when when, uint32_t value, bool is_weight) {
  uk_model *model = self->sides[when].model;
  uk_tensor tensor;
  return is_weight && uk_constant_of(arena, model, value | UK_VALUE_BIT, &tensor)
             ? uk_show_weight(arena, self, when, &tensor, UK_NONE)
             : uk_show_declaration(arena, model, value);
}

uk_differences uk_value_differences(uk_arena *arena, const uk_changes *self, uint32_t value) {
  const uk_weight_change *weight = uk_weight_change_of(self, value | UK_VALUE_BIT, 0);
  const char *before = show_value(arena, self, UK_BEFORE, self->value_matches[value], weight);
  const char *after = show_value(arena, self, UK_AFTER, value, weight);
  uk_differences list = {0};
  if (!weight && are_shown_alike(before, after)) return list;
  /* As shown, the element type ends at the shape, and that at the data. */
  size_t element = strcspn(before, "["), shape = strcspn(before, "]");
  const char *what = strcspn(after, "[") != element || strncmp(before, after, element) != 0 ? "type"
                     : strncmp(before, after, shape + 1) != 0                               ? "shape"
                                                                                            : "data";
  UK_PUSH(arena, list, (uk_difference){what, NULL, before, after, weight ? weight->data : (uk_data_difference){0}});
  return list;
}

uk_differences uk_version_differences(uk_arena *arena, const uk_changes *self, uint32_t scope) {
  const uint32_t scopes[] = {self->sides[UK_AFTER].scope_matches[scope], scope};
  uk_versions versions[2];
  named_list all = {0};
  uk_differences list = {0};
  for (uk_when when = UK_BEFORE; when <= UK_AFTER; when++) {
    uk_model *model = self->sides[when].model;
    if (!model->format->compare || !model->format->compare->versions) return list;
    versions[when] = model->format->compare->versions(arena, model, scopes[when]);
    UK_EACH(i, 0, versions[when].count) UK_PUSH(arena, all, (named){uk_bytes_of(versions[when].at[i].name), when, i});
  }
  UK_SORT(all, by_name);
  for (uint32_t next = 0, at[2]; next < all.count;) {
    const char *name = take_name(&all, &next, at).at, *shown[2];
    for (uk_when when = UK_BEFORE; when <= UK_AFTER; when++)
      shown[when] = at[when] == UK_NONE ? "" : uk_format(arena, "%" PRId64, versions[when].at[at[when]].number);
    add_if_different(arena, &list, (uk_difference){"version", name, shown[UK_BEFORE], shown[UK_AFTER], {0}});
  }
  return list;
}

static bool hold_weights(uk_attribute_pairs pairs) {
  UK_EACH_RECORD(uk_attribute_pair, pair, pairs) {
    const uk_attribute *before = pair->sides[UK_BEFORE], *after = pair->sides[UK_AFTER];
    if (before && after && (uk_holds_weights(before) || uk_holds_weights(after))) return true;
  }
  return false;
}

void uk_compare_contents(uk_job *job, void *changes) {
  uk_changes *self = changes;
  const uk_side *after = &self->sides[UK_AFTER];
  uk_arena *scratch = uk_arena_new(job);
  uk_ids with_weights = {0};
  for (uint32_t n = 0; n < after->model->nodes.count; n++) {
    if (after->node_matches[n] == UK_NONE) continue;
    uk_attribute_pairs pairs = uk_pair_attributes(scratch, self, n);
    if (differences_among(scratch, self, n, pairs).count > 0) self->node_changes[n] |= UK_OTHER_ATTRIBUTES;
    if (self->depth == UK_WITH_WEIGHTS && hold_weights(pairs)) UK_PUSH(self->arena, with_weights, n);
    uk_arena_clear(scratch);
  }
  for (uint32_t v = 0; v < after->model->values.count; v++) {
    self->changed_values[v] = self->value_matches[v] != UK_NONE && uk_value_differences(scratch, self, v).count > 0;
    uk_arena_clear(scratch);
  }
  for (uint32_t s = 0; s < after->model->scopes.count; s++) {
    if (after->scope_matches[s] != UK_NONE) self->changed_versions[s] = uk_version_differences(scratch, self, s).count;
    uk_arena_clear(scratch);
  }
  uk_arena_free(scratch);
  if (self->depth == UK_WITH_WEIGHTS && after->model->format->values) uk_compare_weights(self, with_weights);
}
