#include "cuda/transfer.cuh"

#include <pthread.h>
#include <sched.h>
#include <string.h>

namespace uk {
namespace {

/* In entries: 1 MiB, which stays in a core's cache and is large against the cost of starting a copy. */
constexpr size_t CHUNK = size_t{1} << 18U;

struct Lane {
  const Staging *staging;
  const Transfer *job;
  unsigned index, count; /* it takes every count-th chunk, starting with this one */
  pthread_t thread;
  bool threaded;
  cudaError_t result;
};

/* Copies the batch's entries from `begin` to `end` between the tasks and a buffer. */
void copy_on_host(const Transfer &job, size_t begin, size_t end, uint32_t *buffer) {
  for (uint32_t i = range_of(job.starts, job.task_count, static_cast<uint32_t>(begin)); begin < end; i++) {
    size_t count = (job.starts[i + 1] < end ? job.starts[i + 1] : end) - begin;
    if (count == 0) continue;
    const unknot_sort_task &task = job.tasks[i];
    size_t offset = begin - job.starts[i];
    if (job.field == Field::NODES)
      memcpy(task.nodes + offset, buffer, count * sizeof *buffer);
    else
      memcpy(buffer, (job.field == Field::FROM ? task.graph.from : task.graph.to) + offset, count * sizeof *buffer);
    buffer += count;
    begin += count;
  }
}

cudaError_t copy_chunks(const Lane &lane) {
  const Transfer &job = *lane.job;
  uint32_t *buffer = lane.staging->pinned + (lane.index * CHUNK);
  cudaStream_t stream = lane.staging->streams[lane.index];
  size_t total = job.starts[job.task_count];
  UK_CUDA_TRY(cudaSetDevice(lane.staging->device));
  for (size_t begin = lane.index * CHUNK; begin < total; begin += lane.count * CHUNK) {
    size_t end = total - begin < CHUNK ? total : begin + CHUNK;
    size_t size = (end - begin) * sizeof *buffer;
    if (job.field == Field::NODES) {
      UK_CUDA_TRY(cudaMemcpyAsync(buffer, job.on_device + begin, size, cudaMemcpyDeviceToHost, stream));
      UK_CUDA_TRY(cudaStreamSynchronize(stream));
      copy_on_host(job, begin, end, buffer);
    } else {
      copy_on_host(job, begin, end, buffer);
      UK_CUDA_TRY(cudaMemcpyAsync(job.on_device + begin, buffer, size, cudaMemcpyHostToDevice, stream));
      UK_CUDA_TRY(cudaStreamSynchronize(stream));
    }
  }
  return cudaSuccess;
}

void *run_lane(void *argument) {
  Lane &lane = *static_cast<Lane *>(argument);
  lane.result = copy_chunks(lane);
  return nullptr;
}

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : Staging::MAX_LANES;
}

} // namespace

cudaError_t open_staging(Staging &self, int device) {
  self.device = device;
  unsigned cores = usable_cores();
  unsigned lanes = cores < Staging::MAX_LANES ? cores : Staging::MAX_LANES;
  void *pinned = nullptr;
  UK_CUDA_TRY(cudaMallocHost(&pinned, lanes * CHUNK * sizeof *self.pinned));
  self.pinned = static_cast<uint32_t *>(pinned);
  for (; self.lane_count < lanes; self.lane_count++)
    UK_CUDA_TRY(cudaStreamCreateWithFlags(&self.streams[self.lane_count], cudaStreamNonBlocking));
  return cudaSuccess;
}

cudaError_t close_staging(Staging &self) {
  for (; self.lane_count > 0; self.lane_count--) UK_CUDA_TRY(cudaStreamDestroy(self.streams[self.lane_count - 1]));
  return self.pinned ? cudaFreeHost(self.pinned) : cudaSuccess;
}

cudaError_t transfer(const Staging &self, const Transfer &job) {
  size_t chunks = (job.starts[job.task_count] + CHUNK - 1) / CHUNK;
  unsigned count = chunks < self.lane_count ? static_cast<unsigned>(chunks) : self.lane_count;
  Lane lanes[Staging::MAX_LANES];
  for (unsigned i = 0; i < count; i++) {
    lanes[i] = {&self, &job, i, count, {}, false, cudaSuccess};
    lanes[i].threaded = i > 0 && pthread_create(&lanes[i].thread, nullptr, run_lane, &lanes[i]) == 0;
  }
  /* This thread takes the first lane, and any that could not get a thread. */
  cudaError_t result = cudaSuccess;
  for (unsigned i = 0; i < count; i++) {
    if (lanes[i].threaded)
      pthread_join(lanes[i].thread, nullptr);
    else
      run_lane(&lanes[i]);
    if (result == cudaSuccess) result = lanes[i].result;
  }
  return result;
}

} // namespace uk
