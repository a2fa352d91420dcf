#include "render/amend.h"

#include "findings/report.h"

typedef struct amendment {
  unknot_report *report, **result;
  const char *key, *text, *help;
  unknot_severity severity;
} amendment;

static unknot_report *report_in(uk_job *job, const amendment *self) {
  self->report->arena->job = job;
  return self->report;
}

static void make_unreadable(uk_job *job, void *argument) {
  const amendment *self = argument;
  uk_report_expect(job, self->result);
  unknot_report *report = uk_report_new(job, "check");
  uk_report_decline(report, self->key, self->text, self->help);
  uk_report_hand_over(report, self->result);
}

unknot_status uk_report_unreadable(const char *name, const char *message, const char *help, unknot_report **report) {
  return uk_run(make_unreadable, &(amendment){.result = report, .key = name, .text = message, .help = help}, NULL);
}

static void add_notice(uk_job *job, void *argument) {
  const amendment *self = argument;
  uk_report_add_notice(report_in(job, self), self->severity, self->text);
}

unknot_status uk_report_notice(unknot_report *self, unknot_severity severity, const char *message) {
  return uk_run(add_notice, &(amendment){.report = self, .severity = severity, .text = message}, NULL);
}

static void set_field(uk_job *job, void *argument) {
  const amendment *self = argument;
  uk_report_set_string(report_in(job, self), self->key, self->text);
}

unknot_status uk_report_set_field(unknot_report *self, const char *key, const char *value) {
  return uk_run(set_field, &(amendment){.report = self, .key = key, .text = value}, NULL);
}

static void append_field(uk_job *job, void *argument) {
  const amendment *self = argument;
  unknot_report *report = report_in(job, self);
  uk_texts *list = strcmp(self->key, "side_files_to_bring") == 0  ? &report->side_files_to_bring
                   : strcmp(self->key, "side_files_foreign") == 0 ? &report->side_files_foreign
                                                                  : &report->side_files_unverified;
  UK_PUSH(report->arena, *list, uk_report_text(report, self->text));
}

unknot_status uk_report_append_field(unknot_report *self, const char *key, const char *value) {
  return uk_run(append_field, &(amendment){.report = self, .key = key, .text = value}, NULL);
}
