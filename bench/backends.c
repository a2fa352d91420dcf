/* Compares the CUDA backend with the CPU's, in results and in speed. It needs nothing but the library.
 *
 *   backends            compares the results on random graphs and on the workloads, and prints the tables
 *   backends --check    compares the results on random graphs only, which suits compute-sanitizer
 *   backends --cpu      prints the CPU's times, and needs no device
 *
 * Exit status: 0 if the results agree, 1 if not or if a call failed, 2 for bad usage, 77 without a device. */
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <unknot.h>

enum { SKIPPED = 77, RUNS = 2, MAX_THREADS = 256, RANDOM_BATCHES = 40 };

static const char *const order_names[] = {"stable", "levels"};

static void require(bool condition, const char *what) {
  if (condition) return;
  fprintf(stderr, "failed: %s\n", what);
  exit(1);
}

static void *allocate(size_t count, size_t size) {
  void *block = calloc(count + 1, size);
  require(block != NULL, "out of memory");
  return block;
}

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (1e-9 * (double)now.tv_nsec);
}

/* ---- Graphs ---- */

static uint32_t random_below(uint32_t bound) {
  static uint64_t state = 1;
  state = (state * 6364136223846793005U) + 1442695040888963407U;
  return (uint32_t)(((state >> 32U) * bound) >> 32U);
}

/* Nodes in levels of equal width, with edges from one level to the next, and then shuffled. */
typedef struct shape {
  uint32_t nodes;
  uint32_t levels;
  uint32_t edges;       /* the first go one to each node past the first level, which fixes its level */
  uint32_t stray_edges; /* between any two nodes, so they may close cycles */
  bool hubs;            /* one source feeds a whole level, and one sink reads a whole level */
} shape;

typedef struct batch {
  size_t count;
  unknot_sort_task *tasks;
} batch;

typedef struct workload {
  const char *name;
  size_t graphs;
  shape shape;
} workload;

static const workload workloads[] = {
    {"10M nodes, 40M edges, 100 levels", 1, {10000000, 100, 40000000, 0, false}},
    {"4,096 x 3,000 nodes, 1,000 levels", 4096, {3000, 1000, 6000, 0, false}},
    {"chain of 200,000 nodes", 1, {200000, 200000, 199999, 0, false}},
    {"one model: 3,000 nodes, 1,000 levels", 1, {3000, 1000, 6000, 0, false}},
    {"1M nodes, 4M edges, 100 levels", 1, {1000000, 100, 4000000, 0, false}},
    {"fan-out and fan-in of 1M", 1, {3000000, 3, 2000000, 0, true}},
};
enum { WORKLOADS = sizeof workloads / sizeof *workloads };

static void make_edge(shape form, uint32_t index, uint32_t *from, uint32_t *to) {
  uint32_t width = form.nodes / form.levels;
  if (index >= form.edges || width == 0) {
    *from = random_below(form.nodes);
    *to = random_below(form.nodes);
    return;
  }
  *to = width + (index < form.nodes - width ? index : random_below(form.nodes - width));
  *from = (((*to / width) - 1) * width) + random_below(width);
  if (form.hubs && *to < 2 * width) *from = 0;
  if (form.hubs && *to >= 2 * width) *to = form.nodes - 1;
}

static unknot_sort_task make_task(shape form) {
  uint32_t count = form.edges + form.stray_edges;
  uint32_t *from = allocate(count, sizeof *from);
  uint32_t *to = allocate(count, sizeof *to);
  uint32_t *names = allocate(form.nodes, sizeof *names);
  for (uint32_t i = 0; i < form.nodes; i++) {
    uint32_t other = random_below(i + 1);
    names[i] = names[other];
    names[other] = i;
  }
  for (uint32_t i = 0; i < count; i++) {
    uint32_t producer = 0;
    uint32_t consumer = 0;
    make_edge(form, i, &producer, &consumer);
    uint32_t other = random_below(i + 1);
    from[i] = from[other];
    to[i] = to[other];
    from[other] = names[producer];
    to[other] = names[consumer];
  }
  return (unknot_sort_task){.graph = {form.nodes, count, from, to}, .nodes = names};
}

