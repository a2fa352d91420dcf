#include "compare/weights.h"

#include "model/describe.h"
#include "values/distance.h"
#include "values/elements.h"
#include "values/ops.h"
#include "values/stream.h"

#include <inttypes.h>
#include <stdlib.h>

/* Two runs of elements that are being compared. An attribute or a sparse tensor may have several. */
typedef struct pairing {
  uk_weight_change change;
  bool has_two_types;
  const char *obstacle; /* if set, they are the bytes of two tensors that could not be decoded, for this reason */
} pairing;

typedef struct comparer {
  uk_changes *changes;
  uk_weight_changes *found;
  uk_arena *arena, *scratch;
  uk_pass *pass;
  UK_LIST(pairing) pairings; /* those that are still being read, and some that are done */
  uk_weight_change place;    /* what is being paired, */
  uint32_t nodes[2];         /* and the nodes that hold it */
} comparer;

static void note_unread(comparer *self, const uk_weight_change *place, const char *obstacle) {
  const uk_model *model = self->changes->sides[UK_AFTER].model;
  if (self->found->counts.unread++ > 0) return;
  const uk_value *value = uk_ref_value(model, place->holder);
  self->found->first_unread = uk_format(self->arena, "%s: %s",
                                        value ? uk_quote_name(self->arena, model, value->name)
                                              : uk_show_node_and_op(self->arena, model, place->holder),
                                        obstacle);
}

static void note_change(comparer *self, uk_weight_change change) {
  self->found->counts.compared++;
  self->found->counts.differing += change.differs;
  UK_PUSH(self->arena, self->found->changed, change);
}

static void take_distance(void *context, uint32_t key, const void *result, const char *obstacle) {
  comparer *self = context;
  const uk_distance *distance = result;
  pairing done = self->pairings.at[key];
  if (key + 1 == self->pairings.count) self->pairings.count--;
  if (obstacle || (done.obstacle && distance->differing > 0)) {
    note_unread(self, &done.change, obstacle ? obstacle : done.obstacle);
  } else if (distance->differing > 0 || done.has_two_types) {
    done.change.differs = distance->differing > 0;
    if (done.change.data.elements > 0)
      done.change.data = (uk_data_difference){done.change.data.elements, distance->differing, distance->first,
                                              distance->not_finite, distance->largest};
    note_change(self, done.change);
  } else {
    self->found->counts.compared++;
  }
}

static void start(comparer *self, const uk_storage storages[2], pairing pair) {
  UK_PUSH(self->arena, self->pairings, pair);
  uk_pass_add(self->pass, storages, self->pairings.count - 1);
}

/* What cannot be decoded is still the same if it is written with the same bytes. */
static void compare_as_written(comparer *self, const uk_span spans[2], const char *obstacle) {
  uk_storage storages[2];
  for (uk_when when = UK_BEFORE; when <= UK_AFTER; when++) {
    storages[when] = uk_storage_of(self->changes->sides[when].model, UK_UINT8, spans[when].end - spans[when].start);
    UK_PUSH(self->scratch, storages[when].extents, (uk_extent){NULL, spans[when].start, storages[when].count});
  }
  if (storages[UK_BEFORE].count != storages[UK_AFTER].count)
    note_unread(self, &self->place, obstacle);
  else
    start(self, storages, (pairing){self->place, false, uk_bytes_copy(self->arena, uk_bytes_of(obstacle)).at});
}

/* An empty list where there should be data is known without reading it. */
static const char *obstacle_to(const uk_storage *storage) {
  if (storage->obstacle || storage->form != UK_IN_NUMBERS || storage->repeats_last || storage->count == 0)
    return storage->obstacle;
  uk_cursor fields = storage->fields;
  for (uk_field field; uk_next(&fields, &field);)
    if (uk_field_lists(fields.source, &field, storage->tag)) return NULL;
  return UK_VIOLATION_DATA;
}

/* `written` are the messages that hold all of the data, or NULL if some lies elsewhere. */
static void compare_data(comparer *self, const uk_storage storages[2], const uk_span *written, bool has_two_types) {
  const char *obstacle = obstacle_to(&storages[UK_BEFORE]);
  if (!obstacle) obstacle = obstacle_to(&storages[UK_AFTER]);
  uk_weight_change change = self->place;
  if (obstacle && written) {
    compare_as_written(self, written, obstacle);
  } else if (obstacle) {
    note_unread(self, &change, obstacle);
  } else if (storages[UK_BEFORE].count != storages[UK_AFTER].count) {
    change.differs = true;
    note_change(self, change);
  } else {
    change.data.elements = storages->holds_strings ? 0 : storages->count;
    start(self, storages, (pairing){change, has_two_types, NULL});
  }
}

