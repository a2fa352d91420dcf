/* The check command: many inputs, examined in parallel and printed in order. */
#include "base/printable.h"
#include "check/facts.h"
#include "cli/commands.h"
#include "cli/examine.h"
#include "cli/tally.h"
#include "findings/report.h"
#include "render/document.h"

enum {
  MAX_THREADS = 256,
  MAX_DEFAULT_THREADS = 16, /* each holds a model, so memory grows with them */
  /* A batch for the GPU keeps its files open, as do the threads that read ahead of it. Both stay below the usual
   * limit of 1,024 open files. */
  BATCH_MODELS = 768,
  BATCH_NODES = 4000000,
  MAX_BATCH_THREADS = 8
};

/* No function that uk_host_for_each calls may fail the job, which would unwind past running threads. */
typedef struct checker {
  uk_cli *cli;
  unknot_backend backend;
  uk_inputs inputs;
  uk_examination *examinations; /* by input */
  size_t printed;               /* how many inputs are done with */
  uk_tally tally;
  unknot_model **batch;
  size_t batch_count;
  uint64_t batch_nodes;
  unknot_status status; /* of a failure that ends the run */
} checker;

static bool is_text(const checker *self) { return uk_cli_prints(self->cli, UNKNOT_FORMAT_TEXT); }

static bool has_summary(const checker *self) {
  uint32_t count = self->inputs.list.count;
  return count > 1 || (count == 1 && self->inputs.list.at[0].was_found);
}

static void accept_findings(uk_cli *cli, const char *path, const unknot_report *report) {
  uk_baseline_entry *entry = uk_baseline_replace(&cli->baseline, path);
  UK_EACH_RECORD(uk_finding_record, finding, report->findings) {
    if (!finding->fingerprint) continue;
    UK_PUSH(cli->arena, entry->codes, uk_bytes_copy(cli->arena, uk_bytes_of(finding->code)).at);
    UK_PUSH(cli->arena, entry->fingerprints, uk_bytes_copy(cli->arena, uk_bytes_of(finding->fingerprint)).at);
  }
}

static void deliver_report(uk_job *job, void *argument) {
  checker *self = argument;
  uk_cli *cli = self->cli;
  const uk_examination *result = &self->examinations[self->printed];
  cli->arena->job = job;
  uk_tally_add(&self->tally, result->input->path, result->report);
  uk_tally_inputs(&self->tally, &result->options, true);
  if (cli->arguments.given[UK_FLAG_WRITE_BASELINE]) accept_findings(cli, result->input->path, result->report);
  if (is_text(self) && has_summary(self)) result->report->limit = NULL;
  uk_cli_print_report(cli, result->report);
}

static void print_next(checker *self) {
  uk_cli *cli = self->cli;
  uk_examination *result = &self->examinations[self->printed];
  if (result->is_skipped) {
    self->tally.skipped++;
  } else if (result->report) {
    uk_job *job = cli->arena->job;
    unknot_error error;
    self->status = uk_run(deliver_report, self, &error);
    cli->arena->job = job;
    if (self->status != UNKNOT_OK) cli->error = error;
  } else {
    char path[1024];
    uk_console_complain(&cli->console, "%s: %s", uk_printable(path, sizeof path, result->input->path),
                        result->misuse ? result->misuse : "out of memory");
    cli->exit_status = UK_EXIT_TROUBLE;
  }
  self->inputs.has_model[result->input->origin] |= !result->is_skipped;
  uk_examination_release(result);
  self->printed++;
}

static bool goes_on(checker *self, size_t index) {
  uk_console_progress(&self->cli->console, "Read", index + 1, self->inputs.list.count, "files");
  return !self->cli->console.output_failure && self->status == UNKNOT_OK;
}

static void read_input(void *context, size_t index) {
  checker *self = context;
  uk_examine_read(&self->examinations[index]);
}

static void read_and_check(void *context, size_t index) {
  checker *self = context;
  read_input(context, index);
  /* A sorter serves one thread. If none can be made, NULL is the CPU. */
  unknot_sorter *sorter = NULL;
  unknot_sorter_new(self->backend, &sorter, NULL);
  uk_examine_model(&self->examinations[index], sorter);
  unknot_sorter_free(sorter);
}

static bool print_input(void *context, size_t index) {
  print_next(context);
  return goes_on(context, index);
}

static void check_batch(checker *self, size_t end) {
  self->status = unknot_check_prepare(self->batch, self->batch_count, self->cli->sorter, &self->cli->error);
  while (self->status == UNKNOT_OK && self->printed < end) {
    uk_examine_model(&self->examinations[self->printed], self->cli->sorter);
    print_next(self);
  }
  self->batch_count = 0;
  self->batch_nodes = 0;
}