static batch make_workload(const workload *work) {
  batch made = {work->graphs, allocate(work->graphs, sizeof *made.tasks)};
  for (size_t i = 0; i < made.count; i++) made.tasks[i] = make_task(work->shape);
  return made;
}

/* Empty, without edges, with many repeated edges, narrow, wide, or with hubs. */
static shape random_shape(uint32_t max_nodes, bool may_be_cyclic) {
  shape form = {.nodes = random_below(8) ? random_below(max_nodes) : 0, .levels = 1};
  if (form.nodes == 0) return form;
  form.levels = 1 + random_below(random_below(2) && form.nodes > 5 ? 5 : form.nodes < 300 ? form.nodes : 300);
  form.edges = form.levels == 1 ? 0 : random_below(5 * form.nodes);
  form.stray_edges = may_be_cyclic && random_below(2) ? 1 + random_below(20) : 0;
  form.hubs = random_below(6) == 0;
  return form;
}

static batch make_random_batch(unsigned index) {
  static const workload hubs = {"", 2, {300000, 3, 200000, 0, true}};
  if (index == 0) return make_workload(&hubs);
  static const workload several_batches = {"", 70000, {6, 3, 8, 1, false}};
  if (index == 1) return make_workload(&several_batches);
  size_t count = index % 2 ? 1 : 1 + random_below(60);
  batch made = {count, allocate(count, sizeof *made.tasks)};
  for (size_t i = 0; i < count; i++) made.tasks[i] = make_task(random_shape(index % 5 < 2 ? 4000 : 40, index % 3 > 0));
  return made;
}

static void free_batch(batch graphs) {
  for (size_t i = 0; i < graphs.count; i++) {
    free((void *)graphs.tasks[i].graph.from);
    free((void *)graphs.tasks[i].graph.to);
    free(graphs.tasks[i].nodes);
  }
  free(graphs.tasks);
}

/* ---- Results ---- */

static unknot_sorter *new_sorter(unknot_backend backend) {
  unknot_sorter *sorter = NULL;
  unknot_error error;
  unknot_status status = unknot_sorter_new(backend, &sorter, &error);
  if (status == UNKNOT_NO_DEVICE) {
    printf("skipped: %s\n", error.message);
    exit(SKIPPED);
  }
  require(status == UNKNOT_OK, error.message);
  return sorter;
}

static void sort(unknot_sorter *sorter, unknot_order order, batch graphs) {
  unknot_error error;
  require(unknot_sorter_sort(sorter, order, graphs.tasks, graphs.count, &error) == UNKNOT_OK, error.message);
}

/* Returns how many of the graphs are cyclic. */
static size_t compare_results(unknot_sorter *cuda, unknot_order order, batch graphs) {
  batch expected = {graphs.count, allocate(graphs.count, sizeof *expected.tasks)};
  for (size_t i = 0; i < graphs.count; i++) {
    unknot_sort_task *task = &graphs.tasks[i];
    expected.tasks[i].graph = task->graph;
    expected.tasks[i].nodes = allocate(task->graph.node_count, sizeof *task->nodes);
    memset(task->nodes, 0xff, task->graph.node_count * sizeof *task->nodes);
  }
  sort(NULL, order, expected);
  sort(cuda, order, graphs);
  size_t cyclic = 0;
  for (size_t i = 0; i < graphs.count; i++) {
    const unknot_sort_task *a = &graphs.tasks[i];
    const unknot_sort_task *b = &expected.tasks[i];
    if (a->cyclic != b->cyclic || a->count != b->count ||
        memcmp(a->nodes, b->nodes, a->count * sizeof *a->nodes) != 0) {
      fprintf(stderr, "the backends differ: order %s, graph %zu of %zu, with %u nodes and %u edges\n",
              order_names[order], i, graphs.count, a->graph.node_count, a->graph.edge_count);
      exit(1);
    }
    cyclic += b->cyclic;
    free(b->nodes);
  }
  free(expected.tasks);
  return cyclic;
}

