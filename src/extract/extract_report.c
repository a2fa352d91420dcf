#include "extract/extract_report.h"

static void map_input(uk_mapper *m, void *record) {
  uk_input_record *self = record;
  UK_MAP(m, self, name);
  UK_MAP(m, self, value);
}

static void map_alias(uk_mapper *m, void *record) {
  uk_alias_record *self = record;
  UK_MAP(m, self, kind);
  UK_MAP(m, self, name);
  UK_MAP(m, self, original);
}

static void map_finding(uk_mapper *m, void *record) {
  uk_shown_finding *self = record;
  UK_MAP(m, self, number);
  UK_MAP(m, self, code);
  UK_MAP(m, self, shown_as);
}

static void map_step(uk_mapper *m, void *record) {
  uk_reentry_step *self = record;
  UK_MAP(m, self, from);
  UK_MAP(m, self, to);
  UK_MAP(m, self, value);
  UK_MAP(m, self, kind);
}

static void map_reentry(uk_mapper *m, void *record) {
  uk_reentry *self = record;
  UK_MAP(m, self, message);
  UK_MAP(m, self, help);
  UK_MAP(m, self, length);
  UK_MAP_LIST(m, self, path, map_step);
}

void uk_map_extract_report(uk_mapper *m, void *record) {
  uk_extract_report *self = record;
  if (!uk_map_flag(m, "bytes", &self->is_written)) return;
  UK_MAP_POINTER(m, self, finding, map_finding);
  UK_MAP_POINTER(m, self, reentry, map_reentry);
  UK_MAP(m, self, bytes);
  UK_MAP(m, self, text);
  UK_MAP(m, self, weights);
  UK_MAP(m, self, anonymized);
  UK_MAP_LIST(m, self, inputs, map_input);
  UK_MAP(m, self, outputs);
  if (self->anonymized) UK_MAP_LIST(m, self, mapping, map_alias);
}
