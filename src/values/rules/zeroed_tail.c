/* A download that reserves the whole file first, and is then cut off, leaves a side file of the right size that ends in
 * zeros. So do fresh biases, zero points and the padding of a vocabulary, which this has to tell from it. */
#include "values/findings.h"
#include "values/stream.h"

enum { SHORTEST_TAIL = 1024, STEP = 64 * 1024 }; /* bytes */

typedef struct side_file {
  uk_value_survey *survey;
  uk_stored_file file;
  uint64_t tail;    /* the offset from which it is all zeros */
  uk_pairs weights; /* that reach into the tail: their places, and which of their extents */
} side_file;

static uint64_t find_tail(uk_value_survey *survey, uk_stored_file file, char *buffer) {
  static const char zeros[SHORTEST_TAIL];
  const unknot_source *source = &survey->model->source.from;
  uint64_t end = file.size;
  for (size_t step = SHORTEST_TAIL; end > 0; step = STEP) {
    size_t length = (size_t)UK_MIN(end, step), left = length;
    uk_extent part = {file.location, end - length, length};
    if (!source->read_side_file(source->context, file.location, part.offset, buffer, length))
      uk_fail_to_read(survey->model, part);
    while (left >= sizeof zeros && memcmp(buffer + left - sizeof zeros, zeros, sizeof zeros) == 0) left -= sizeof zeros;
    while (left > 0 && buffer[left - 1] == 0) left--;
    end = part.offset + left;
    if (left > 0) break;
    uk_source_poll(&survey->model->source);
  }
  return end;
}

/* Whether a node multiplies the model's data by it, or looks rows up in it. */
static bool is_multiplied(uk_value_survey *survey, uk_ref definition, uint32_t depth) {
  enum { DEEPEST = 3 };
  uk_readers readers = uk_readers_of(survey, definition);
  for (uint32_t i = 0; i < readers.count && readers.at[i].key != UK_NONE && uk_may_search(survey); i++) {
    const uk_node *node = &survey->model->nodes.at[readers.at[i].key];
    const uk_operator_numbers *row = uk_numbers_of(survey, readers.at[i].key);
    uint32_t index = readers.at[i].item - node->first_input;
    /* A quantized tensor stands just before its scale, and its zero point just after. */
    bool is_quantized = row->scales >> UK_MIN(index + 1, 31) & 1;
    if (is_quantized || (row->operation == UK_OP_PRODUCT && index <= 1) || row->operation == UK_OP_MULTIPLY ||
        (row->operation == UK_OP_PICK && index == 0 && !uk_is_stored_input(survey, readers.at[i].key, 1)))
      return true;
    bool hands_on = index == 0 && (row->operation == UK_OP_REARRANGE || row->operation == UK_OP_CAST);
    if (hands_on && depth < DEEPEST && is_multiplied(survey, node->first_output, depth + 1)) return true;
  }
  return false;
}

static uint32_t count_long_axes(uk_type type) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < type.rank; i++) count += type.dims[i] > 1;
  return count;
}

/* Whether no working model would have zeros in this part of this weight. */
static bool has_lost_data(const side_file *self, const uk_weight *weight, uk_extent extent) {
  enum { PADDING_SHARE = 8, RAGGED = 16 };
  const uk_statistics *all = &weight->statistics;
  uint64_t stored = 0, zeroed = extent.offset + extent.length - UK_MAX(extent.offset, self->tail);
  for (uint32_t i = 0; i < weight->extents.count; i++) stored += weight->extents.at[i].length;
  if (zeroed == stored)
    return stored >= SHORTEST_TAIL && count_long_axes(weight->type) > 1 &&
           is_multiplied(self->survey, weight->definition, 0);
  uint64_t lost = (uint64_t)((double)all->count * (double)zeroed / (double)stored);
  uint64_t row = weight->type.rank > 1 && uk_element_count(weight->type) == all->count
                     ? all->count / (uint64_t)weight->type.dims[0]
                     : 1;
  bool is_dense = all->zeros <= lost + (all->count - lost) / 4;
  /* Padding is whole rows, and few of them. */
  return is_dense && (lost > all->count / PADDING_SHARE || (lost % row >= RAGGED && lost % row + RAGGED <= row) ||
                      weight->extents.count > 1);
}

static void report(const side_file *self) {
  enum { SHOWN_WEIGHTS = 5 };
  uk_value_survey *survey = self->survey;
  uk_arena *arena = survey->arena;
  uk_finding *finding = uk_add_finding(survey->diagnosis, UK_CODE_ZEROED_TAIL, UNKNOT_WARNING, 0);
  if (!finding) return;
  finding->value = uk_intern(&survey->model->names, uk_bytes_of(self->file.location));
  finding->count = self->weights.count;
  finding->message = uk_format(arena, "side file %s is all zeros from byte %s of %s, which takes in %s",
                               uk_quote(survey->diagnosis, finding->value), uk_number(arena, self->tail),
                               uk_number(arena, self->file.size), uk_counted(arena, self->weights.count, "tensor"));
  for (uint32_t i = 0; i < UK_MIN(self->weights.count, SHOWN_WEIGHTS); i++)
    uk_show_constant(survey, finding,
                     &(uk_constant){.definition = survey->weights->all.at[self->weights.at[i].key].definition});
  uk_add_note(survey->diagnosis, finding, "The model loads and runs, and computes with those zeros.");
  finding->help = "A download or a copy that is cut off leaves such a file. Fetch it again, and compare its checksum.";
}

static void check_file(const side_file *self) {
  for (uint32_t i = 0; i < self->weights.count && self->file.size - self->tail >= SHORTEST_TAIL; i++) {
    const uk_weight *weight = &self->survey->weights->all.at[self->weights.at[i].key];
    if (!has_lost_data(self, weight, weight->extents.at[self->weights.at[i].item])) continue;
    report(self);
    return;
  }
}

static void check_tails(uk_diagnosis *diagnosis) {
  uk_value_survey *survey = uk_survey_values(diagnosis);
  if (!survey || !survey->weights) return;
  const uk_store *store = survey->weights->store;
  side_file *files = UK_NEW(survey->arena, side_file, store->files.count);
  char *buffer = UK_NEW(survey->arena, char, STEP);
  for (uint32_t w = 0; w < survey->weights->all.count; w++) {
    const uk_weight *weight = &survey->weights->all.at[w];
    for (uint32_t e = 0; e < weight->extents.count; e++) {
      uk_extent extent = weight->extents.at[e];
      uk_name path = uk_names_find(&store->paths, uk_bytes_of(extent.side_file));
      side_file *file = &files[path];
      if (!file->survey)
        *file = (side_file){survey, store->files.at[path], find_tail(survey, store->files.at[path], buffer), {0}};
      if (extent.length > 0 && extent.offset + extent.length > file->tail)
        UK_PUSH(survey->arena, file->weights, (uk_pair){w, e});
    }
  }
  for (uint32_t i = 0; i < store->files.count; i++) check_file(&files[i]);
}

const uk_rule uk_rule_zeroed_tail = {
    .name = "zeroed-tail",
    .summary = "A side file ends in zeros where weights should be.",
    .meaning = "Some downloaders reserve the whole file and then fill it, so one that was cut off has the right size. "
               "The model loads and gives nonsense. Zeros that only cover biases, zero points or a few rows of padding "
               "are not reported. Side files are read only with `--weights`.",
    .example = "model.data    # 2.1 GB, of which the last 700 MB are zeros",
    .cure = "Fetch the file again, and compare its checksum with the original's.",
    .level = UNKNOT_LEVEL_VALUES,
    .check = check_tails,
};
