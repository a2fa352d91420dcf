#include "info/deployment.h"

enum { LISTED_NODES = 100 }; /* of one fallback */

static const char *kept(unknot_report *report, const char *text) { return text ? uk_report_text(report, text) : NULL; }

uk_runtime_rows uk_record_runtimes(unknot_report *report, const uk_runtime_rows *rows) {
  uk_runtime_rows records = {0};
  for (uint32_t i = 0; i < rows->count; i++) {
    uk_runtime_row row = rows->at[i];
    row.oldest = kept(report, row.oldest), row.newest = kept(report, row.newest);
    row.hindrance = kept(report, row.hindrance);
    UK_PUSH(report->arena, records, row);
  }
  return records;
}

static uk_fallback_record record_fallback(const uk_recorder *recorder, const uk_fallback *fallback) {
  uk_fallback_record record = {.op = uk_record_name(recorder, recorder->model->nodes.at[*fallback->nodes.at].op),
                               .reason = uk_report_text(recorder->report, fallback->reason),
                               .count = fallback->nodes.count,
                               .copies = fallback->copies};
  for (uint32_t i = 0; i < UK_MIN(fallback->nodes.count, LISTED_NODES); i++)
    UK_PUSH(recorder->report->arena, record.nodes, uk_record_label(recorder, fallback->nodes.at[i]));
  return record;
}

const uk_placement_record *uk_record_placement(const uk_recorder *recorder, const uk_placement *placement) {
  if (!placement) return NULL;
  uk_arena *arena = recorder->report->arena;
  uk_placement_record *self = UK_NEW(arena, uk_placement_record, 1);
  *self = (uk_placement_record){placement->provider, placement->nodes, placement->on_cpu, .copies = placement->copies};
  for (uint32_t i = 0; i < placement->fallbacks.count; i++)
    UK_PUSH(arena, self->fallbacks, record_fallback(recorder, &placement->fallbacks.at[i]));
  if (!placement->buffer_limit) return self;
  uk_device_record *device = UK_NEW(arena, uk_device_record, 1);
  *device = (uk_device_record){.largest_buffer = placement->largest_buffer, .default_limit = placement->buffer_limit};
  if (placement->feature) UK_PUSH(arena, device->features, placement->feature);
  self->device = device;
  return self;
}

void uk_map_runtime_row(uk_mapper *m, void *record) {
  uk_runtime_row *self = record;
  UK_MAP(m, self, target);
  UK_MAP(m, self, provider);
  uk_map_nullable(m, "oldest", &self->oldest);
  UK_MAP_IF_SET(m, self, newest);
  UK_MAP_IF_SET(m, self, hindrance);
  if (uk_map_flag(m, "copies", &self->has_copies)) UK_MAP(m, self, copies);
  UK_MAP_IF_SET(m, self, is_all_on_cpu);
}

static void map_fallback(uk_mapper *m, void *record) {
  uk_fallback_record *self = record;
  UK_MAP(m, self, op);
  UK_MAP(m, self, count);
  UK_MAP(m, self, copies);
  UK_MAP(m, self, reason);
  UK_MAP(m, self, nodes);
}

static void map_device(uk_mapper *m, void *record) {
  uk_device_record *self = record;
  UK_MAP(m, self, features);
  UK_MAP(m, self, largest_buffer);
  UK_MAP(m, self, default_limit);
}

void uk_map_placement(uk_mapper *m, void *record) {
  uk_placement_record *self = record;
  UK_MAP(m, self, provider);
  UK_MAP(m, self, nodes);
  UK_MAP(m, self, on_cpu);
  UK_MAP(m, self, copies);
  UK_MAP_LIST(m, self, fallbacks, map_fallback);
  UK_MAP_POINTER(m, self, device, map_device);
}
