/* Parts of a finding's JSON, for answers that are still built as trees. */
#include "check/check.h"

static uk_recorder recorder_in(uk_arena *arena, const uk_model *model) {
  unknot_report *report = UK_NEW(arena, unknot_report, 1);
  report->arena = arena;
  uk_names_init(&report->texts, arena);
  return (uk_recorder){report, (uk_model *)model, arena, NULL};
}

void uk_json_add_scope(uk_arena *arena, cJSON *object, const uk_model *model, uint32_t scope) {
  uk_recorder recorder = recorder_in(uk_arena_new(arena->job), model);
  uk_printer steps = {.text.arena = arena};
  uk_map_scope(&(uk_mapper){.to = &steps}, NULL, uk_record_graph(&recorder, scope));
  uk_json_add_string(arena, object, "graph", uk_show_scope(arena, model, scope));
  uk_json_add_string(arena, object, "scope", uk_text_string(&steps.text))->type ^= cJSON_String | cJSON_Raw;
  uk_arena_free(recorder.scratch);
}

void uk_json_add_source(uk_arena *arena, cJSON *object, uk_model *model, uint32_t node) {
  uk_recorder recorder = recorder_in(arena, model);
  const uk_source_record *found = uk_record_source(&recorder, node);
  if (!found) return;
  cJSON *source = uk_json_add_object(arena, object, "source");
  uk_json_add_string(arena, source, "file", found->file);
  uk_json_add_number(arena, source, "line", found->line);
  uk_json_add_string(arena, source, "code", found->code);
}
