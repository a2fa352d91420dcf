#include "view/outputs.h"

#include "infer/infer.h"
#include "infer/ops.h"

/* An unknown operator is taken to have every port up to the last that is read, if that is no further than this. */
enum { MOST_ASSUMED_PORTS = 1024 };

static uk_view_output whole_output(uk_arena *arena, uk_view *view, uk_ref definition) {
  uk_view_output output = {.name = uk_name_bytes(view->model, uk_definition_name(view->model, definition)),
                           .fact = uk_fact_of(view->diagnosis->inference, definition)};
  UK_EACH(r, 0, uk_view_reader_count(view, definition))
  UK_PUSH(arena, output.readers, uk_view_reader(view, definition, r));
  return output;
}

static uk_name text_of(const uk_model *model, uk_ref use) {
  return use & UK_VALUE_BIT ? uk_ref_value(model, use)->text : model->uses.at[use].text;
}

static bool is_control(const uk_model *model, uk_ref use) {
  return use & UK_VALUE_BIT ? uk_ref_value(model, use)->kind == UK_VALUE_CONTROL_OUTPUT
                            : model->uses.at[use].kind == UK_USE_CONTROL;
}

/* What groups the readers of a node that has ports: the port, or where that cannot be told, how it is spelled. */
static uint32_t key_of(uk_view *view, uk_ref use) {
  if (is_control(view->model, use)) return UK_NONE;
  uint32_t port = uk_port_read_by(view->diagnosis->inference, use);
  return port < UK_VALUE_BIT ? port : text_of(view->model, use) | UK_VALUE_BIT;
}

static uk_view_outputs ports_of(uk_arena *arena, uk_view *view, uint32_t node) {
  const uk_model *model = view->model;
  const uk_inference *inference = view->diagnosis->inference;
  uk_ref definition = model->nodes.at[node].first_output;
  uint32_t count = uk_port_count(inference, definition);
  bool is_known = uk_fact_of(inference, definition)->type.kind;
  uk_pairs reads = {0};
  UK_EACH(r, 0, uk_view_reader_count(view, definition)) {
    uk_ref use = uk_view_reader(view, definition, r);
    uint32_t key = key_of(view, use);
    if (!is_known && key < MOST_ASSUMED_PORTS) count = UK_MAX(count, key + 1);
    UK_PUSH(arena, reads, (uk_pair){key, use});
  }
  uk_pairs_sort(&reads);

  uk_view_outputs outputs = {0};
  const uk_infer_ops *ops = model->format->infer;
  UK_EACH(port, 0, count) {
    uk_bytes name =
        ops && ops->port_name ? ops->port_name(arena, model, node, port) : uk_node_label(arena, model, node);
    UK_PUSH(arena, outputs, (uk_view_output){.name = name, .fact = uk_fact_of_port(inference, definition, port)});
  }
  UK_EACH(i, 0, reads.count) {
    uk_pair read = reads.at[i];
    if (read.key >= count && (i == 0 || reads.at[i - 1].key != read.key)) {
      uk_bytes name = uk_name_bytes(model, text_of(model, read.item));
      UK_PUSH(arena, outputs,
              (uk_view_output){.name = name, .fact = &uk_unknown_fact, .is_control = read.key == UK_NONE});
    }
    UK_PUSH(arena, outputs.at[read.key < count ? read.key : outputs.count - 1].readers, read.item);
  }
  return outputs;
}

/* Of an input and its default, the one that readers are resolved to. */
static uk_ref read_twin(uk_view *view, uint32_t item) {
  const uk_model *model = view->model;
  const uk_value *own = uk_ref_value(model, item);
  if (!own->paired) return item;
  UK_EACH_VALUE(v, &model->scopes.at[own->scope]) {
    const uk_value *twin = &model->values.at[v];
    if (twin->paired && twin->name == own->name && uk_view_reader_count(view, v | UK_VALUE_BIT) > 0)
      return v | UK_VALUE_BIT;
  }
  return item;
}

uk_view_outputs uk_outputs_of(uk_arena *arena, uk_view *view, uint32_t item) {
  const uk_model *model = view->model;
  bool is_node = !(item & UK_VALUE_BIT);
  if (is_node && !model->format->names_values) return ports_of(arena, view, item);
  uk_view_outputs outputs = {0};
  if (is_node)
    UK_EACH_OUTPUT(o, &model->nodes.at[item]) UK_PUSH(arena, outputs, whole_output(arena, view, o));
  else if (uk_value_defines(uk_ref_value(model, item)))
    UK_PUSH(arena, outputs, whole_output(arena, view, read_twin(view, item)));
  return outputs;
}
