/* A report as JSON, and back. docs/json.md describes the fields. */
#include "render/render.h"

static void map_stats(uk_mapper *m, void *record) {
  uk_stats *self = record;
  UK_MAP(m, self, nodes);
  UK_MAP(m, self, edges);
  UK_MAP(m, self, graphs);
  UK_MAP(m, self, loops);
}

static void map_counts(uk_mapper *m, void *record) {
  size_t *counts = record;
  for (unknot_severity severity = UNKNOT_ERROR; severity <= UNKNOT_NOTE; severity++) {
    uint64_t count = counts[severity];
    uk_map_uint64(m, uk_severity_name(severity), &count);
    if (!m->to) counts[severity] = (size_t)count;
  }
}

static void map_unlisted(uk_mapper *m, void *record) {
  uint32_t *counts = record;
  for (uk_code code = 0; code < UK_CODE_COUNT; code++)
    if (uk_map_has(m, uk_code_name(code), counts[code] > 0)) uk_map_uint32(m, uk_code_name(code), &counts[code]);
}

static void map_change(uk_mapper *m, void *record) {
  uk_change *self = record;
  UK_MAP(m, self, kind);
  UK_MAP_IF_SET(m, self, code);
  UK_MAP(m, self, graph);
  UK_MAP(m, self, message);
  UK_MAP_IF_SET(m, self, guess);
  UK_MAP_IF_SET(m, self, rounding);
}

static void map_notice(uk_mapper *m, void *record) {
  uk_notice *self = record;
  UK_MAP_ENUM(m, self, severity, uk_severity_name, UNKNOT_NOTE + 1);
  UK_MAP(m, self, message);
}

static void write_order(uk_mapper *m, const uk_listing *listing) {
  uk_map_open(m, "order", "[");
  for (uint32_t i = 0; i < listing->count; i++) {
    if (listing->labels) {
      uk_map_text(m, NULL, &listing->labels[i]);
      continue;
    }
    uk_put(&m->to->text, i > 0 ? ",\"" : "\"");
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a listing has labels or an order */
    uk_put_decimal(&m->to->text, listing->order[i]);
    uk_put(&m->to->text, "\"");
    uk_printer_drain(m->to);
  }
  uk_map_close(m, "]");
  uk_map_ids(m, "order_indices", &(uk_ids){(uint32_t *)listing->order, listing->count, 0});
}

static void read_order(uk_mapper *m, uk_listing *listing) {
  uk_texts labels = {0};
  uk_map_texts(m, "order", &labels);
  *listing = (uk_listing){.labels = labels.at, .count = labels.count};
}

static void map_verdict(uk_mapper *m, unknot_report *self) {
  UK_MAP_IF_SET(m, self, file);
  UK_MAP_IF_SET(m, self, format);
  UK_MAP_IF_SET(m, self, level);
  UK_MAP_IF_SET(m, self, target);
  UK_MAP_IF_SET(m, self, target_version);
  UK_MAP_IF_SET(m, self, provider);
  UK_MAP_POINTER(m, self, feed, uk_map_feed);
  UK_MAP_ENUM(m, self, verdict, uk_verdict_name, UNKNOT_VERDICT_UNREADABLE + 1);
  UK_MAP_IF(m, self, has_cycle, self->has_stats && self->verdict != UNKNOT_VERDICT_UNREADABLE);
  UK_MAP_IF_SET(m, self, summary);
  UK_MAP_IF_SET(m, self, next_step);
  UK_MAP_IF_SET(m, self, limit);
  if (uk_map_flag(m, "stats", &self->has_stats)) {
    uk_map_object(m, "stats", &self->stats, map_stats);
    uk_map_object(m, "counts", self->counts, map_counts);
  }
  UK_MAP_IF_SET(m, self, ignored);
  if (uk_map_flag(m, "findings", &self->has_findings)) UK_MAP_LIST(m, self, findings, uk_map_finding);
  bool has_unlisted = false;
  for (uk_code code = 0; code < UK_CODE_COUNT; code++) has_unlisted |= self->unlisted[code] > 0;
  if (uk_map_has(m, "unlisted", has_unlisted)) uk_map_object(m, "unlisted", self->unlisted, map_unlisted);
  UK_MAP_IF_SET(m, self, suggested_target);
  UK_MAP_IF_SET(m, self, backend);
}

static void map_result(uk_mapper *m, unknot_report *self) {
  if (uk_map_flag(m, "changed", &self->has_changes)) {
    uk_map_bool(m, "changed", &(bool){self->change_count > 0});
    UK_MAP(m, self, change_count);
    UK_MAP_LIST(m, self, changes, map_change);
  }
  UK_MAP_IF_SET(m, self, output);
  UK_MAP_IF(m, self, side_files_to_bring, self->side_files_to_bring.count > 0);
  UK_MAP_IF(m, self, side_files_written, self->side_files_written.count > 0);
  UK_MAP_IF(m, self, side_files_unverified, self->side_files_unverified.count > 0);
  if (!uk_map_has(m, "order", self->listing.order)) return;
  if (!m->to) read_order(m, &self->listing);
  if (uk_map_writes_list(m, "order_indices", "integer")) write_order(m, &self->listing);
}

static void map_report(uk_mapper *m, void *record) {
  unknot_report *self = record;
  uk_map_uint32(m, "schema", &(uint32_t){1});
  UK_MAP(m, self, command);
  map_verdict(m, self);
  const uk_report_kind *kind = uk_report_kind_of(self);
  /* An unreadable model leaves a command nothing of its own to say, but explain still has its message. */
  bool is_declined = self->has_stats && self->verdict == UNKNOT_VERDICT_UNREADABLE && !uk_map_has(m, "kind", false);
  if (!m->to && kind->map && !is_declined) self->details = uk_alloc(m->arena, 1, kind->size);
  if (self->details && kind->map) kind->map(m, self->details);
  for (const cJSON *field = m->to ? self->json->child : NULL; field; field = field->next)
    uk_map_tree(m, field->string, field);
  map_result(m, self);
  if (uk_map_has(m, "notices", self->notices.count > 0)) UK_MAP_LIST(m, self, notices, map_notice);
}

void uk_render_json(uk_printer *out, const unknot_report *report) {
  uk_map_object(&(uk_mapper){.to = out}, NULL, (unknot_report *)report, map_report);
  uk_write(out, UK_PLAIN, "\n");
}

unknot_report *uk_report_from_json(uk_job *job, const cJSON *json) {
  unknot_report *report = uk_report_new(job, "");
  report->verdict = UNKNOT_VERDICT_INVALID;
  map_report(&(uk_mapper){.from = json, .arena = report->arena}, report);
  return report;
}
