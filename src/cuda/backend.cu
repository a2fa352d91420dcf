/* The CUDA backend: its device, its memory, and the steps of a call. */
#include "graph/backend.h"

#include "cuda/batch.cuh"
#include "cuda/transfer.cuh"

#include <stdlib.h>

namespace uk {
namespace {

/* A call is cut into batches of this many nodes and edges, which bounds its memory. A larger graph goes alone. */
constexpr uint64_t BATCH_SIZE = uint64_t{1} << 27U;
constexpr uint32_t BATCH_GRAPHS = 1U << 16U;
/* CUB counts in ints, and there is one more offset than there are nodes. */
constexpr uint32_t MAX_NODES = INT32_MAX - 1;

struct Backend {
  uk_backend base;
  Staging staging;
  Grid grid;
  void *memory; /* on the device; it only grows */
  size_t memory_size;
  /* The host's copies of the batch's arrays. */
  uint32_t first_node[BATCH_GRAPHS + 1];
  uint32_t first_edge[BATCH_GRAPHS + 1];
  uint32_t tangled[BATCH_GRAPHS];
};

/* Why a batch was left unsorted though CUDA did not fail. */
struct Refusal {
  uint32_t bad_graph = UINT32_MAX;
  bool too_deep = false;
};

/* Cuts arrays from a block. With no block, it only adds up their sizes. */
struct Layout {
  char *block;
  size_t size;

