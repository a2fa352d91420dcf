#include "commands.h"

#include "faults.h"

#include <glob.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static bool read_range(void *context, uint64_t offset, void *buffer, size_t length) {
  const input *self = context;
  assert_true(offset <= self->size && length <= self->size - offset);
  if (fault_strikes(FAULT_READ)) return false;
  memcpy(buffer, self->bytes + offset, length);
  return true;
}

static bool goes_on(void *context, uint64_t done, uint64_t total) {
  (void)context;
  assert_true(done <= total);
  return !fault_strikes(FAULT_CANCEL);
}

static unknot_source source_of(const input *self) {
  return (unknot_source){.struct_size = sizeof(unknot_source),
                         .name = self->name,
                         .length = self->size,
                         .bytes = self->is_in_memory ? self->bytes : NULL,
                         .context = (void *)self,
                         .read = read_range,
                         .progress = goes_on};
}

enum { WHOLE, SUBJECT };

typedef struct run {
  const input *subject;
  unknot_source sources[2];
  unknot_model *models[2];
  int open_stages;
  unknot_report *report;
  unknot_error error;
  outcome result;
} run;

static const unknot_source *open_stage(void *context, size_t index) {
  run *self = context;
  self->open_stages++;
  return &self->sources[index];
}

static void close_stage(void *context, size_t index) {
  (void)index;
  ((run *)context)->open_stages--;
}

static unknot_status check(run *self, unknot_target target) {
  unknot_check_options options = {.struct_size = sizeof options, .target = target};
  unknot_status status = unknot_check_prepare(&self->models[SUBJECT], 1, NULL, &self->error);
  return status ? status : unknot_check(self->models[SUBJECT], &options, &self->report, &self->error);
}

static unknot_status blame(run *self) {
  unknot_stage stages[] = {{.name = "whole"}, {.name = "subject"}};
  unknot_blame_options options = {sizeof options, stages, 2, .context = self, .open = open_stage, .close = close_stage};
  unknot_status status = unknot_blame(&options, &self->report, &self->error);
  assert_int_equal(self->open_stages, 0);
  return status;
}

static unknot_status call(run *self, command which) {
  unknot_model *model = self->models[SUBJECT];
  unknot_report **report = &self->report;
  unknot_error *error = &self->error;
  unknot_sort_options sort = {.struct_size = sizeof sort, .rewrite = which == COMMAND_SORT};
  unknot_extract_options node = {sizeof node, .nodes = (const char *[]){"#0"}, .node_count = 1};
  unknot_extract_options finding = {sizeof finding, .finding = 1, .anonymize = true};
  unknot_convert_options convert = {sizeof convert, .opset = 11};
  unknot_info_options info = {sizeof info, .values = true};
  const char *message = "This is an invalid model. Error: the graph is not acyclic.";
  switch (which) {
  case COMMAND_CHECK: return check(self, UNKNOT_TARGET_NONE);
  case COMMAND_CHECK_TENSORFLOW: return check(self, UNKNOT_TARGET_TENSORFLOW);
  case COMMAND_CHECK_TENSORRT: return check(self, UNKNOT_TARGET_TENSORRT);
  case COMMAND_SORT: return unknot_sort(model, &sort, report, error);
  case COMMAND_SORT_EDGES: return unknot_sort_edge_list(&self->sources[SUBJECT], &sort, report, error);
  case COMMAND_FIX: return unknot_fix(model, NULL, report, error);
  case COMMAND_CONVERT: return unknot_convert(model, &convert, report, error);
  case COMMAND_DIFF: return unknot_diff(self->models[WHOLE], model, report, error);
  case COMMAND_BLAME: return blame(self);
  case COMMAND_EXTRACT_NODE: return unknot_extract(model, &node, report, error);
  case COMMAND_EXTRACT_FINDING: return unknot_extract(model, &finding, report, error);
  case COMMAND_EXPLAIN_MODEL: return unknot_explain_model(message, strlen(message), model, NULL, report, error);
  case COMMAND_INFO: return unknot_info(model, &info, report, error);
  default: return unknot_explain((const char *)self->subject->bytes, self->subject->size, report, error);
  }
}

