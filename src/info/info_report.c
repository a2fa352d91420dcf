#include "info/info_report.h"

static void map_size(uk_mapper *m, void *record) { uk_map_scalar(m, NULL, record); }

static void map_type(uk_mapper *m, uk_type_record *self) {
  uk_map_nullable(m, "type", &self->type);
  if (uk_map_has_list(m, "shape", &self->has_shape))
    uk_map_list(m, "shape", &self->shape, sizeof *self->shape.at, map_size, false);
  else
    uk_map_nullable(m, "shape", &(const char *){NULL});
  UK_MAP_IF_SET(m, self, declared);
}

static void map_value(uk_mapper *m, void *record) {
  uk_value_record *self = record;
  UK_MAP(m, self, name);
  if (!m->to) self->type = UK_NEW(m->arena, uk_type_record, 1);
  map_type(m, (uk_type_record *)self->type);
  if (uk_map_has(m, "graph", self->graph && self->graph->is_step)) {
    uk_map_graph(m, &self->graph);
  } else if (uk_map_writes_list(m, "scope", "ScopeStep")) {
    uk_map_open(m, "scope", "[");
    uk_map_close(m, "]");
  }
}

static void map_made_value(uk_mapper *m, void *record) {
  uk_value_record *self = record;
  map_value(m, self);
  UK_MAP_IF_SET(m, self, op);
}

static void map_work(uk_mapper *m, void *record) {
  uk_work_record *self = record;
  UK_MAP(m, self, op);
  UK_MAP(m, self, multiply_adds);
}

static void map_cost(uk_mapper *m, void *record) {
  uk_cost_record *self = record;
  UK_MAP(m, self, input_bytes);
  UK_MAP(m, self, output_bytes);
  UK_MAP(m, self, peak_bytes);
  UK_MAP_IF_SET(m, self, peak_node);
  UK_MAP_POINTER(m, self, largest, map_made_value);
  UK_MAP(m, self, largest_bytes);
  UK_MAP(m, self, unmeasured_values);
  UK_MAP(m, self, multiply_adds);
  UK_MAP_LIST(m, self, operators, map_work);
  UK_MAP(m, self, uncounted_nodes);
  UK_MAP(m, self, has_loops);
}

static void map_terminal(uk_mapper *m, void *record) {
  uk_terminal_record *self = record;
  map_value(m, &self->value);
  UK_MAP_IF_SET(m, self, signature);
  UK_MAP_IF_SET(m, self, has_default);
  UK_MAP_IF_SET(m, self, indexes);
}

static void map_tensor(uk_mapper *m, void *record) {
  uk_tensor_record *self = record;
  map_value(m, &self->value);
  UK_MAP_IF_SET(m, self, unread);
  UK_MAP(m, self, elements);
  UK_MAP(m, self, min);
  UK_MAP(m, self, max);
  UK_MAP(m, self, zeros);
  UK_MAP(m, self, nans);
  UK_MAP(m, self, infinities);
  UK_MAP(m, self, overflow_in_float16);
  UK_MAP(m, self, vanish_in_float16);
}

static void map_property(uk_mapper *m, void *record) {
  uk_property_record *self = record;
  UK_MAP(m, self, name);
  UK_MAP(m, self, value);
}

static void map_operator(uk_mapper *m, void *record) {
  uk_operator_record *self = record;
  UK_MAP(m, self, op);
  UK_MAP(m, self, domain);
  UK_MAP(m, self, count);
}

static void map_totals(uk_mapper *m, uk_weight_record *self) {
  UK_MAP(m, self, tensors);
  UK_MAP(m, self, elements);
  UK_MAP(m, self, bytes);
}

static void map_weight(uk_mapper *m, void *record) {
  uk_weight_record *self = record;
  uk_map_nullable(m, "type", &self->type);
  map_totals(m, self);
}

static void map_weights(uk_mapper *m, void *record) {
  uk_weights_record *self = record;
  map_totals(m, &self->all);
  UK_MAP_LIST(m, self, types, map_weight);
  UK_MAP(m, self, side_files);
}

static void map_condition(uk_mapper *m, void *record) {
  uk_condition_record *self = record;
  UK_MAP(m, self, condition);
  UK_MAP_IF_SET(m, self, text);
  UK_MAP(m, self, node);
  UK_MAP(m, self, op);
}

void uk_map_info_report(uk_mapper *m, void *record) {
  uk_info_report *self = record;
  uk_map_nullable(m, "producer", &self->producer);
  UK_MAP_LIST(m, self, versions, map_property);
  UK_MAP_LIST(m, self, metadata, map_property);
  UK_MAP_LIST(m, self, inputs, map_terminal);
  UK_MAP_LIST(m, self, outputs, map_terminal);
  UK_MAP_LIST(m, self, operators, map_operator);
  UK_MAP(m, self, functions);
  uk_map_object(m, "weights", &self->weights, map_weights);
  uk_map_nullable(m, "oldest_runtime", &self->oldest_runtime);
  UK_MAP_IF_SET(m, self, runtime_remark);
  if (uk_map_has(m, "runtimes", self->runtimes.count > 0)) UK_MAP_LIST(m, self, runtimes, uk_map_runtime_row);
  UK_MAP_POINTER(m, self, placement, uk_map_placement);
  UK_MAP_LIST(m, self, conditions, map_condition);
  if (uk_map_flag(m, "values", &self->has_values)) UK_MAP_LIST(m, self, values, map_made_value);
  UK_MAP_POINTER(m, self, cost, map_cost);
  if (uk_map_flag(m, "tensors", &self->has_tensors)) UK_MAP_LIST(m, self, tensors, map_tensor);
}