  template <typename Type> void take(Type *&array, size_t count) {
    constexpr size_t ALIGNMENT = 256;
    array = block ? reinterpret_cast<Type *>(block + size) : nullptr;
    size += ((count * sizeof(Type)) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  }
};

size_t lay_out(Batch &batch, void *block) {
  Layout layout = {static_cast<char *>(block), 0};
  layout.take(batch.control, 1);
  layout.take(batch.bad_graph, 1);
  uint32_t **by_graph[] = {&batch.first_node, &batch.first_edge, &batch.tangled};
  for (uint32_t **array : by_graph) layout.take(*array, size_t{batch.graph_count} + 1);
  uint32_t **by_edge[] = {&batch.ends[0], &batch.ends[1], &batch.targets};
  for (uint32_t **array : by_edge) layout.take(*array, batch.edge_count);
  uint32_t **by_node[] = {&batch.offsets, &batch.waiting[0],  &batch.waiting[1],  &batch.level,
                          &batch.queue,   &batch.queue_edges, &batch.order.values};
  for (uint32_t **array : by_node) layout.take(*array, size_t{batch.node_count} + 1);
  for (uint32_t *&array : batch.extreme) layout.take(array, batch.stable ? batch.node_count : 0);
  /* The sorts come after the peels, and take over the arrays that only those need. */
  batch.order = {batch.offsets, batch.queue, batch.order.values, batch.queue_edges};
  char *scratch = nullptr;
  layout.take(scratch, batch.scratch_size);
  batch.scratch = scratch;
  return layout.size;
}

cudaError_t release_memory(Backend &self) {
  void *memory = self.memory;
  self.memory = nullptr;
  self.memory_size = 0;
  return memory ? cudaFree(memory) : cudaSuccess;
}

cudaError_t allocate(Backend &self, Batch &batch) {
  int count = static_cast<int>(batch.node_count);
  size_t sum_size = 0;
  size_t sort_size = 0;
  UK_CUDA_TRY(running_sum(nullptr, sum_size, batch.offsets, count + 1, self.grid.stream));
  UK_CUDA_TRY(sort_pairs(nullptr, sort_size, batch.order, count, self.grid.stream));
  batch.scratch_size = sum_size > sort_size ? sum_size : sort_size;
  size_t size = lay_out(batch, nullptr);
  if (size > self.memory_size) {
    UK_CUDA_TRY(release_memory(self));
    void *memory = nullptr;
    UK_CUDA_TRY(cudaMalloc(&memory, size));
    self.memory = memory;
    self.memory_size = size;
  }
  lay_out(batch, self.memory);
  return cudaSuccess;
}

/* Waits for the kernels so far, and copies their result. */
template <typename Type> cudaError_t fetch(const Backend &self, Type *host, const Type *device, size_t count) {
  UK_CUDA_TRY(cudaMemcpyAsync(host, device, count * sizeof *host, cudaMemcpyDeviceToHost, self.grid.stream));
  return cudaStreamSynchronize(self.grid.stream);
}

cudaError_t upload(const Backend &self, const Batch &batch, const unknot_sort_task *tasks) {
  UK_CUDA_TRY(transfer(self.staging, {tasks, batch.graph_count, self.first_edge, Field::FROM, batch.ends[0]}));
  UK_CUDA_TRY(transfer(self.staging, {tasks, batch.graph_count, self.first_edge, Field::TO, batch.ends[1]}));
  size_t size = (size_t{batch.graph_count} + 1) * sizeof(uint32_t);
  UK_CUDA_TRY(cudaMemcpyAsync(batch.first_node, self.first_node, size, cudaMemcpyHostToDevice, self.grid.stream));
  return cudaMemcpyAsync(batch.first_edge, self.first_edge, size, cudaMemcpyHostToDevice, self.grid.stream);
}

cudaError_t download(Backend &self, const Batch &batch, unknot_sort_task *tasks) {
  UK_CUDA_TRY(fetch(self, self.tangled, batch.tangled, batch.graph_count));
  for (uint32_t i = 0; i < batch.graph_count; i++) {
    tasks[i].cyclic = self.tangled[i] > 0;
    tasks[i].count = tasks[i].cyclic ? self.tangled[i] : tasks[i].graph.node_count;
  }
  return transfer(self.staging, {tasks, batch.graph_count, self.first_node, Field::NODES, batch.order.values});
}

cudaError_t sort_batch(Backend &self, Batch &batch, unknot_sort_task *tasks, Refusal &refusal) {
  UK_CUDA_TRY(allocate(self, batch));
  UK_CUDA_TRY(upload(self, batch, tasks));
  UK_CUDA_TRY(join_graphs(batch, self.grid));
  UK_CUDA_TRY(fetch(self, &refusal.bad_graph, batch.bad_graph, 1));
  if (refusal.bad_graph != UINT32_MAX) return cudaSuccess;

  bool cyclic = false;
  for (int direction = FORWARD; direction <= (batch.stable || cyclic ? BACKWARD : FORWARD); direction++) {
    Progress end = {};
    UK_CUDA_TRY(peel(batch, static_cast<Direction>(direction), self.grid));
    UK_CUDA_TRY(fetch(self, &end, &batch.control->result, 1));
    cyclic = end.edges_done < batch.edge_count;
    refusal.too_deep = cyclic && end.level >= batch.level_limit;
    if (refusal.too_deep) return cudaSuccess;
  }
  UK_CUDA_TRY(arrange(batch, cyclic, self.grid));
  return download(self, batch, tasks);
}

/* Takes as many tasks as fit, and at least one. */
Batch plan_batch(Backend &self, const unknot_sort_task *tasks, size_t count) {
  Batch batch = {};
  while (batch.graph_count < count && batch.graph_count < BATCH_GRAPHS) {
    const unknot_edges &graph = tasks[batch.graph_count].graph;
    uint64_t size = uint64_t{batch.node_count} + batch.edge_count + graph.node_count + graph.edge_count;
    if (batch.graph_count > 0 && size > BATCH_SIZE) break;
    batch.graph_count++;
    self.first_node[batch.graph_count] = batch.node_count += graph.node_count;
    self.first_edge[batch.graph_count] = batch.edge_count += graph.edge_count;
  }
  return batch;
}

/* Makes a device current for as long as it lives, and then the one that the caller had. The sorter may have moved to
 * another thread since it was opened, or the caller to another device. */
class DeviceScope {
public:
  DeviceScope() = default;
  DeviceScope(const DeviceScope &) = delete;
  DeviceScope &operator=(const DeviceScope &) = delete;
  ~DeviceScope() { (void)leave(); }

  cudaError_t enter(int device) {
    UK_CUDA_TRY(cudaGetDevice(&previous));
    UK_CUDA_TRY(cudaSetDevice(device));
    changed = previous != device;
    return cudaSuccess;
  }