static void compare_on_random_graphs(unknot_sorter *cuda) {
  size_t total = 0;
  size_t cyclic = 0;
  for (unsigned i = 0; i < RANDOM_BATCHES; i++) {
    batch graphs = make_random_batch(i);
    compare_results(cuda, UNKNOT_ORDER_STABLE, graphs);
    cyclic += compare_results(cuda, UNKNOT_ORDER_LEVELS, graphs);
    total += graphs.count;
    free_batch(graphs);
  }
  printf("The backends agree in both orders on %zu random graphs, of which %zu are cyclic.\n", total, cyclic);
}

/* ---- Times ---- */

typedef struct job {
  unknot_sorter *sorter;
  unknot_order order;
  batch graphs;
} job;

static void *run_job(void *argument) {
  const job *self = argument;
  sort(self->sorter, self->order, self->graphs);
  return NULL;
}

/* Shares the graphs among `count` sorters, each on a thread. Returns the best time in ms, after a warm-up. */
static double time_warm(unknot_backend backend, unknot_order order, batch graphs, size_t count) {
  job jobs[MAX_THREADS];
  pthread_t threads[MAX_THREADS];
  for (size_t i = 0; i < count; i++) {
    size_t first = graphs.count * i / count;
    jobs[i] = (job){new_sorter(backend), order, {(graphs.count * (i + 1) / count) - first, graphs.tasks + first}};
  }
  double best = 0;
  for (int run = 0; run <= RUNS; run++) {
    double start = seconds();
    for (size_t i = 1; i < count; i++) require(pthread_create(&threads[i], NULL, run_job, &jobs[i]) == 0, "a thread");
    run_job(&jobs[0]);
    for (size_t i = 1; i < count; i++) pthread_join(threads[i], NULL);
    double time = seconds() - start;
    if (run <= 1 || time < best) best = time;
  }
  for (size_t i = 0; i < count; i++) unknot_sorter_free(jobs[i].sorter);
  return 1e3 * best;
}

/* The library starts a thread for each core that it may run on, so this leaves it one. */
static double time_on_one_core(unknot_order order, batch graphs) {
#ifdef __linux__
  cpu_set_t all, one;
  CPU_ZERO(&one);
  CPU_SET((size_t)sched_getcpu(), &one);
  require(sched_getaffinity(0, sizeof all, &all) == 0 && sched_setaffinity(0, sizeof one, &one) == 0, "pinning");
  double time = time_warm(UNKNOT_BACKEND_CPU, order, graphs, 1);
  require(sched_setaffinity(0, sizeof all, &all) == 0, "unpinning");
  return time;
#else
  (void)order, (void)graphs;
  require(false, "timing one core needs Linux");
  return 0;
#endif
}

/* The best time in ms of a new process that makes a sorter, sorts once and ends. `used` gets the backend that ran.
 * CUDA does not survive a fork, so this process must not have started it. */
static double time_cold(unknot_backend backend, unknot_order order, batch graphs, unknot_backend *used) {
  enum { EXIT_BASE = 10 };
  double best = 0;
  for (int run = 0; run < RUNS; run++) {
    fflush(stdout);
    double start = seconds();
    pid_t child = fork();
    if (child == 0) {
      unknot_sorter *sorter = new_sorter(backend);
      sort(sorter, order, graphs);
      int code = EXIT_BASE + (int)unknot_sorter_backend(sorter);
      unknot_sorter_free(sorter);
      exit(code);
    }
    int status = 0;
    require(child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status), "a child process");
    if (WEXITSTATUS(status) == SKIPPED || WEXITSTATUS(status) < EXIT_BASE) exit(WEXITSTATUS(status));
    if (used) *used = (unknot_backend)(WEXITSTATUS(status) - EXIT_BASE);
    double time = seconds() - start;
    if (run == 0 || time < best) best = time;
  }
  return 1e3 * best;
}

