/* The kernels and their launches.
 *
 * Threads race for places in `targets` and `queue`, but nothing that is kept depends on who wins: a node's level and
 * extremes are maxima, and the result comes from stable sorts by those. So it is the same in every run. */
#include "cuda/batch.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

namespace uk {
namespace {

constexpr unsigned LOOP_THREADS = 256;
constexpr unsigned LOOP_BLOCKS_PER_PROCESSOR = 16;
/* The peel has one block on each processor, since a barrier across the grid costs more with every block. */
constexpr unsigned PEEL_THREADS = 1024;

__device__ size_t grid_rank() { return (size_t{blockIdx.x} * blockDim.x) + threadIdx.x; }
__device__ size_t grid_size() { return size_t{gridDim.x} * blockDim.x; }

/* Like grid_rank, but neighbouring warps are in different blocks. A few thousand scattered accesses are then shared
 * among all processors, and do not queue at the first few. */
__device__ size_t spread_rank() {
  return (((size_t{threadIdx.x / warpSize} * gridDim.x) + blockIdx.x) * warpSize) + (threadIdx.x % warpSize);
}

__device__ uint32_t graph_of_node(const Batch &batch, size_t node) {
  return range_of(batch.first_node, batch.graph_count, static_cast<uint32_t>(node));
}

/* ---- Edges ---- */

__global__ void renumber_edges(Batch batch) {
  for (size_t edge = grid_rank(); edge < batch.edge_count; edge += grid_size()) {
    uint32_t graph = range_of(batch.first_edge, batch.graph_count, static_cast<uint32_t>(edge));
    uint32_t first = batch.first_node[graph];
    uint32_t count = batch.first_node[graph + 1] - first;
    uint32_t from = batch.ends[0][edge];
    uint32_t to = batch.ends[1][edge];
    if (from >= count || to >= count) atomicMin(batch.bad_graph, graph);
    if (first == 0) continue;
    batch.ends[0][edge] = first + from;
    batch.ends[1][edge] = first + to;
  }
}

template <Direction direction> __global__ void count_edges(Batch batch) {
  for (size_t edge = grid_rank(); edge < batch.edge_count; edge += grid_size()) {
    atomicAdd(&batch.offsets[batch.ends[direction][edge]], 1U);
    atomicAdd(&batch.waiting[direction][batch.ends[1 - direction][edge]], 1U);
  }
}

/* Each offset starts at the end of its node's targets, and is counted down to their start. */
template <Direction direction> __global__ void place_edges(Batch batch) {
  for (size_t edge = grid_rank(); edge < batch.edge_count; edge += grid_size())
    batch.targets[atomicSub(&batch.offsets[batch.ends[direction][edge]], 1U) - 1] = batch.ends[1 - direction][edge];
}

/* ---- The peel ---- */

struct LevelSize {
  uint32_t nodes, edges;
};

__device__ LevelSize unpack(unsigned long long size) {
  return {static_cast<uint32_t>(size >> 32U), static_cast<uint32_t>(size)};
}

__device__ LevelSize size_of(const Batch &batch, const Progress &at) {
  return unpack(batch.control->sizes[at.level % 3]);
}

/* Puts a node in the level that starts at `head` of the queue. One addition reserves both its place and a range of
 * numbers for its edges, so the level's edges come out numbered with no scan. Lanes that are here together share it. */
__device__ void enqueue(const Batch &batch, uint32_t node, uint32_t level, uint32_t head) {
  uint32_t degree = batch.offsets[node + 1] - batch.offsets[node];
  if (degree == 0) return;
  unsigned long long share = (1ULL << 32U) | degree;
  cg::coalesced_group lanes = cg::coalesced_threads();
  unsigned long long through_this_lane = cg::inclusive_scan(lanes, share);
  unsigned last_lane = lanes.size() - 1;
  unsigned long long before_lanes = 0;
  if (lanes.thread_rank() == last_lane) before_lanes = atomicAdd(&batch.control->sizes[level % 3], through_this_lane);
  LevelSize before = unpack(lanes.shfl(before_lanes, last_lane) + through_this_lane - share);
  batch.queue[head + before.nodes] = node;
  batch.queue_edges[head + before.nodes] = before.edges;
}

template <Direction direction> __global__ void start_peel(Batch batch) {
  for (size_t i = grid_rank(); i < batch.node_count; i += grid_size()) {
    uint32_t node = static_cast<uint32_t>(i);
    if (direction == FORWARD) batch.level[node] = 0;
    if (batch.stable) batch.extreme[direction][node] = direction == FORWARD ? node : ~node;
    if (batch.waiting[direction][node] == 0) enqueue(batch, node, 0, 0);
  }
}

/* One thread's part of a level, among `threads` that all meet at a barrier afterwards. The work is dealt out by edge,
 * not by node, so a node with 100,000 edges is spread over the whole grid.
 *
 * Between two barriers, sizes[level % 3] is only read, the next is only added to, and the third is only cleared.
 * A source's extreme is only read, since all edges into it were followed before the last barrier. */
template <Direction direction>
__device__ Progress peel_level(const Batch &batch, Progress at, LevelSize size, size_t rank, size_t threads) {
  Progress next = {at.level + 1, at.head + size.nodes, at.edges_done + size.edges};
  if (rank == 0) batch.control->sizes[(at.level + 2) % 3] = 0;
  for (size_t i = rank; i < size.edges; i += threads) {
    uint32_t edge = static_cast<uint32_t>(i);
    uint32_t place = at.head + range_of(batch.queue_edges + at.head, size.nodes, edge);
    uint32_t source = batch.queue[place];
    uint32_t target = batch.targets[batch.offsets[source] + (edge - batch.queue_edges[place])];
    if (batch.stable) atomicMax(&batch.extreme[direction][target], batch.extreme[direction][source]);
    if (atomicSub(&batch.waiting[direction][target], 1U) != 1) continue;
    if (direction == FORWARD) batch.level[target] = next.level;
    enqueue(batch, target, next.level, next.head);
  }
  return next;
}

__device__ bool is_finished(const Batch &batch, const Progress &at, LevelSize size) {
  return size.nodes == 0 || at.level >= batch.level_limit;
}

__device__ bool is_narrow(LevelSize size) { return size.edges <= blockDim.x; }

/* Run by one block, whose own barrier is far cheaper than the grid's. */
template <Direction direction> __device__ void peel_narrow_levels(const Batch &batch, Progress at, LevelSize size) {
  do {
    at = peel_level<direction>(batch, at, size, threadIdx.x, blockDim.x);
    __syncthreads();
    size = size_of(batch, at);
  } while (!is_finished(batch, at, size) && is_narrow(size));
  if (threadIdx.x == 0) batch.control->handover = at;
}

/* Peels every level in one cooperative launch. All threads hold the same `at` and `size`, so all take the same
 * branches and meet at the same barriers. */
template <Direction direction> __global__ void __launch_bounds__(PEEL_THREADS) peel_levels(Batch batch) {
  cg::grid_group grid = cg::this_grid();
  Progress at = {0, 0, 0};
  for (LevelSize size = size_of(batch, at); !is_finished(batch, at, size); size = size_of(batch, at)) {
    if (is_narrow(size)) {
      grid.sync(); /* every block has read this size and the last handover, which the first will now overwrite */
      if (blockIdx.x == 0) peel_narrow_levels<direction>(batch, at, size);
      grid.sync();
      at = batch.control->handover;
    } else {
      at = peel_level<direction>(batch, at, size, spread_rank(), grid_size());
      grid.sync();
    }
  }
  if (grid_rank() == 0) batch.control->result = at;
}

/* ---- The result ---- */

__device__ bool is_tangled(const Batch &batch, size_t node) {
  return batch.waiting[FORWARD][node] > 0 && batch.waiting[BACKWARD][node] > 0;
}

__global__ void count_tangled(Batch batch) {
  for (size_t node = grid_rank(); node < batch.node_count; node += grid_size())
    if (is_tangled(batch, node)) atomicAdd(&batch.tangled[graph_of_node(batch, node)], 1U);
}

/* In the order in which they are sorted by, the least significant first. */
enum Key { LEVEL, LATEST_ANCESTOR, EARLIEST_DESCENDANT };

/* Every key lies within its graph's range of node numbers, so one sort of the batch keeps the graphs apart. */
template <Key key> __device__ uint32_t key_of(const Batch &batch, uint32_t node) {
  uint32_t graph = graph_of_node(batch, node);
  if (batch.tangled[graph] > 0) return batch.first_node[graph] + (is_tangled(batch, node) ? 0 : 1);
  if (key == LEVEL) return batch.first_node[graph] + batch.level[node];
  return key == LATEST_ANCESTOR ? batch.extreme[FORWARD][node] : ~batch.extreme[BACKWARD][node];
}

template <Key key> __global__ void make_keys(Batch batch) {
  for (size_t i = grid_rank(); i < batch.node_count; i += grid_size()) {
    if (key == LEVEL) batch.order.values[i] = static_cast<uint32_t>(i);
    batch.order.keys[i] = key_of<key>(batch, batch.order.values[i]);
  }
}

__global__ void restore_node_numbers(Batch batch) {
  for (size_t i = grid_rank(); i < batch.node_count; i += grid_size())
    batch.order.values[i] -= batch.first_node[graph_of_node(batch, i)];
}

/* ---- Launches ---- */

/* For a kernel that loops over `count` items. */
cudaError_t launch(void (*kernel)(Batch), Batch batch, size_t count, const Grid &grid) {
  if (count == 0) return cudaSuccess;
  size_t blocks = (count + LOOP_THREADS - 1) / LOOP_THREADS;
  unsigned most = grid.processors * LOOP_BLOCKS_PER_PROCESSOR;
  void *arguments[] = {&batch};
  return cudaLaunchKernel(kernel, dim3(blocks < most ? static_cast<unsigned>(blocks) : most), dim3(LOOP_THREADS),
                          arguments, 0, grid.stream);
}

cudaError_t clear(uint32_t *numbers, size_t count, const Grid &grid) {
  return cudaMemsetAsync(numbers, 0, count * sizeof *numbers, grid.stream);
}

template <Direction direction> cudaError_t launch_peel(Batch batch, const Grid &grid) {
  UK_CUDA_TRY(clear(batch.offsets, size_t{batch.node_count} + 1, grid));
  UK_CUDA_TRY(clear(batch.waiting[direction], batch.node_count, grid));
  UK_CUDA_TRY(launch(count_edges<direction>, batch, batch.edge_count, grid));
  UK_CUDA_TRY(running_sum(batch.scratch, batch.scratch_size, batch.offsets, static_cast<int>(batch.node_count + 1),
                          grid.stream));
  UK_CUDA_TRY(launch(place_edges<direction>, batch, batch.edge_count, grid));

  UK_CUDA_TRY(cudaMemsetAsync(batch.control, 0, sizeof *batch.control, grid.stream));
  UK_CUDA_TRY(launch(start_peel<direction>, batch, batch.node_count, grid));
  void (*kernel)(Batch) = peel_levels<direction>;
  void *arguments[] = {&batch};
  return cudaLaunchCooperativeKernel(kernel, dim3(grid.processors), dim3(PEEL_THREADS), arguments, 0, grid.stream);
}

template <Key key> cudaError_t sort_by(Batch &batch, const Grid &grid) {
  UK_CUDA_TRY(launch(make_keys<key>, batch, batch.node_count, grid));
  return sort_pairs(batch.scratch, batch.scratch_size, batch.order, static_cast<int>(batch.node_count), grid.stream);
}

} // namespace

cudaError_t join_graphs(const Batch &batch, const Grid &grid) {
  UK_CUDA_TRY(cudaMemsetAsync(batch.bad_graph, 0xff, sizeof *batch.bad_graph, grid.stream));
  return launch(renumber_edges, batch, batch.edge_count, grid);
}

cudaError_t peel(const Batch &batch, Direction direction, const Grid &grid) {
  return direction == FORWARD ? launch_peel<FORWARD>(batch, grid) : launch_peel<BACKWARD>(batch, grid);
}

cudaError_t arrange(Batch &batch, bool cyclic, const Grid &grid) {
  UK_CUDA_TRY(clear(batch.tangled, batch.graph_count, grid));
  if (cyclic) UK_CUDA_TRY(launch(count_tangled, batch, batch.node_count, grid));
  UK_CUDA_TRY(sort_by<LEVEL>(batch, grid));
  if (batch.stable) {
    UK_CUDA_TRY(sort_by<LATEST_ANCESTOR>(batch, grid));
    UK_CUDA_TRY(sort_by<EARLIEST_DESCENDANT>(batch, grid));
  }
  return batch.graph_count > 1 ? launch(restore_node_numbers, batch, batch.node_count, grid) : cudaSuccess;
}

} // namespace uk