  cudaError_t leave() {
    bool restores = changed;
    changed = false;
    return restores ? cudaSetDevice(previous) : cudaSuccess;
  }

private:
  int previous = 0;
  bool changed = false;
};

/* A driver runs the programs of its own major version of CUDA, and of earlier ones. */
constexpr const char *NO_DRIVER =
    CUDART_VERSION / 1000 == 12 ? "there is no NVIDIA driver, or it is too old: a CUDA 12 build needs 525 or later"
    : CUDART_VERSION / 1000 == 13
        ? "there is no NVIDIA driver, or it is too old: a CUDA 13 build needs 580 or later"
        : "there is no NVIDIA driver, or it is older than the CUDA that unknot was built with";

/* Also clears the thread's last error, which CUB would take for its own in the next call. */
unknot_status fail(unknot_error *error, unknot_status status, const char *what, cudaError_t result) {
  (void)cudaGetLastError();
  if (result == cudaErrorMemoryAllocation) status = UNKNOT_OUT_OF_MEMORY;
  const char *reason = result == cudaErrorInsufficientDriver ? NO_DRIVER : cudaGetErrorString(result);
  return uk_backend_fail(error, status, "%s: %s", what, reason);
}

unknot_status sort_batches(Backend &self, const uk_sort_job &job, unknot_error *error) {
  for (size_t done = 0; done < job.count;) {
    Batch batch = plan_batch(self, job.tasks + done, job.count - done);
    if (batch.node_count > MAX_NODES)
      return uk_backend_fail(error, UNKNOT_UNSUPPORTED, "the CUDA backend sorts at most %u nodes a graph", MAX_NODES);
    batch.stable = job.order == UNKNOT_ORDER_STABLE;
    batch.level_limit = job.level_limit;
    Refusal refusal;
    cudaError_t result = sort_batch(self, batch, job.tasks + done, refusal);
    if (result != cudaSuccess) {
      /* No kernel may still be running when the next call writes to its memory. The first error is the one to tell. */
      (void)cudaStreamSynchronize(self.grid.stream);
      return fail(error, UNKNOT_DEVICE_ERROR, "the GPU failed to sort", result);
    }
    if (refusal.bad_graph != UINT32_MAX) return uk_backend_bad_edge(job.tasks, done + refusal.bad_graph, error);
    if (refusal.too_deep) return uk_backend_fail(error, UNKNOT_UNSUPPORTED, "a graph is too deep for the GPU to pay");
    done += batch.graph_count;
  }
  return UNKNOT_OK;
}

unknot_status sort(uk_backend *base, const uk_sort_job *job, unknot_error *error) {
  Backend &self = *reinterpret_cast<Backend *>(base);
  if (job->order == UNKNOT_ORDER_KAHN)
    return uk_backend_fail(error, UNKNOT_UNSUPPORTED,
                           "the CUDA backend has no kahn order: use stable or levels, or the CPU backend");
  DeviceScope scope;
  cudaError_t result = scope.enter(self.staging.device);
  if (result != cudaSuccess) return fail(error, UNKNOT_DEVICE_ERROR, "the GPU failed to sort", result);
  unknot_status status = sort_batches(self, *job, error);
  result = scope.leave();
  return result == cudaSuccess ? status : fail(error, UNKNOT_DEVICE_ERROR, "the current GPU was not restored", result);
}

cudaError_t start_device(Backend &self) {
  int device = 0;
  int cooperative = 0;
  int processors = 0;
  UK_CUDA_TRY(cudaGetDevice(&device));
  UK_CUDA_TRY(cudaSetDevice(device));
  UK_CUDA_TRY(cudaDeviceGetAttribute(&cooperative, cudaDevAttrCooperativeLaunch, device));
  if (!cooperative) return cudaErrorNotSupported;
  UK_CUDA_TRY(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device));
  UK_CUDA_TRY(open_staging(self.staging, device));
  self.grid = {self.staging.streams[0], static_cast<unsigned>(processors)};
  return cudaSuccess;
}

cudaError_t stop_device(Backend &self) {
  if (!self.staging.pinned) return cudaSuccess;
  DeviceScope scope;
  UK_CUDA_TRY(scope.enter(self.staging.device));
  UK_CUDA_TRY(release_memory(self));
  return close_staging(self.staging);
}

void close(uk_backend *base) {
  /* This fails only once the context is lost, and its memory with it. */
  if (stop_device(*reinterpret_cast<Backend *>(base)) != cudaSuccess) (void)cudaGetLastError();
  free(base);
}

} // namespace
} // namespace uk

unknot_status uk_cuda_open(uk_backend **backend, unknot_error *error) {
  *backend = nullptr;
  auto *self = static_cast<uk::Backend *>(calloc(1, sizeof(uk::Backend)));
  if (!self) return uk_backend_fail(error, UNKNOT_OUT_OF_MEMORY, "out of memory");
  self->base = {uk::sort, uk::close};
  cudaError_t result = uk::start_device(*self);
  if (result != cudaSuccess) {
    uk::close(&self->base);
    return uk::fail(error, UNKNOT_NO_DEVICE, "cannot use CUDA", result);
  }
  *backend = &self->base;
  return UNKNOT_OK;
}
