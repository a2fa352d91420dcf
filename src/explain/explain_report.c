#include "explain/explain_report.h"

static void map_code(uk_mapper *m, void *record) {
  uk_code_record *self = record;
  UK_MAP(m, self, code);
  UK_MAP(m, self, summary);
  UK_MAP(m, self, meaning);
  UK_MAP(m, self, example);
  UK_MAP(m, self, cure);
  UK_MAP_IF_SET(m, self, target);
}

static void map_message(uk_mapper *m, void *record) {
  uk_message_record *self = record;
  UK_MAP(m, self, id);
  UK_MAP(m, self, tool);
  UK_MAP(m, self, line);
  UK_MAP(m, self, count);
  UK_MAP(m, self, excerpt);
  UK_MAP(m, self, meaning);
  UK_MAP(m, self, codes);
  UK_MAP(m, self, commands);
  UK_MAP_IF_SET(m, self, target);
}

static void map_subject(uk_mapper *m, void *record) {
  uk_subject_record *self = record;
  UK_MAP(m, self, kind);
  UK_MAP(m, self, name);
  UK_MAP(m, self, type);
  UK_MAP(m, self, remark);
}

static void map_condition(uk_mapper *m, void *record) {
  uk_feed_condition *self = record;
  UK_MAP(m, self, condition);
  UK_MAP(m, self, text);
  UK_MAP(m, self, node);
}

void uk_map_explain_report(uk_mapper *m, void *record) {
  uk_explain_report *self = record;
  UK_MAP(m, self, kind);
  UK_MAP_LIST(m, self, codes, map_code);
  UK_MAP_LIST(m, self, messages, map_message);
  UK_MAP_IF_SET(m, self, conclusion);
  if (uk_map_has(m, "subjects", self->subjects.count > 0)) UK_MAP_LIST(m, self, subjects, map_subject);
  if (uk_map_has(m, "conditions", self->conditions.count > 0)) UK_MAP_LIST(m, self, conditions, map_condition);
}