/* Other tensors differ already, in a way that leaves no element a counterpart. */
static bool are_comparable(uk_type a, uk_type b) {
  bool are_alike = a.element == b.element || (uk_element_is_float(a.element) && uk_element_is_float(b.element)) ||
                   (uk_element_is_integer(a.element) && uk_element_is_integer(b.element));
  return are_alike && a.kind == b.kind && a.rank == b.rank &&
         (a.rank == 0 || memcmp(a.dims, b.dims, a.rank * sizeof *a.dims) == 0);
}

static void compare_tensors(comparer *self, const uk_tensor *before, const uk_tensor *after) {
  if (!are_comparable(before->type, after->type)) return;
  const uk_tensor *tensors[] = {before, after};
  const uk_span spans[] = {before->span, after->span};
  bool is_sparse = before->type.kind == UK_SPARSE_TENSOR;
  const uk_span *written = before->is_external || after->is_external || is_sparse ? NULL : spans;
  uk_storage storages[2], indices[2];
  for (uk_when when = UK_BEFORE; when <= UK_AFTER; when++) {
    uk_store *store = self->found->stores[when];
    const uk_value_ops *ops = store->model->format->values;
    storages[when] = ops->locate(store, self->scratch, tensors[when], self->nodes[when]);
    if (is_sparse) indices[when] = ops->locate_indices(store, self->scratch, tensors[when]);
  }
  compare_data(self, storages, written, before->type.element != after->type.element);
  if (is_sparse) compare_data(self, indices, NULL, false);
}

static bool is_tensor(const uk_attribute *attribute) {
  return attribute->kind == UK_ATTRIBUTE_TENSOR || attribute->kind == UK_ATTRIBUTE_SPARSE_TENSOR;
}

bool uk_holds_weights(const uk_attribute *attribute) {
  if (attribute->count == 0 || attribute->kind == UK_ATTRIBUTE_GRAPH) return false;
  return is_tensor(attribute) || !attribute->integers || attribute->span.end - attribute->span.start > UK_MAX_NAME;
}

static void compare_attributes(comparer *self, const uk_attribute *before, const uk_attribute *after) {
  if (before->kind != after->kind || before->is_list != after->is_list || before->count != after->count) return;
  if (is_tensor(after) && before->tensors && after->tensors) {
    for (uint32_t i = 0; i < after->count; i++) compare_tensors(self, &before->tensors[i], &after->tensors[i]);
    return;
  }
  const uk_attribute *attributes[] = {before, after};
  uk_storage storages[2];
  for (uk_when when = UK_BEFORE; when <= UK_AFTER; when++) {
    uk_store *store = self->found->stores[when];
    storages[when] = store->model->format->values->locate_attribute(store, self->scratch, attributes[when]);
  }
  compare_data(self, storages, (uk_span[]){before->span, after->span}, false);
}

static void compare_node(comparer *self, uint32_t node) {
  uk_attribute_pairs pairs = uk_pair_attributes(self->scratch, self->changes, node);
  self->nodes[UK_BEFORE] = self->changes->sides[UK_AFTER].node_matches[node];
  self->nodes[UK_AFTER] = node;
  UK_EACH_RECORD(uk_attribute_pair, pair, pairs) {
    const uk_attribute *before = pair->sides[UK_BEFORE], *after = pair->sides[UK_AFTER];
    if (!before || !after || !(uk_holds_weights(before) || uk_holds_weights(after))) continue;
    self->place = (uk_weight_change){.holder = node, .attribute = after->name};
    compare_attributes(self, before, after);
  }
}

static void compare_initializer(comparer *self, uint32_t value) {
  const uk_changes *changes = self->changes;
  uint32_t match = changes->value_matches[value];
  uk_tensor before, after;
  self->nodes[UK_BEFORE] = self->nodes[UK_AFTER] = UK_NONE;
  self->place = (uk_weight_change){.holder = value | UK_VALUE_BIT};
  if (match != UK_NONE && uk_constant_of(self->scratch, changes->sides[UK_AFTER].model, value | UK_VALUE_BIT, &after) &&
      uk_constant_of(self->scratch, changes->sides[UK_BEFORE].model, match | UK_VALUE_BIT, &before))
    compare_tensors(self, &before, &after);
}

static int by_place(const void *left, const void *right) {
  const uk_weight_change *a = left, *b = right;
  return a->holder != b->holder ? UK_COMPARE(a->holder, b->holder) : UK_COMPARE(a->attribute, b->attribute);
}

