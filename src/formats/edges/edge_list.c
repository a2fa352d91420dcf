#include "formats/edges/edge_list.h"

#include "formats/npy.h"
#include "model/build.h"

uk_edge_list uk_edge_list_read(uk_job *job, const unknot_source *source, uint32_t least_node_count,
                               uint32_t extra_edges) {
  static const uk_format_ops edges = {.title = "an edge list"};
  static const uk_container container = {.format = &edges, .name = "edges"};
  uk_model *model = uk_model_new(job, source);
  model->format = &edges;
  model->container = &container;
  uk_edge_list self = {.model = model, .is_array = uk_is_npy(&model->source), .extra_edges = extra_edges};
  if (least_node_count > 0 && !self.is_array)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT,
            "only a .npy edge list takes a count of nodes; in text, the pair \"a a\" adds a node with no edge");
  if (least_node_count > UK_MAX_NUMBERED_NODES)
    uk_fail(job, UNKNOT_INVALID_ARGUMENT, "the count of nodes is past the limit of %s",
            uk_number(model->arena, UK_MAX_NUMBERED_NODES));
  if (uk_try(job, self.is_array ? uk_edge_array_read : uk_edge_text_read, &self))
    self.node_count = UK_MAX(self.node_count, least_node_count);
  else
    uk_decline(model, uk_bytes_copy(model->arena, uk_bytes_of(job->error.message)).at,
               self.is_array
                   ? "A .npy edge list holds 32- or 64-bit integers from 0 up, shaped (E, 2) or (2, E)."
                   : "An edge list is text with pairs of names, such as \"a b\" or \"a,b\" on each line for b after a, "
                     "or an array of pairs of numbers from numpy.save.");
  uk_add_scope(model,
               (uk_scope){.kind = UK_SCOPE_MAIN, .parent = UK_NONE, .owner = UK_NONE, .node_count = self.node_count});
  model->nodes.count = self.node_count;
  model->edge_count = self.from.count;
  return self;
}

uint32_t uk_edge_list_find(const uk_edge_list *self, const char *name) {
  const uk_model *model = self->model;
  uk_name known = uk_names_find(&model->names, uk_bytes_of(name));
  if (known != UK_NONE && known != 0) return known - 1;
  bool is_index = name[0] == '#';
  uint64_t index = 0;
  if ((is_index || self->is_array) && uk_bytes_decimal(uk_bytes_of(name + is_index), &index) &&
      index < self->node_count)
    return (uint32_t)index;
  uk_fail(model->arena->job, UNKNOT_INVALID_ARGUMENT, "the list has no node \"%s\"",
          uk_show(model->arena, uk_bytes_of(name)));
}

void uk_edge_list_name_nodes(uk_edge_list *self, const uint32_t *nodes, uint32_t count) {
  uk_model *model = self->model;
  model->nodes.at = UK_NEW(model->arena, uk_node, model->nodes.count);
  for (uint32_t i = 0; i < count; i++)
    model->nodes.at[nodes[i]].name =
        self->is_array ? uk_intern(&model->names, uk_bytes_of(uk_format(model->arena, "%u", nodes[i]))) : nodes[i] + 1;
}
