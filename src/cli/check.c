/* The check command: many inputs, examined in parallel and printed in order. */
#include "base/printable.h"
#include "check/facts.h"
#include "cli/commands.h"
#include "cli/examine.h"
#include "files/kinds.h"
#include "files/path.h"
#include "findings/report.h"
#include "render/sarif.h"

enum {
  MAX_THREADS = 256,
  MAX_DEFAULT_THREADS = 16, /* each holds a model, so memory grows with them */
  /* A batch for the GPU keeps its files open, as do the threads that read ahead of it. Both stay below the usual
   * limit of 1,024 open files. */
  BATCH_MODELS = 768,
  BATCH_NODES = 4000000,
  MAX_BATCH_THREADS = 8
};

typedef struct tally {
  uint32_t models, with_warnings, skipped;
  uint32_t by_verdict[UNKNOT_VERDICT_UNREADABLE + 1];
} tally;

/* No function that uk_host_for_each calls may fail the job, which would unwind past running threads. */
typedef struct checker {
  uk_cli *cli;
  unknot_check_options options;
  unknot_backend backend;
  uk_style style;
  uk_inputs inputs;
  uk_examination *examinations; /* by input */
  bool *has_model;              /* by given path */
  size_t printed;               /* how many inputs are done with */
  bool has_output, follows_one_line;
  tally tally;
  unknot_model **batch;
  size_t batch_count;
  uint64_t batch_nodes;
  unknot_status batch_status;
} checker;

static bool is_text(const checker *self) { return self->cli->arguments.numbers[UK_FLAG_FORMAT] == UNKNOT_FORMAT_TEXT; }

static bool has_summary(const checker *self) {
  uint32_t count = self->inputs.list.count;
  return count > 1 || (count == 1 && self->inputs.list.at[0].was_found);
}

static void print_text(checker *self, const char *text) {
  uk_console *console = &self->cli->console;
  if (!*text) return;
  /* Blank lines set off the reports that have something to say from the list of clean models. */
  bool is_one_line = strcspn(text, "\n") + 1 >= strlen(text);
  if (self->has_output && is_text(self) && !(is_one_line && self->follows_one_line))
    uk_console_write(console, UK_STDOUT, "\n");
  self->follows_one_line = is_one_line;
  if (self->style.format == UNKNOT_FORMAT_SARIF) {
    uk_console_write(console, UK_STDOUT, self->has_output ? ",\n" : "");
    uk_console_write(console, UK_STDOUT, text);
  } else {
    uk_cli_write_report(self->cli, UK_STDOUT, text);
  }
  self->has_output = true;
}

static void print_next(checker *self) {
  uk_cli *cli = self->cli;
  const uk_input *input = &self->inputs.list.at[self->printed];
  uk_examination *result = &self->examinations[self->printed++];
  if (result->is_skipped) {
    self->tally.skipped++;
    return;
  }
  char path[1024];
  if (result->misuse)
    uk_console_complain(&cli->console, "%s: %s", uk_printable(path, sizeof path, input->path), result->misuse);
  else if (result->text)
    print_text(self, result->text);
  else
    uk_console_complain(&cli->console, "%s: out of memory", uk_printable(path, sizeof path, input->path));
  uk_examination_release(result);
  self->has_model[input->origin] = true;
  self->tally.models++;
  self->tally.by_verdict[result->verdict]++;
  self->tally.with_warnings += result->verdict == UNKNOT_VERDICT_OK && result->has_warnings;
  cli->exit_status = UK_MAX(cli->exit_status, result->exit_status);
}

static bool goes_on(checker *self, size_t index) {
  uk_console_progress(&self->cli->console, "Read", index + 1, self->inputs.list.count, "files");
  return !self->cli->console.output_failure && self->batch_status == UNKNOT_OK;
}

static void read_input(void *context, size_t index) {
  checker *self = context;
  uk_examine_read(&self->examinations[index], &self->inputs.list.at[index], self->style);
}

