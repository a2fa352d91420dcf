/* Each allocation and each read of the command line fails in turn. It has to exit 2 with a reason, and leave behind no
 * memory, no open file and nothing on the disk. */
#include "cli/host.h"
#include "faults.h"

#include <errno.h>
#include <ftw.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

#define FIXTURE(name) (UK_SOURCE_DIR "/tests/fixtures/" name)

static char printed[1 << 16];
static size_t printed_length;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names */
int __real_uk_host_read(int file, int64_t offset, void *buffer, size_t length, size_t *count);
int __wrap_uk_host_read(int file, int64_t offset, void *buffer, size_t length, size_t *count);
int __real_uk_host_write(int file, const void *bytes, size_t length);
int __wrap_uk_host_write(int file, const void *bytes, size_t length);
int __wrap_uk_host_sync(int file);

int __wrap_uk_host_read(int file, int64_t offset, void *buffer, size_t length, size_t *count) {
  return fault_strikes(FAULT_READ) ? EIO : __real_uk_host_read(file, offset, buffer, length, count);
}

int __wrap_uk_host_write(int file, const void *bytes, size_t length) {
  if (file > UK_STDERR) return __real_uk_host_write(file, bytes, length);
  assert_true(length < sizeof printed - printed_length);
  memcpy(printed + printed_length, bytes, length);
  printed[printed_length += length] = '\0';
  return 0;
}

/* Waiting for the disk would be most of the test's time. */
int __wrap_uk_host_sync(int file) { return file < 0 ? EBADF : 0; }
/* NOLINTEND(bugprone-reserved-identifier) */

static unsigned entries_removed;

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *place) {
  (void)info, (void)kind;
  entries_removed += place->level > 0;
  return place->level > 0 ? remove(path) : 0;
}

static unsigned empty_the_folder(void) {
  entries_removed = 0;
  assert_int_equal(nftw(".", remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
  return entries_removed;
}

static int lowest_free_descriptor(void) {
  int descriptor = dup(UK_STDERR);
  close(descriptor);
  return descriptor;
}

static int run(char **arguments) {
  int count = 0, descriptor = lowest_free_descriptor();
  long live = live_allocations();
  while (arguments[count]) count++;
  printed[printed_length = 0] = '\0';
  int status = uk_cli_main(count, arguments);
  assert_int_equal(live_allocations(), live);
  assert_int_equal(lowest_free_descriptor(), descriptor);
  return status;
}

static void fail_each(char **arguments, fault_kind kind, const char *reason) {
  int usual_status = run(arguments);
  unsigned usual_entries = empty_the_folder();
  if (usual_status == 2) fail_msg("%s", printed);
  static char usual_output[sizeof printed];
  memcpy(usual_output, printed, sizeof printed);
  for (unsigned successes = 0;; successes++) {
    fault_arm(kind, successes);
    int status = run(arguments);
    unsigned entries = empty_the_folder();
    if (!fault_disarm()) break;
    /* The report is rendered once the model is safely written. */
    bool is_whole_or_absent = entries == 0 || entries == usual_entries;
    bool did_without =
        status == usual_status && (kind == FAULT_ALLOCATION ? strcmp(printed, usual_output) == 0
                                                            : strstr(printed, "their index could not be read") != NULL);
    if (!(did_without || (status == 2 && strstr(printed, reason))) || !is_whole_or_absent)
      fail_msg("%s, event %u: exit status %d, %u files left\n%s", arguments[1], successes, status, entries, printed);
  }
}

#define SWEEP(...) sweep((char *[]){"unknot", __VA_ARGS__, NULL})

static void sweep(char **arguments) {
  fail_each(arguments, FAULT_ALLOCATION, "memory");
  fail_each(arguments, FAULT_READ, "read");
}

static void reading_commands(void **state) {
  (void)state;
  SWEEP("check", FIXTURE("onnx/ok_external_data.onnx"), FIXTURE("onnx/cycle_several.onnx"), "--jobs=1");
  SWEEP("check", FIXTURE("pipelines/pipeline_bad_rename"), "--jobs=1", "--format=sarif");
  SWEEP("sort", FIXTURE("onnx/unsorted_reversed.onnx"), "--order=levels");
  SWEEP("sort", FIXTURE("../fuzz/seeds/cyclic.edges"), "--edges");
  SWEEP("diff", FIXTURE("tensorflow/shapen_before.pb"), FIXTURE("tensorflow/shapen_after.pb"));
  SWEEP("blame", FIXTURE("pipelines/pipeline_stale_control"));
  SWEEP("explain", "cycle");
}

static void writing_commands(void **state) {
  (void)state;
  SWEEP("sort", FIXTURE("onnx/unsorted_loop_body.onnx"), "-o", "out");
  SWEEP("fix", FIXTURE("onnx/ok_external_data.onnx"), "-o", "out");
  SWEEP("fix", FIXTURE("tensorflow/saved_model_valid"), "-o", "out");
  SWEEP("convert", FIXTURE("onnx/ok_external_data.onnx"), "--embed-data", "-o", "out");
  SWEEP("extract", FIXTURE("onnx/cycle_in_loop_body.onnx"), "--finding=1", "--anonymize", "-o", "out");
}

int main(void) {
  char folder[] = UK_BINARY_DIR "/tests/failures-XXXXXX";
  if (!mkdtemp(folder) || chdir(folder) != 0) return 1;
  const struct CMUnitTest tests[] = {cmocka_unit_test(reading_commands), cmocka_unit_test(writing_commands)};
  int failed = cmocka_run_group_tests(tests, NULL, NULL);
  rmdir(folder);
  return failed;
}