/* Of the parts of one attribute or sparse tensor, the one that differs most stands for all. */
static int by_place_and_size(const void *left, const void *right) {
  const uk_weight_change *a = left, *b = right;
  if (by_place(a, b) != 0) return by_place(a, b);
  return a->differs != b->differs ? UK_COMPARE(b->differs, a->differs)
         : a->data.differing != b->data.differing
             ? UK_COMPARE(b->data.differing, a->data.differing)
             : memcmp(&a->data, &b->data, sizeof a->data); /* NOLINT(bugprone-suspicious-memory-comparison) */
}

static void mark_changes(uk_changes *self) {
  uk_weight_changes *found = self->weights;
  UK_SORT(found->changed, by_place_and_size);
  uint32_t kept = 0;
  UK_EACH_RECORD(uk_weight_change, change, found->changed) {
    if (kept > 0 && by_place(change, &found->changed.at[kept - 1]) == 0) continue;
    found->changed.at[kept++] = *change;
    if (change->holder & UK_VALUE_BIT)
      self->changed_values[change->holder & ~UK_VALUE_BIT] = true;
    else
      self->node_changes[change->holder] |= UK_OTHER_ATTRIBUTES;
  }
  found->changed.count = kept;
}

void uk_compare_weights(uk_changes *self, uk_ids nodes) {
  uk_arena *arena = self->arena;
  uk_weight_changes *found = UK_NEW(arena, uk_weight_changes, 1);
  for (uk_when when = UK_BEFORE; when <= UK_AFTER; when++) {
    uk_model *model = self->sides[when].model;
    found->stores[when] = uk_store_new(arena, model);
    if (!found->others && model->format->values->other_weights)
      found->others = model->format->values->other_weights(model);
  }
  comparer work = {.changes = self, .found = found, .arena = arena, .scratch = uk_arena_new(arena->job)};
  work.pass = uk_pass_new(arena->job, &uk_measure_distance, take_distance, &work);
  for (uint32_t v = 0; v < self->sides[UK_AFTER].model->values.count; v++) {
    compare_initializer(&work, v);
    uk_arena_clear(work.scratch);
  }
  for (uint32_t i = 0; i < nodes.count; i++) {
    compare_node(&work, nodes.at[i]);
    uk_arena_clear(work.scratch);
  }
  uk_pass_finish(work.pass);
  uk_arena_free(work.scratch);
  self->weights = found;
  mark_changes(self);
}

const uk_weight_change *uk_weight_change_of(const uk_changes *self, uk_ref holder, uk_name attribute) {
  const uk_weight_changes *found = self->weights;
  if (!found || found->changed.count == 0) return NULL;
  return bsearch(&(uk_weight_change){.holder = holder, .attribute = attribute}, found->changed.at, found->changed.count,
                 sizeof *found->changed.at, by_place);
}

const char *uk_show_weight(uk_arena *arena, const uk_changes *self, uk_when when, const uk_tensor *tensor,
                           uint32_t node) {
  enum { SHOWN_ELEMENTS = 16 };
  uk_store *store = self->weights->stores[when];
  const char *type = uk_show_type(arena, &store->model->names, tensor->type, NULL, NULL);
  uint64_t count = uk_element_count(tensor->type);
  if (count == 0 || count > SHOWN_ELEMENTS || tensor->type.kind != UK_TENSOR) return type;
  uk_storage storage = store->model->format->values->locate(store, arena, tensor, node);
  if (storage.obstacle || storage.holds_strings || storage.count != count) return type;
  int64_t bytes[SHOWN_ELEMENTS];
  double numbers[SHOWN_ELEMENTS];
  uk_stream stream = uk_stream_of(arena, &storage);
  uk_stream_read(&stream, (char *)bytes, (size_t)uk_storage_size(&storage));
  uk_decode_elements(&storage, (const char *)bytes, 0, (size_t)count, numbers);
  bool is_float = uk_element_is_float(tensor->type.element), is_list = tensor->type.rank > 0 || !is_float;
  uk_text text = {.arena = arena};
  uk_print(&text, "%s = %s", type, is_list ? "[" : "");
  for (size_t i = 0; i < count; i++) {
    if (i > 0) uk_put(&text, ",");
    if (is_float || storage.element == UK_UINT64)
      uk_put(&text, uk_show_float(arena, numbers[i]));
    else
      uk_print(&text, "%" PRId64, storage.element == UK_INT64 ? bytes[i] : (int64_t)numbers[i]);
  }
  if (is_list) uk_put(&text, "]");
  return uk_text_string(&text);
}