static void read_and_check(void *context, size_t index) {
  checker *self = context;
  read_input(context, index);
  /* A sorter serves one thread. If none can be made, NULL is the CPU. */
  unknot_check_options options = self->options;
  unknot_sorter_new(self->backend, &options.sorter, NULL);
  uk_examine_model(&self->examinations[index], &options, self->style);
  unknot_sorter_free(options.sorter);
}

static bool print_input(void *context, size_t index) {
  print_next(context);
  return goes_on(context, index);
}

static void check_batch(checker *self, size_t end) {
  self->batch_status = unknot_check_prepare(self->batch, self->batch_count, self->options.sorter, &self->cli->error);
  while (self->batch_status == UNKNOT_OK && self->printed < end) {
    uk_examine_model(&self->examinations[self->printed], &self->options, self->style);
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
  uk_cli_require(self->cli, self->batch_status);
}

static const char *summarize(uk_arena *arena, const tally *counts) {
  static const char *const verdicts[] = {"ok", "unsorted", "invalid", "unreadable"};
  uk_text text = {.arena = arena};
  uk_print(&text, "Checked %s", uk_counted(arena, counts->models, "model"));
  const char *separator = ": ";
  for (size_t verdict = 0; verdict < UK_COUNT(verdicts); verdict++) {
    if (counts->by_verdict[verdict] == 0) continue;
    uk_print(&text, "%s%s %s", separator, uk_number(arena, counts->by_verdict[verdict]), verdicts[verdict]);
    if (verdict == UNKNOT_VERDICT_OK && counts->with_warnings > 0)
      uk_print(&text, " (%s with warnings)", uk_number(arena, counts->with_warnings));
    separator = ", ";
  }
  if (counts->skipped > 0) uk_print(&text, "; skipped %s", uk_counted(arena, counts->skipped, "companion file"));
  uk_put(&text, ".\n");
  return uk_text_string(&text);
}

static void finish(checker *self) {
  uk_cli *cli = self->cli;
  for (uint32_t i = 0; i < self->inputs.given.count; i++) {
    if (self->has_model[i]) continue;
    uk_console_complain(&cli->console, "found no model in %s; a search takes %s",
                        uk_path_show(cli->arena, self->inputs.given.at[i]), uk_describe_model_files(cli->arena));
    cli->exit_status = UK_EXIT_TROUBLE;
  }
  if (!has_summary(self)) return;
  const char *summary = summarize(cli->arena, &self->tally);
  if (is_text(self)) {
    const char *limit = self->tally.by_verdict[UNKNOT_VERDICT_OK] > 0 ? UK_LIMIT_OF_OK "\n" : "";
    summary = uk_format(cli->arena, "%s%s%s", self->has_output ? "\n" : "", limit, summary);
  }
  uk_console_write(&cli->console, is_text(self) ? UK_STDOUT : UK_STDERR, summary);
}

void uk_run_check(uk_cli *cli) {
  const uk_arguments *arguments = &cli->arguments;
  checker self = {.cli = cli, .backend = arguments->numbers[UK_FLAG_BACKEND]};
  if (self.backend == UNKNOT_BACKEND_CUDA) {
    uk_cli_start_sorter(cli);
    self.batch = UK_NEW(cli->arena, unknot_model *, BATCH_MODELS);
  }
  self.options = uk_cli_check_options(cli);
  self.inputs = uk_gather_inputs(cli);
  self.style = (uk_style){uk_cli_format(cli, UK_STDOUT), is_text(&self) && has_summary(&self)};
  self.examinations = UK_NEW(cli->arena, uk_examination, self.inputs.list.count);
  self.has_model = UK_NEW(cli->arena, bool, self.inputs.given.count);

  bool is_sarif = self.style.format == UNKNOT_FORMAT_SARIF;
  if (is_sarif) uk_console_write(&cli->console, UK_STDOUT, uk_sarif_opening(cli->arena));
  check_all(&self);
  if (is_sarif) uk_console_write(&cli->console, UK_STDOUT, UK_SARIF_CLOSING);
  /* Cut short by a reader that went away, the run must not pass for a clean one. */
  if (self.printed < self.inputs.list.count)
    cli->exit_status = UK_EXIT_TROUBLE;
  else
    finish(&self);
}