static bool add_to_batch(void *context, size_t index) {
  checker *self = context;
  unknot_model *model = self->examinations[index].model;
  if (model) {
    self->batch[self->batch_count++] = model;
    self->batch_nodes += uk_model_node_count(model);
  }
  bool is_full = index + 1 - self->printed == BATCH_MODELS || self->batch_nodes >= BATCH_NODES;
  if (is_full || index + 1 == self->inputs.list.count) check_batch(self, index + 1);
  return goes_on(self, index);
}

static void check_all(checker *self) {
  uint32_t count = self->inputs.list.count;
  uint32_t threads = (uint32_t)self->cli->arguments.numbers[UK_FLAG_JOBS];
  if (threads == 0) threads = UK_MIN(uk_host_processor_count(), MAX_DEFAULT_THREADS);
  if (self->backend == UNKNOT_BACKEND_CUDA)
    uk_host_for_each(count, UK_MIN(threads, MAX_BATCH_THREADS), read_input, add_to_batch, self);
  else
    uk_host_for_each(count, UK_MIN(threads, MAX_THREADS), read_and_check, print_input, self);
  for (size_t i = self->printed; i < count; i++) uk_examination_release(&self->examinations[i]);
  uk_cli_require(self->cli, self->status);
}

/* Standard output is kept for the reports, unless those are prose too. */
static void conclude(checker *self, const char *words) {
  uk_console_write(&self->cli->console, is_text(self) ? UK_STDOUT : UK_STDERR, words);
}

/* Runs that write one baseline take turns. The lock is held only while the file is merged and written. */
static uint64_t write_baseline_in_turn(uk_cli *cli) {
  enum { PAUSE_MS = 20, PATIENCE_MS = 10000 };
  uint64_t count = 0;
  for (double end = uk_host_now_ms() + (double)PATIENCE_MS; uk_host_now_ms() < end; uk_host_sleep_ms(PAUSE_MS)) {
    uk_host_hold_interrupts(true);
    bool is_written = uk_baseline_write(&cli->baseline, &count);
    uk_host_hold_interrupts(false);
    if (is_written) return count;
  }
  uk_fail(cli->arena->job, UNKNOT_IO_ERROR,
          "the baseline was not written, since %s is in the way. If no other unknot is writing it, delete that file",
          uk_path_show(cli->arena, uk_baseline_lock_path(&cli->baseline)));
}

static void write_baseline(checker *self) {
  uk_cli *cli = self->cli;
  const char *path = uk_path_show(cli->arena, cli->baseline.json.path);
  if (cli->exit_status == UK_EXIT_TROUBLE)
    uk_fail(cli->arena->job, UNKNOT_UNREADABLE, "%s was not written, since not every input could be checked", path);
  const char *count = uk_counted(cli->arena, write_baseline_in_turn(cli), "finding");
  conclude(self, uk_format(cli->arena, "Wrote %s, which accepts %s.\n", path, count));
  cli->exit_status = 0;
}

static void finish(checker *self) {
  uk_cli *cli = self->cli;
  uk_require_models(cli, &self->inputs);
  uk_tally_warn_of_inputs(&self->tally, cli);
  if (has_summary(self)) {
    uk_cli_separate(cli, false);
    if (is_text(self)) conclude(self, uk_tally_limits(&self->tally));
    conclude(self, uk_tally_summary(&self->tally, &self->inputs));
  }
  if (cli->arguments.given[UK_FLAG_WRITE_BASELINE]) write_baseline(self);
}

void uk_run_check(uk_cli *cli) {
  checker self = {.cli = cli, .backend = cli->arguments.numbers[UK_FLAG_BACKEND]};
  uk_tally_init(&self.tally, cli->arena);
  if (self.backend == UNKNOT_BACKEND_CUDA) {
    uk_cli_start_sorter(cli);
    self.batch = UK_NEW(cli->arena, unknot_model *, BATCH_MODELS);
  }
  uk_read_settings(cli);
  self.inputs = uk_gather_inputs(cli);
  unknot_format format = uk_cli_format(cli, UK_STDOUT);
  bool annotates = format == UNKNOT_FORMAT_SARIF || format == UNKNOT_FORMAT_GITHUB;
  self.examinations = UK_NEW(cli->arena, uk_examination, self.inputs.list.count);
  for (uint32_t i = 0; i < self.inputs.list.count; i++) {
    const uk_input *input = &self.inputs.list.at[i];
    self.examinations[i] =
        (uk_examination){.input = input, .options = uk_options_for(cli, input->path), .names_file = annotates};
    uk_tally_inputs(&self.tally, &self.examinations[i].options, false);
  }

  if (self.inputs.list.count == 1) self.examinations->watcher = uk_cli_watcher(cli); /* one takes no other thread */

  uk_console_write(&cli->console, UK_STDOUT, uk_document_opening(cli->arena, format));
  check_all(&self);
  uk_console_write(&cli->console, UK_STDOUT, uk_document_closing(format));
  /* Cut short by a reader that went away, the run must not pass for a clean one. */
  if (self.printed < self.inputs.list.count)
    cli->exit_status = UK_EXIT_TROUBLE;
  else
    finish(&self);
}
