/* The paths of src/base that only large models take. */
#include "support.h"

#include "base/names.h"
#include "base/pieces.h"

/* Visits every number below `count`, a power of two, in a scattered order. */
static uint32_t scattered(uint32_t i, uint32_t count) { return i * 2654435761U % count; }

TEST(a_list_keeps_its_items_while_it_grows_past_several_huge_pages) {
  enum { COUNT = 3000000 };
  uk_ids list = {0};
  for (uint32_t i = 0; i < COUNT; i++) UK_PUSH(sketch_arena(), list, ~i);
  uint32_t kept = 0;
  while (kept < list.count && list.at[kept] == ~kept) kept++;
  assert_int_equal(kept, COUNT);
}

TEST(blocks_of_every_size_are_zeroed_after_others_were_released) {
  for (size_t size = 1000; size < 8000000; size = size * 5 / 4) {
    char *block = UK_NEW(sketch_arena(), char, size);
    assert_true(block[0] == 0 && memcmp(block, block + 1, size - 1) == 0);
    memset(block, 1, size);
    uk_release(block, size);
  }
}

TEST(names_met_again_in_any_order_keep_their_numbers) {
  enum { COUNT = 1 << 16 };
  uk_names names;
  uk_names_init(&names, sketch_arena());
  for (uint32_t i = 0; i < 2 * COUNT; i++) {
    uint32_t number = i < COUNT ? i : scattered(i, COUNT);
    uk_bytes text = uk_bytes_of(uk_format(sketch_arena(), "/layers.%u/output", number));
    assert_int_equal(uk_intern_hashed(&names, text, uk_names_prefetch(&names, text)), number + 1);
  }
}

typedef struct counted_file {
  const void *bytes;
  uint64_t bytes_read;
} counted_file;

static bool read_counted(void *context, uint64_t offset, void *buffer, size_t length) {
  counted_file *file = context;
  memcpy(buffer, (const char *)file->bytes + offset, length);
  file->bytes_read += length;
  return true;
}

TEST(scattered_pieces_are_gathered_in_one_pass_over_the_file) {
  enum { COUNT = 1 << 18 };
  uk_arena *arena = sketch_arena();
  uint32_t *words = UK_NEW(arena, uint32_t, COUNT), *expected = UK_NEW(arena, uint32_t, COUNT);
  uk_pieces pieces = {0};
  for (uint32_t i = 0; i < COUNT; i++) {
    words[i] = i;
    expected[i] = scattered(i, COUNT);
    UK_PUSH(arena, pieces, (unknot_piece){NULL, expected[i] * sizeof *words, sizeof *words});
  }
  counted_file file = {words, 0};
  unknot_source from = {
      .struct_size = sizeof from, .length = COUNT * sizeof *words, .context = &file, .read = read_counted};
  uk_source source;
  uk_source_init(&source, arena, &from);
  uk_pieces gathered = uk_pieces_gather(arena, &source, pieces);
  assert_int_equal(gathered.count, 1);
  assert_memory_equal(gathered.at[0].bytes, expected, from.length);
  assert_int_equal(file.bytes_read, from.length);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(a_list_keeps_its_items_while_it_grows_past_several_huge_pages),
      SKETCH_TEST(blocks_of_every_size_are_zeroed_after_others_were_released),
      SKETCH_TEST(names_met_again_in_any_order_keep_their_numbers),
      SKETCH_TEST(scattered_pieces_are_gathered_in_one_pass_over_the_file),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
