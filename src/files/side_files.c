#include "files/side_files.h"

#include "check/facts.h"
#include "files/file.h"
#include "files/tree.h"
#include "model/files.h"
#include "render/amend.h"

enum { COMPARE_BYTES = 1 << 18 };

static bool is_unlisted_side_file(uk_arena *arena, const unknot_model *model, const unknot_file *file,
                                  const uk_path_info *target) {
  const uk_file_ops *ops = model->format ? model->format->files : NULL;
  if (!ops || !ops->is_loaded_with) return false;
  uk_paths entries;
  uk_path_list(arena, file->folder, &entries);
  for (uint32_t i = 0; i < entries.count; i++) {
    if (!ops->is_loaded_with(model->container, uk_path_name(file->path), uk_bytes_of(uk_path_name(entries.at[i]))))
      continue;
    uk_tree tree = uk_tree_list(arena, entries.at[i]);
    for (uint32_t j = 0; j < tree.count; j++)
      if (uk_same_file(&tree.at[j].info, target)) return true;
  }
  return false;
}

bool uk_is_side_file(uk_arena *arena, const unknot_model *model, const unknot_file *file, const char *output) {
  uk_path_info target;
  bool may_overwrite = file && file->folder && uk_path_look(output, &target);
  size_t count = 0;
  const char *const *locations = uk_model_side_files(model, &count);
  for (size_t i = 0; i < count; i++) {
    if (strcmp(locations[i], uk_path_name(output)) == 0) return true;
    if (may_overwrite && uk_path_is(uk_path_join(arena, file->folder, locations[i]), &target)) return true;
  }
  return may_overwrite && is_unlisted_side_file(arena, model, file, &target);
}

/* How a file beside the written model stands to the source's file of that name. */
typedef enum standing { ABSENT, FOREIGN, UNVERIFIED, OWN } standing;

/* Two trainings of a model give weights of one size, so only their bytes can tell a copy from a stranger. */
static standing compare_bytes(uk_writer *writer, const char *own, const char *present) {
  const unknot_source *a = unknot_file_source(uk_writer_open_input(writer, 0, own, NULL));
  const unknot_source *b = unknot_file_source(uk_writer_open_input(writer, 1, present, NULL));
  if (!a || !b || !a->read || !b->read) return UNVERIFIED;
  uk_arena *scratch = uk_arena_new(writer->arena->job);
  char *bytes = UK_NEW(scratch, char, 2 * (size_t)UK_MIN(a->length, COMPARE_BYTES));
  standing result = OWN;
  for (uint64_t offset = 0; result == OWN && offset < a->length; offset += COMPARE_BYTES) {
    size_t length = (size_t)UK_MIN(a->length - offset, COMPARE_BYTES);
    if (!a->read(a->context, offset, bytes, length) || !b->read(b->context, offset, bytes + length, length))
      result = UNVERIFIED;
    else if (memcmp(bytes, bytes + length, length) != 0)
      result = FOREIGN;
  }
  uk_arena_free(scratch);
  return result;
}

static standing judge(uk_writer *writer, const char *from, const char *to, const char *location) {
  const char *own = from ? uk_path_join(writer->arena, from, location) : NULL;
  const char *present = to ? uk_path_join(writer->arena, to, location) : NULL;
  uk_path_info own_info, info;
  if (!present || !uk_path_look(present, &info)) return ABSENT;
  if (!own || !uk_path_look(own, &own_info) || own_info.kind != UK_PATH_FILE) return UNVERIFIED;
  if (uk_same_file(&own_info, &info)) return OWN;
  return info.kind != UK_PATH_FILE || info.size != own_info.size ? FOREIGN : compare_bytes(writer, own, present);
}

static const char *describe(uk_arena *arena, standing kind, const char *from, const char *to, const char *names) {
  from = from ? uk_path_show(arena, from) : "the source's folder";
  to = to ? uk_path_show(arena, to) : "the written model's folder";
  if (kind == ABSENT)
    return uk_format(arena, "The model needs its external data. Bring from %s to %s: %s", from, to, names);
  if (kind == FOREIGN)
    return uk_format(arena,
                     "THE MODEL WOULD RUN ON THE WRONG WEIGHTS. External data in %s has the right name, but is not the "
                     "source's own. Write to another folder, or replace it from %s: %s",
                     to, from, names);
  return uk_format(arena,
                   "External data in %s could not be compared with the source's own. If it differs, the model runs on "
                   "the wrong weights: %s",
                   to, names);
}

void uk_report_external_data(uk_writer *writer, const unknot_model *model, const char *from, const char *to,
                             unknot_report *report) {
  uk_texts *const fields[OWN] = {&report->side_files_to_bring, &report->side_files_foreign,
                                 &report->side_files_unverified};
  uk_arena *arena = writer->arena;
  /* In the source's own folder nothing has changed, and a missing file is already a finding. */
  uk_path_info folder;
  if (from && to && uk_path_look(from, &folder) && uk_path_is(to, &folder)) return;

  uk_text names[OWN] = {{.arena = arena}, {.arena = arena}, {.arena = arena}};
  size_t count = 0;
  const char *const *locations = uk_model_side_files(model, &count);
  for (size_t i = 0; i < count; i++) {
    standing kind = judge(writer, from, to, locations[i]);
    if (kind == OWN) continue;
    uk_require(arena->job, uk_report_append_text(report, fields[kind], locations[i]));
    if (names[kind].count > 0) uk_put(&names[kind], ", ");
    uk_put_escaped(&names[kind], uk_bytes_of(locations[i]));
  }
  for (standing kind = ABSENT; kind < OWN; kind++) {
    if (names[kind].count == 0) continue;
    const char *message = describe(arena, kind, from, to, uk_text_string(&names[kind]));
    uk_require(arena->job, uk_report_notice(report, kind == ABSENT ? UNKNOT_NOTE : UNKNOT_WARNING, message));
  }
}
