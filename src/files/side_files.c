#include "files/side_files.h"

#include "check/facts.h"
#include "files/file.h"
#include "files/side_lookup.h"
#include "files/tree.h"
#include "model/files.h"
#include "render/amend.h"

enum { NAMED_FILES = 20 /* in one message */ };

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

uk_paths uk_listed_side_files(uk_arena *arena, const unknot_model *model) {
  uk_paths list = {0};
  size_t count = 0;
  const char *const *locations = uk_model_side_files(model, &count);
  for (size_t i = 0; i < count; i++) UK_PUSH(arena, list, locations[i]);
  return list;
}

uk_paths uk_files_in_parts(uk_arena *arena, const char *folder, const char *parts) {
  uk_paths list = {0};
  while (*parts) {
    uk_tree tree = uk_tree_list(arena, uk_path_join(arena, folder, uk_bytes_copy(arena, uk_take_part(&parts, ' ')).at));
    for (uint32_t i = 0; i < tree.count; i++)
      if (tree.at[i].info.kind == UK_PATH_FILE) UK_PUSH(arena, list, tree.at[i].path + strlen(folder));
  }
  return list;
}

/* Two trainings of a model give weights of one size, so only their bytes can tell a copy from a stranger. */
static uk_standing compare_bytes(uk_writer *writer, const char *own, const char *present) {
  const unknot_file *file = uk_writer_open_input(writer, 0, own, NULL);
  if (!file || !uk_writer_open_input(writer, 1, present, NULL)) return UK_UNVERIFIED;
  uk_payload content = {&file->source, file, &(unknot_piece){.length = file->source.length}, 1, NULL};
  return uk_file_holds(writer, writer->inputs[1], &content) ? UK_OWN : UK_FOREIGN;
}

static uk_standing judge(uk_writer *writer, const char *from, const char *to, const char *location) {
  const char *own = from ? uk_path_join(writer->arena, from, location) : NULL;
  const char *present = to ? uk_path_join(writer->arena, to, location) : NULL;
  uk_path_info own_info, info;
  if (!present || !uk_path_look(present, &info)) return UK_ABSENT;
  if (!own || !uk_path_look(own, &own_info) || own_info.kind != UK_PATH_FILE) return UK_UNVERIFIED;
  if (uk_same_file(&own_info, &info)) return UK_OWN;
  return info.kind != UK_PATH_FILE || info.size != own_info.size ? UK_FOREIGN : compare_bytes(writer, own, present);
}

uk_side_survey uk_survey_side_files(uk_writer *writer, uk_paths locations, const char *from, const char *to) {
  uk_side_survey self = {.from = from, .to = to};
  /* In the source's own folder nothing has changed, and a missing file is already a finding. */
  uk_path_info folder;
  if (from && to && uk_path_look(from, &folder) && uk_path_is(to, &folder)) return self;
  for (uint32_t i = 0; i < locations.count; i++) {
    uk_standing standing = judge(writer, from, to, locations.at[i]);
    if (standing != UK_OWN) UK_PUSH(writer->arena, self.locations[standing], locations.at[i]);
  }
  return self;
}

static const char *show_locations(uk_arena *arena, uk_paths locations) {
  uk_text text = {.arena = arena};
  for (uint32_t i = 0; i < UK_MIN(locations.count, NAMED_FILES); i++)
    uk_print(&text, "%s%s", i > 0 ? ", " : "", uk_path_show(arena, locations.at[i]));
  if (locations.count > NAMED_FILES) uk_print(&text, " and %s more", uk_number(arena, locations.count - NAMED_FILES));
  return uk_text_string(&text);
}

void uk_refuse_foreign_side_files(uk_arena *arena, const uk_side_survey *survey) {
  if (survey->locations[UK_FOREIGN].count == 0) return;
  uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT,
          "nothing was written, since the model would run on another's weights in %s. Write to another folder, or "
          "first replace these side files there with those in %s: %s",
          uk_path_show(arena, survey->to), uk_path_show(arena, survey->from),
          show_locations(arena, survey->locations[UK_FOREIGN]));
}

void uk_bring_side_files(uk_writer *writer, uk_side_survey *survey, const unknot_file *model) {
  uk_paths *absent = &survey->locations[UK_ABSENT];
  if (!survey->from) return;
  for (uint32_t i = 0; i < absent->count; i++) {
    uint64_t size = 0;
    if (uk_look_at_side_file((void *)model, absent->at[i], &size) == UNKNOT_SIDE_FILE_LINKED_OUT)
      uk_fail(
          writer->arena->job, UNKNOT_INVALID_ARGUMENT,
          "the side file %s is behind a symbolic link out of the model's folder, and so is not copied; if it is the "
          "right file, copy it in the link's place",
          uk_path_show(writer->arena, absent->at[i]));
    writer->total += size;
  }
  for (uint32_t i = 0; i < absent->count; i++) {
    uk_payload content = uk_writer_open_whole(writer, uk_path_join(writer->arena, survey->from, absent->at[i]));
    uk_stage_side_file(writer, survey->to, absent->at[i], &content);
  }
  survey->staged = *absent;
  *absent = (uk_paths){0};
}

void uk_stage_data_file(uk_writer *writer, uk_side_survey *survey, const char *location, const uk_payload *content) {
  const char *path = uk_path_join(writer->arena, survey->to, location);
  uk_path_info info;
  if (uk_host_stat(path, false, &info) == 0) {
    const unknot_file *present = info.kind == UK_PATH_FILE ? uk_writer_open_input(writer, 0, path, NULL) : NULL;
    if (present && uk_file_holds(writer, present, content)) return;
    uk_fail(writer->arena->job, UNKNOT_INVALID_ARGUMENT,
            "%s exists, and another model may need it; name another side file, or delete that one first",
            uk_path_show(writer->arena, path));
  }
  writer->total += uk_pieces_length(content->joined->repacking->data);
  uk_stage_side_file(writer, survey->to, location, content);
  UK_PUSH(writer->arena, survey->staged, location);
}

static void tell(uk_arena *arena, unknot_report *report, unknot_severity severity, uk_texts *field, uk_paths locations,
                 const char *words) {
  if (locations.count == 0) return;
  for (uint32_t i = 0; i < locations.count; i++)
    uk_require(arena->job, uk_report_append_text(report, field, locations.at[i]));
  const char *message = uk_format(arena, "%s: %s", words, show_locations(arena, locations));
  uk_require(arena->job, uk_report_notice(report, severity, message));
}

void uk_report_side_files(uk_arena *arena, const uk_side_survey *survey, unknot_report *report) {
  const char *from = survey->from ? uk_path_show(arena, survey->from) : "the source's folder";
  const char *to = survey->to ? uk_path_show(arena, survey->to) : "the written model's folder";
  tell(arena, report, UNKNOT_NOTE, &report->side_files_written, survey->staged, "Side files were written beside it");
  tell(arena, report, UNKNOT_WARNING, &report->side_files_to_bring, survey->locations[UK_ABSENT],
       uk_format(arena, "The model does not load without its side files. Bring from %s to %s", from, to));
  tell(arena, report, UNKNOT_WARNING, &report->side_files_unverified, survey->locations[UK_UNVERIFIED],
       uk_format(arena,
                 "Side files in %s could not be compared with the source's own. If they differ, the model runs on the "
                 "wrong weights",
                 to));
  if (report->side_files_to_bring.count == 0 || report->verdict != UNKNOT_VERDICT_OK) return;
  report->summary = "No error was found, but the written model lacks its side files.";
  report->next_step = "Copy the side files that it needs to its folder.";
}
