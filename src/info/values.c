#include "info/values.h"

#include "infer/ops.h"
#include "infer/table.h"

static uk_scalar record_size(const uk_recorder *recorder, const uk_sizes *sizes, uk_size size) {
  if (uk_size_is_number(size)) return (uk_scalar){.number = size, .is_number = true};
  if (uk_size_kind_of(size) == UK_SIZE_IS_NAME)
    return (uk_scalar){.text = uk_record_name(recorder, uk_size_index(size))};
  if (!sizes || !uk_size_is_named(sizes, size)) return (uk_scalar){0};
  return (uk_scalar){.text = uk_report_text(recorder->report, uk_show_size(recorder->scratch, sizes, size))};
}

uk_type_record *uk_record_type(const uk_recorder *recorder, const uk_inference *inference, uk_type type) {
  uk_arena *arena = recorder->report->arena;
  uk_type_record *record = UK_NEW(arena, uk_type_record, 1);
  if (uk_type_is_tensor(type)) {
    record->type = uk_element_name(type.element);
  } else if (type.kind) {
    uk_type bare = uk_without_shape(recorder->scratch, type);
    record->type =
        uk_report_text(recorder->report, uk_show_type(recorder->scratch, &recorder->model->names, bare, NULL, NULL));
  }
  record->has_shape = type.has_rank;
  for (uint32_t i = 0; type.has_rank && i < type.rank; i++)
    UK_PUSH(arena, record->shape, record_size(recorder, uk_sizes_of(inference), type.dims[i]));
  return record;
}

typedef struct lister {
  uk_recorder *recorder;
  const uk_inference *inference;
  uk_info_report *info;
  const uk_graph_record *graph;
  UK_LIST(struct recorded_fact {
    const uk_fact *fact;
    const uk_type_record *record;
  })
  recorded;
  uk_table table;
} lister;

static const uk_type_record *record_fact(lister *self, const uk_fact *fact) {
  uint64_t hash = uk_mix(0, (uintptr_t)fact);
  UK_EACH_MATCH(id, &self->table, hash) {
    if (id < self->recorded.count && self->recorded.at[id].fact == fact) return self->recorded.at[id].record;
  }
  uk_type_record *record = uk_record_type(self->recorder, self->inference, fact->type);
  record->declared = fact->is_declared;
  uk_table_add(self->recorder->scratch, &self->table, hash, self->recorded.count);
  UK_PUSH(self->recorder->scratch, self->recorded, (struct recorded_fact){fact, record});
  return record;
}

static void add_value(lister *self, uk_bytes name, const uk_fact *fact, const char *op) {
  uk_arena *arena = self->recorder->report->arena;
  UK_PUSH(arena, self->info->values, (uk_value_record){uk_utf8(arena, name), record_fact(self, fact), self->graph, op});
}

static void add_outputs(lister *self, uint32_t node) {
  const uk_model *model = self->recorder->model;
  const uk_infer_ops *ops = model->format->infer;
  const char *op = uk_record_name(self->recorder, model->nodes.at[node].op);
  UK_EACH_OUTPUT(o, &model->nodes.at[node]) {
    uk_bytes name = uk_name_bytes(model, model->outputs.at[o].name);
    uint32_t ports = self->inference ? uk_port_count(self->inference, o) : 1;
    for (uint32_t port = 0; port < ports && name.length > 0; port++)
      add_value(self,
                self->inference && ops->port_name ? ops->port_name(self->recorder->scratch, model, node, port) : name,
                uk_fact_of_port(self->inference, o, port), op);
  }
}

void uk_record_values(uk_recorder *recorder, const uk_inference *inference, uk_info_report *info) {
  const uk_model *model = recorder->model;
  lister self = {.recorder = recorder, .inference = inference, .info = info};
  info->has_values = true;
  UK_RESERVE(recorder->report->arena, info->values, model->outputs.count);
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    self.graph = uk_record_graph(recorder, s);
    UK_EACH_VALUE(v, &model->scopes.at[s]) {
      const uk_value *value = &model->values.at[v];
      if (uk_value_defines(value) && value->name && (!value->paired || value->kind == UK_VALUE_INPUT))
        add_value(&self, uk_name_bytes(model, value->name), uk_fact_of(inference, v | UK_VALUE_BIT), NULL);
    }
    UK_EACH_NODE(n, &model->scopes.at[s]) add_outputs(&self, n);
  }
}
