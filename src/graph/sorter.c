/* The public ways to sort an integer graph: checks of the arguments, and the choice of a backend. */
#include "graph/backend.h"
#include "graph/graph.h"
#include "graph/scratch.h"

struct unknot_sorter {
  unknot_backend wanted;
  unknot_backend used;
  uk_backend *cpu;
  uk_backend *device;           /* NULL until it is started */
  uk_backend_open *open_device; /* NULL once the device has failed, so that it is not tried again */
};

unknot_status uk_sorter_new(unknot_backend backend, uk_backend_open *open_device, unknot_sorter **sorter,
                            unknot_error *error) {
  if (!sorter) return uk_backend_fail(error, UNKNOT_INVALID_ARGUMENT, "the place for the sorter is NULL");
  *sorter = NULL;
  if ((unsigned)backend > UNKNOT_BACKEND_CUDA)
    return uk_backend_fail(error, UNKNOT_INVALID_ARGUMENT, "%d is not a backend", (int)backend);
  unknot_sorter *self = calloc(1, sizeof *self);
  if (!self) return uk_backend_fail(error, UNKNOT_OUT_OF_MEMORY, "out of memory");
  self->wanted = backend;
  self->used = backend == UNKNOT_BACKEND_CUDA ? UNKNOT_BACKEND_CUDA : UNKNOT_BACKEND_CPU;
  self->open_device = open_device;
  unknot_status status =
      backend == UNKNOT_BACKEND_CUDA ? open_device(&self->device, error) : uk_cpu_open(0, &self->cpu, error);
  if (status == UNKNOT_OK)
    *sorter = self;
  else
    free(self);
  return status;
}

unknot_status unknot_sorter_new(unknot_backend backend, unknot_sorter **sorter, unknot_error *error) {
  return uk_sorter_new(backend, uk_cuda_open, sorter, error);
}

void unknot_sorter_free(unknot_sorter *self) {
  if (!self) return;
  if (self->cpu) self->cpu->close(self->cpu);
  if (self->device) self->device->close(self->device);
  free(self);
}

unknot_backend unknot_sorter_backend(const unknot_sorter *self) { return self ? self->used : UNKNOT_BACKEND_CPU; }

static unknot_status check_arguments(unknot_order order, const unknot_sort_task *tasks, size_t count,
                                     unknot_error *error) {
  if ((unsigned)order > UNKNOT_ORDER_KAHN)
    return uk_backend_fail(error, UNKNOT_INVALID_ARGUMENT, "%d is not an order", (int)order);
  if (count > 0 && !tasks) return uk_backend_fail(error, UNKNOT_INVALID_ARGUMENT, "the list of tasks is NULL");
  for (size_t i = 0; i < count; i++) {
    const unknot_edges *graph = &tasks[i].graph;
    if (graph->edge_count > 0 && (!graph->from || !graph->to))
      return uk_backend_fail(error, UNKNOT_INVALID_ARGUMENT, "graph %zu has edges, but `from` or `to` is NULL", i);
    if (graph->node_count > 0 && !tasks[i].nodes)
      return uk_backend_fail(error, UNKNOT_INVALID_ARGUMENT, "graph %zu has nodes, but `nodes` is NULL", i);
  }
  return UNKNOT_OK;
}

/* For the automatic backend. Returns false if the CPU must do the work, whatever the reason. */
static bool sort_on_device(unknot_sorter *self, uk_sort_job job) {
  if (!self->open_device) return false;
  job.level_limit = uk_device_level_budget(&job, self->device != NULL);
  if (job.level_limit == 0) return false;
  if (!self->device && self->open_device(&self->device, NULL) != UNKNOT_OK) {
    self->open_device = NULL;
    return false;
  }
  unknot_status status = self->device->sort(self->device, &job, NULL);
  /* A smaller call may yet fit in the device's memory, but a fault in CUDA lasts as long as the process. */
  if (status == UNKNOT_DEVICE_ERROR) self->open_device = NULL;
  return status == UNKNOT_OK;
}

static unknot_status sort_once_on_cpu(const uk_sort_job *job, unknot_error *error) {
  uk_backend *cpu = NULL;
  unknot_status status = uk_cpu_open(0, &cpu, error);
  if (status != UNKNOT_OK) return status;
  status = cpu->sort(cpu, job, error);
  cpu->close(cpu);
  return status;
}

unknot_status unknot_sorter_sort(unknot_sorter *self, unknot_order order, unknot_sort_task *tasks, size_t count,
                                 unknot_error *error) {
  unknot_status status = check_arguments(order, tasks, count, error);
  if (status != UNKNOT_OK) return status;
  uk_sort_job job = {order, tasks, count, UINT32_MAX};
  if (!self) return sort_once_on_cpu(&job, error);
  if (self->wanted == UNKNOT_BACKEND_CUDA) return self->device->sort(self->device, &job, error);
  bool done = self->wanted == UNKNOT_BACKEND_AUTO && sort_on_device(self, job);
  self->used = done ? UNKNOT_BACKEND_CUDA : UNKNOT_BACKEND_CPU;
  return done ? UNKNOT_OK : self->cpu->sort(self->cpu, &job, error);
}

/* Lists a shortest cycle through the first edge that is on a cycle and does not lead forward. Every cycle has one. */
static unknot_status find_cycle(const unknot_edges *graph, uint32_t *nodes, uint32_t *count) {
  uint32_t *block = uk_ids_new((3 * (uint64_t)graph->node_count) + 1 + graph->edge_count);
  if (!block) return UNKNOT_OUT_OF_MEMORY;
  uint32_t *rest = block;
  uint32_t *component = uk_ids_take(&rest, graph->node_count);
  uint32_t *via = uk_ids_take(&rest, graph->node_count);
  uk_csr outgoing = {.edges = rest, .offsets = rest + graph->edge_count};
  uk_csr_fill(outgoing, graph->from, graph->edge_count, graph->node_count);
  uint32_t component_count = 0;
  unknot_status status = uk_graph_components(graph, outgoing, component, &component_count);
  if (status == UNKNOT_OK) {
    uint32_t edge = 0;
    while (graph->from[edge] < graph->to[edge] || component[graph->from[edge]] != component[graph->to[edge]]) edge++;
    for (uint32_t node = 0; node < graph->node_count; node++) via[node] = UK_NO_EDGE;
    *count = uk_graph_shortest_cycle(graph, outgoing, component, edge, via, nodes);
    for (uint32_t i = 0; i < *count; i++) nodes[i] = graph->from[nodes[i]];
    status = UNKNOT_CYCLE;
  }
  free(block);
  return status;
}

unknot_status unknot_toposort(const unknot_edges *graph, unknot_order order, uint32_t *nodes, uint32_t *count) {
  if (count) *count = 0;
  if (!graph || !count) return UNKNOT_INVALID_ARGUMENT;
  unknot_sort_task task = {.graph = *graph, .nodes = nodes};
  unknot_status status = unknot_sorter_sort(NULL, order, &task, 1, NULL);
  if (status != UNKNOT_OK) return status;
  if (task.cyclic) return find_cycle(graph, nodes, count);
  *count = task.count;
  return UNKNOT_OK;
}
