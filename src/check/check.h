/* Running the rules, and reporting what they find. */
#ifndef UK_CHECK_CHECK_H
#define UK_CHECK_CHECK_H

#include "findings/fingerprint.h"
#include "findings/recorder.h"

/* Runs every rule, up to the settings' level, and the hazards of their target, on a model that is in use by a job. The
 * findings are numbered: errors, warnings, notes, then hazards. A model that is or turns out to be unreadable gives
 * none, and has `unreadable` set. `sorter` may be NULL. uk_arena_free(diagnosis->arena) frees the result early. */
uk_diagnosis *uk_diagnose(uk_model *model, uk_settings settings, unknot_sorter *sorter);

/* All of unknot_check but handing over the report, for a job that wants the diagnosis too. */
unknot_report *uk_check(uk_job *job, uk_model *model, const unknot_check_options *given, uk_diagnosis **result);
/* Whether a target loads models of this one's format. */
bool uk_loads(unknot_target target, const uk_model *model);
/* Marks, by code, those that a caller names in order to `verb` them. Fails on a name that is no code. */
void uk_read_codes(uk_arena *arena, const char *const *names, size_t count, const char *verb, bool *is_named);

/* Fills in what check reports: file, format, verdict, summary, stats, counts and findings, with the exit status.
 * Everything is copied, so the model may be freed. */
void uk_report_diagnosis(unknot_report *report, const uk_diagnosis *diagnosis);
/* Two of its steps alone: the level and the target, and the list of findings. */
void uk_report_settings(unknot_report *report, const uk_diagnosis *diagnosis);
void uk_report_findings(unknot_report *report, const uk_diagnosis *diagnosis);
/* Adds `backend`. `sorter` may be NULL. */
void uk_report_backend(unknot_report *report, const unknot_sorter *sorter);

#endif
