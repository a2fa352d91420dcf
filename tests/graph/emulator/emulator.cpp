#include "cuda/primitives.cuh"
#include "faults.h"

#include <algorithm>
#include <atomic>
#include <cassert>
#include <cstring>
#include <numeric>
#include <pthread.h>
#include <thread>
#include <utility>
#include <vector>

struct EmulatedStream {
  int device;
  std::vector<std::function<void()>> pending;
};

namespace {

constexpr unsigned BLOCKS = 3;
constexpr unsigned THREADS_PER_BLOCK = 3;
constexpr int JUNK = 0xa5;

std::atomic<int> failing_call, resources;
std::atomic<bool> call_failed;
size_t memory_limit = SIZE_MAX;
bool has_driver = true;
thread_local int current_device;
thread_local cudaError_t last_error;
thread_local pthread_barrier_t *block_barrier, *grid_barrier;

cudaError_t fail(cudaError_t error) { return last_error = error; }

cudaError_t begin_call() {
  if (failing_call <= 0 || --failing_call != 0) return cudaSuccess;
  call_failed = true;
  return fail(cudaErrorUnknown);
}

cudaError_t enqueue(cudaStream_t stream, std::function<void()> work) {
  UK_CUDA_TRY(begin_call());
  assert(stream->device == current_device);
  stream->pending.push_back(std::move(work));
  return cudaSuccess;
}

void run_grid(const std::function<void()> &kernel, unsigned blocks, bool cooperative) {
  pthread_barrier_t barriers[BLOCKS + 1];
  for (unsigned i = 0; i <= blocks; i++)
    pthread_barrier_init(&barriers[i], nullptr, THREADS_PER_BLOCK * (i < blocks ? 1 : blocks));
  std::vector<std::thread> threads(size_t{blocks} * THREADS_PER_BLOCK);
  for (unsigned i = 0; i < threads.size(); i++)
    threads[i] = std::thread([&, i] {
      gridDim = dim3(blocks);
      blockDim = dim3(THREADS_PER_BLOCK);
      blockIdx = dim3(i / THREADS_PER_BLOCK);
      threadIdx = dim3(i % THREADS_PER_BLOCK);
      block_barrier = &barriers[blockIdx.x];
      grid_barrier = cooperative ? &barriers[blocks] : nullptr;
      kernel();
    });
  for (std::thread &thread : threads) thread.join();
  for (unsigned i = 0; i <= blocks; i++) pthread_barrier_destroy(&barriers[i]);
}

/* CUB reports an earlier error of the thread as its own, if nobody has cleared it. */
cudaError_t enqueue_primitive(void *scratch, size_t &scratch_size, cudaStream_t stream, std::function<void()> work) {
  UK_CUDA_TRY(last_error);
  if (scratch) return enqueue(stream, std::move(work));
  scratch_size = 1;
  return cudaSuccess;
}

} // namespace

bool emulator_fail_call(int number) {
  failing_call = number;
  return call_failed.exchange(false);
}

void emulator_limit_memory(size_t size) { memory_limit = size; }
void emulator_set_driver(bool present) { has_driver = present; }
int emulator_switch_device(int device) { return std::exchange(current_device, device); }
int emulator_resources() { return resources; }

void __syncthreads() { pthread_barrier_wait(block_barrier); }

void emulate_grid_barrier() {
  assert(grid_barrier);
  pthread_barrier_wait(grid_barrier);
}

cudaError_t emulate_launch(const std::function<void()> &kernel, dim3 grid, bool cooperative, cudaStream_t stream) {
  assert(grid.x > 0 && (!cooperative || grid.x <= BLOCKS));
  return enqueue(stream, [=] { run_grid(kernel, std::min(grid.x, BLOCKS), cooperative); });
}

cudaError_t cudaGetLastError() { return std::exchange(last_error, cudaSuccess); }

const char *cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorMemoryAllocation ? "out of memory" : "unknown error";
}

cudaError_t cudaGetDevice(int *device) {
  *device = current_device;
  return has_driver ? begin_call() : fail(cudaErrorInsufficientDriver);
}

cudaError_t cudaSetDevice(int device) {
  UK_CUDA_TRY(begin_call());
  current_device = device;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int) {
  *value = attribute == cudaDevAttrMultiProcessorCount ? BLOCKS : 1;
  return begin_call();
}

cudaError_t cudaMallocHost(void **block, size_t size) {
  UK_CUDA_TRY(begin_call());
  *block = std::memset(operator new(size), JUNK, size);
  resources++;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void **block, size_t size) {
  return size > memory_limit ? fail(cudaErrorMemoryAllocation) : cudaMallocHost(block, size);
}

cudaError_t cudaFree(void *block) {
  operator delete(block);
  resources--;
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void *block) { return cudaFree(block); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned) {
  UK_CUDA_TRY(begin_call());
  *stream = new EmulatedStream{current_device, {}};
  resources++;
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  assert(stream->pending.empty());
  delete stream;
  resources--;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  for (const auto &work : std::exchange(stream->pending, {})) work();
  return begin_call();
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind, cudaStream_t stream) {
  return enqueue(stream, [=] { std::memcpy(to, from, size); });
}

cudaError_t cudaMemsetAsync(void *block, int value, size_t size, cudaStream_t stream) {
  return enqueue(stream, [=] { std::memset(block, value, size); });
}

cudaError_t uk::running_sum(void *scratch, size_t &scratch_size, uint32_t *values, int count, cudaStream_t stream) {
  return enqueue_primitive(scratch, scratch_size, stream, [=] { std::partial_sum(values, values + count, values); });
}

cudaError_t uk::sort_pairs(void *scratch, size_t &scratch_size, Pairs &pairs, int count, cudaStream_t stream) {
  Pairs given = pairs;
  if (scratch) pairs = {given.spare_keys, given.keys, given.spare_values, given.values};
  return enqueue_primitive(scratch, scratch_size, stream, [=] {
    std::vector<int> places(count);
    std::iota(places.begin(), places.end(), 0);
    std::stable_sort(places.begin(), places.end(), [&](int a, int b) { return given.keys[a] < given.keys[b]; });
    for (int i = 0; i < count; i++) {
      assert(given.keys[i] < static_cast<uint32_t>(count));
      given.spare_keys[i] = given.keys[places[i]];
      given.spare_values[i] = given.values[places[i]];
    }
  });
}
