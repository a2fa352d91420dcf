#include "render/amend.h"

typedef struct amendment {
  unknot_report *report, **result;
  const char *name, *text, *help;
  const char **field;
  uk_texts *list;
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
  uk_report_decline(report, self->name, self->text, self->help);
  uk_report_hand_over(report, self->result);
}

unknot_status uk_report_unreadable(const char *name, const char *message, const char *help, unknot_report **report) {
  return uk_run(make_unreadable, &(amendment){.result = report, .name = name, .text = message, .help = help}, NULL);
}

static void add_notice(uk_job *job, void *argument) {
  const amendment *self = argument;
  uk_report_add_notice(report_in(job, self), self->severity, self->text);
}

unknot_status uk_report_notice(unknot_report *self, unknot_severity severity, const char *message) {
  return uk_run(add_notice, &(amendment){.report = self, .severity = severity, .text = message}, NULL);
}

static void copy_text(uk_job *job, void *argument) {
  const amendment *self = argument;
  const char *copy = uk_report_text(report_in(job, self), self->text);
  if (self->list)
    UK_PUSH(self->report->arena, *self->list, copy);
  else
    *self->field = copy;
}

unknot_status uk_report_set_text(unknot_report *self, const char **field, const char *text) {
  return uk_run(copy_text, &(amendment){.report = self, .field = field, .text = text}, NULL);
}

unknot_status uk_report_append_text(unknot_report *self, uk_texts *field, const char *text) {
  return uk_run(copy_text, &(amendment){.report = self, .list = field, .text = text}, NULL);
}