/* Whether a fault struck the call that gave `status` and `handle`. Every failure has to be a clean one. */
static bool was_struck(run *self, unknot_status status, const void *handle) {
  assert_int_equal(handle != NULL, status == UNKNOT_OK);
  if (status == UNKNOT_OK) return false;
  assert_int_equal(self->error.status, status);
  assert_true(self->error.message[0]);
  if (status == UNKNOT_INVALID_ARGUMENT || status == UNKNOT_UNREADABLE) return false;
  assert_int_equal(self->result.failure, UNKNOT_OK);
  self->result.failure = status;
  return true;
}

static void read_model(run *self, int index) {
  unknot_status status = UNKNOT_OK;
  do status = unknot_model_read(&self->sources[index], &self->models[index], &self->error);
  while (was_struck(self, status, self->models[index]));
  assert_int_equal(status, UNKNOT_OK);
}

static void digest(run *self, const void *bytes, size_t length) {
  for (size_t i = 0; i < length; i++)
    self->result.digest = (self->result.digest ^ ((const uint8_t *)bytes)[i]) * 1099511628211U;
}

static void digest_report(run *self, unknot_format format) {
  char *text = NULL;
  unknot_status status = UNKNOT_OK;
  do status = unknot_report_render(self->report, format, &text, &self->error);
  while (was_struck(self, status, text));
  assert_int_equal(status, UNKNOT_OK);
  digest(self, text, strlen(text));
  unknot_text_free(text);

  size_t count = 0;
  const unknot_piece *pieces = unknot_report_pieces(self->report, &count);
  for (size_t i = 0; pieces && i < count; i++) {
    digest(self, &pieces[i].length, sizeof pieces[i].length);
    if (pieces[i].bytes)
      digest(self, pieces[i].bytes, pieces[i].length);
    else
      digest(self, &pieces[i].offset, sizeof pieces[i].offset);
  }
}

outcome run_command(command which, const input *subject, const input *whole, unknot_format format) {
  run self = {.subject = subject, .sources = {source_of(whole), source_of(subject)}};
  long live_before = live_allocations();
  if (which != COMMAND_SORT_EDGES && which != COMMAND_BLAME && which != COMMAND_EXPLAIN) read_model(&self, SUBJECT);
  if (which == COMMAND_DIFF) read_model(&self, WHOLE);
  do self.result.status = call(&self, which);
  while (was_struck(&self, self.result.status, self.report));
  unknot_model_free(self.models[WHOLE]);
  unknot_model_free(self.models[SUBJECT]);
  if (self.report) {
    self.result.verdict = unknot_report_verdict(self.report);
    digest_report(&self, format);
  }
  unknot_report_free(self.report);
  if (live_allocations() != live_before) fail_msg("command %d leaks on %s", which, subject->name);
  return self.result;
}

unsigned for_each_fixture(size_t largest, void (*visit)(const input *fixture)) {
  glob_t found;
  unsigned count = 0;
  uint8_t *bytes = malloc(largest + 1);
  assert_int_equal(glob(UK_SOURCE_DIR "/tests/fixtures/*/*.*", 0, NULL, &found), 0);
  assert_int_equal(glob(UK_SOURCE_DIR "/tests/fixtures/*/*/saved_model.pb", GLOB_APPEND, NULL, &found), 0);
  assert_int_equal(glob(UK_SOURCE_DIR "/tests/fuzz/seeds/*", GLOB_APPEND, NULL, &found), 0);
  for (size_t i = 0; i < found.gl_pathc; i++) {
    FILE *file = fopen(found.gl_pathv[i], "rb");
    assert_non_null(file);
    input fixture = {found.gl_pathv[i] + strlen(UK_SOURCE_DIR "/"), bytes, fread(bytes, 1, largest + 1, file), false};
    assert_int_equal(fclose(file), 0);
    if (fixture.size > largest || strstr(fixture.name, ".json")) continue;
    visit(&fixture);
    count++;
  }
  globfree(&found);
  free(bytes);
  return count;
}