static void print_cold_table(void) {
  double start_up = time_cold(UNKNOT_BACKEND_CUDA, UNKNOT_ORDER_LEVELS, (batch){0}, NULL);
  printf("Starting and ending a process with CUDA takes %.0f ms.\n\n", start_up);
  printf("One sort in a new process, start-up included, in ms:\n\n");
  printf("| Workload | Order | cpu | cuda | auto | auto took | auto / best |\n|---|---|--:|--:|--:|---|--:|\n");
  for (size_t i = 0; i < WORKLOADS; i++) {
    batch graphs = make_workload(&workloads[i]);
    for (unknot_order order = UNKNOT_ORDER_STABLE; order <= UNKNOT_ORDER_LEVELS; order++) {
      unknot_backend used = UNKNOT_BACKEND_CPU;
      double cpu = time_cold(UNKNOT_BACKEND_CPU, order, graphs, NULL);
      double cuda = time_cold(UNKNOT_BACKEND_CUDA, order, graphs, NULL);
      double chosen = time_cold(UNKNOT_BACKEND_AUTO, order, graphs, &used);
      printf("| %s | %s | %.1f | %.1f | %.1f | %s | %.2f |\n", workloads[i].name, order_names[order], cpu, cuda, chosen,
             used == UNKNOT_BACKEND_CUDA ? "cuda" : "cpu", chosen / (cpu < cuda ? cpu : cuda));
    }
    free_batch(graphs);
  }
  printf("\n");
}

/* `cuda` is NULL to time the CPU alone. */
static void print_warm_table(unknot_sorter *cuda) {
  long online = sysconf(_SC_NPROCESSORS_ONLN);
  size_t cores = online < 1 ? 1 : online > MAX_THREADS ? MAX_THREADS : (size_t)online;
  printf("One sort on a sorter in use, transfers included, in ms:\n\n");
  printf("| Workload | Order | 1 core | %zu cores |%s\n", cores, cuda ? " cuda | 1 core / cuda |" : "");
  printf("|---|---|--:|--:|%s\n", cuda ? "--:|--:|" : "");
  for (size_t i = 0; i < WORKLOADS; i++) {
    batch graphs = make_workload(&workloads[i]);
    for (unknot_order order = UNKNOT_ORDER_STABLE; order <= UNKNOT_ORDER_LEVELS; order++) {
      double cpu = time_on_one_core(order, graphs);
      printf("| %s | %s | %.2f |", workloads[i].name, order_names[order], cpu);
      printf(" %.2f |", time_warm(UNKNOT_BACKEND_CPU, order, graphs, graphs.count > 1 ? cores : 1));
      if (cuda) {
        compare_results(cuda, order, graphs);
        double gpu = time_warm(UNKNOT_BACKEND_CUDA, order, graphs, 1);
        printf(" %.2f | %.2f |", gpu, cpu / gpu);
      }
      printf("\n");
      fflush(stdout);
    }
    free_batch(graphs);
  }
  printf("\n");
}

int main(int argc, char **argv) {
  if (argc == 2 && strcmp(argv[1], "--cpu") == 0) {
    print_warm_table(NULL);
  } else if (argc == 1 || (argc == 2 && strcmp(argv[1], "--check") == 0)) {
    if (argc == 1) print_cold_table();
    unknot_sorter *cuda = new_sorter(UNKNOT_BACKEND_CUDA);
    if (argc == 1) print_warm_table(cuda);
    compare_on_random_graphs(cuda);
    unknot_sorter_free(cuda);
  } else {
    fprintf(stderr, "usage: %s [--check | --cpu]\n", argv[0]);
    return 2;
  }
  return 0;
}
