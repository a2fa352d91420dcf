/* A diagnosis as a report: the verdict in words, the counts and the findings. */
#include "check/check.h"
#include "check/rules.h"
#include "wire/text_format.h"

/* A loop that is made of frames has a Merge for each variable, and they share the frame of their Enter nodes. */
static bool begins_loop(const uk_model *model, const uk_node *merge, uk_name_marks *frames) {
  bool has_way_back = false;
  uk_name frame = 0;
  UK_EACH_USE(u, merge) {
    uint32_t producer = uk_producer(model, model->uses.at[u].definition);
    has_way_back |= model->uses.at[u].kind == UK_USE_LOOP_BACK;
    if (producer != UK_NONE && model->nodes.at[producer].role == UK_ROLE_ENTER)
      frame = model->nodes.at[producer].variant;
  }
  return has_way_back && (!frame || uk_name_mark(frames, frame, merge->scope + 1) != merge->scope + 1);
}

static uint32_t count_loops(uk_arena *arena, const uk_model *model) {
  const uk_check_ops *ops = model->format->check;
  if (!ops) return 0;
  uk_name one = uk_names_find(&model->names, uk_bytes_of(ops->loop_operators[0]));
  uk_name other = uk_names_find(&model->names, uk_bytes_of(ops->loop_operators[1]));
  if (one == UK_NONE && other == UK_NONE && model->back_edge_count == 0) return 0;
  uk_name_marks frames = {.arena = arena};
  uint32_t count = 0;
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    const uk_node *node = &model->nodes.at[n];
    count += node->role == UK_ROLE_MERGE ? begins_loop(model, node, &frames)
                                         : !node->domain && (node->op == one || node->op == other);
  }
  return count;
}

typedef struct remedies {
  uint32_t listed, safe, guessed;
} remedies;

static remedies count_remedies(const uk_diagnosis *self, unknot_severity severity) {
  remedies count = {0};
  for (uint32_t i = 0; i < self->findings.count; i++) {
    const uk_finding *finding = self->findings.at[i];
    if (finding->severity != severity) continue;
    count.listed++;
    count.safe += finding->fixable;
    count.guessed += finding->has_guess && !finding->fixable;
  }
  return count;
}

static unknot_level level_reached(const uk_diagnosis *self) {
  return self->inference ? self->settings.level : UNKNOT_LEVEL_STRUCTURE;
}

/* The kind of fault that matters most, how many other kinds there are, and then whether there is a cycle. */
static const char *name_faults(uk_arena *arena, const uk_diagnosis *self, unknot_severity severity) {
  uk_code first = UK_CODE_COUNT;
  uint32_t kinds = 0;
  for (uk_code code = 0; code < UK_CODE_COUNT; code++) {
    if (self->counts[code][severity] == 0) continue;
    if (kinds++ == 0 || first == UK_CODE_OUT_OF_ORDER) first = code;
  }
  uk_text text = {.arena = arena};
  for (const char *at = uk_code_summary(first); *at; at++) uk_append(&text, (uk_bytes){at, *at != '`'});
  if (kinds > 1)
    uk_print(&text, " There %s of %s%s.",
             kinds == 2 ? "is one more kind" : uk_format(arena, "are %u more kinds", kinds - 1),
             uk_severity_name(severity), self->has_cycle ? "" : ", and no cycle");
  else if (!self->has_cycle)
    uk_put(&text, " There is no cycle.");
  return uk_text_string(&text);
}

static const char *summarize_sound(unknot_report *report, const uk_diagnosis *self) {
  uk_arena *arena = report->arena;
  uint64_t loops = report->stats.loops;
  size_t warnings = uk_count_severity(self, UNKNOT_WARNING);
  if (self->ignored > 0) return "No error, apart from findings that were ignored.";
  const char *legal = loops == 0   ? ""
                      : loops == 1 ? " Its loop is legal."
                                   : uk_format(arena, " Its %s loops are legal.", uk_number(arena, loops));
  if (warnings > 0)
    return uk_format(arena, "No error, but %s. %s%s", uk_counted(arena, warnings, "warning"),
                     name_faults(arena, self, UNKNOT_WARNING), legal);
  return uk_format(arena, "No cycle, and no other %s.%s",
                   level_reached(self) == UNKNOT_LEVEL_STRUCTURE ? "structural error" : "error was found", legal);
}

static void conclude_sound(unknot_report *report, const uk_diagnosis *self) {
  report->summary = summarize_sound(report, self);
  if (count_remedies(self, UNKNOT_WARNING).safe > 0)
    report->next_step = "Repairing the model clears the warnings that are safe to clear.";
  else if (level_reached(self) == UNKNOT_LEVEL_STRUCTURE)
    report->next_step =
        "If a tool still refuses this file as cyclic or unsorted, look at that tool: its known hazards, "
        "or the stage that breaks the graph.";
  else if (self->settings.target)
    report->next_step = "If the target still refuses this file, have its message explained against this model.";
  else
    report->next_step = "If a tool still refuses this file, check it with that tool as the target, or have the tool's "
                        "message explained against this model.";
  report->limit = uk_report_text(report, self->limit ? self->limit : UK_LIMIT_OF_OK);
}

static const char *summarize_errors(unknot_report *report, const uk_diagnosis *self) {
  uk_arena *arena = report->arena;
  uint32_t cycles = self->counts[UK_CODE_CYCLE][UNKNOT_ERROR];
  if (cycles > 0)
    return uk_format(arena, "The model has %s, which no order can cure.",
                     cycles == 1 ? "a cycle" : uk_counted(arena, cycles, "cycle"));
  if (self->counts[UK_CODE_RECURSIVE_FUNCTION][UNKNOT_ERROR] > 0)
    return "The model's functions call themselves, which no order can cure.";
  return name_faults(arena, self, UNKNOT_ERROR);
}

static const char *advise_on_errors(uk_arena *arena, const uk_diagnosis *self) {
  remedies errors = count_remedies(self, UNKNOT_ERROR);
  if (errors.safe == errors.listed) return "Every error can be repaired without changing what the model computes.";
  const char *advice = self->counts[UK_CODE_CYCLE][UNKNOT_ERROR] > 0
                           ? "Remove or redirect the suspect edge, in the code or tool that added it."
                           : "No repair is safe to make automatically. Each finding says what to change.";
  if (errors.safe > 0)
    advice = uk_format(arena, "%s of the errors can be repaired safely. The other findings say what to change.",
                       uk_number(arena, errors.safe));
  if (errors.guessed == 0) return advice;
  return uk_format(arena, "%s %s can be repaired on request, by a guess at what was meant.", advice,
                   uk_counted(arena, errors.guessed, "error"));
}

/* About how many objects a finding's JSON has. Each place in it spells out every level of its scope. */
static uint64_t weight_of(const uk_model *model, const uk_finding *finding) {
  uint64_t weight = 1 + model->scopes.at[finding->scope].depth;
  for (uint32_t i = 0; i < finding->sites.count; i++) weight += 1 + model->scopes.at[finding->sites.at[i].scope].depth;
  return weight;
}

void uk_report_findings(unknot_report *report, const uk_diagnosis *diagnosis) {
  enum { MAX_WEIGHT = 400000 }; /* of the findings of one code */
  uint64_t weights[UK_CODE_COUNT] = {0};
  uk_recorder recorder = {report, diagnosis->model, uk_arena_new(report->arena->job), NULL};
  uk_fingerprint_findings(diagnosis);
  report->has_findings = true;
  UK_RESERVE(report->arena, report->findings, diagnosis->findings.count);
  for (uint32_t i = 0; i < diagnosis->findings.count; i++) {
    const uk_finding *finding = diagnosis->findings.at[i];
    if (weights[finding->code] >= MAX_WEIGHT) continue;
    weights[finding->code] += weight_of(diagnosis->model, finding);
    report->unlisted[finding->code] -= report->unlisted[finding->code] > 0;
    UK_PUSH(report->arena, report->findings, uk_record_finding(&recorder, finding));
  }
  uk_arena_free(recorder.scratch);
}

void uk_report_settings(unknot_report *report, const uk_diagnosis *diagnosis) {
  report->level = uk_level_name(level_reached(diagnosis));
  if (diagnosis->settings.target) report->target = uk_named_target(&diagnosis->settings)->name;
  uk_record_feed(report, &diagnosis->settings);
  report->target_version = uk_show_named_version(report->arena, &diagnosis->settings);
  if (diagnosis->settings.has_provider) report->provider = uk_providers[diagnosis->settings.provider].name;
}

void uk_report_diagnosis(unknot_report *report, const uk_diagnosis *diagnosis) {
  uk_model *model = diagnosis->model;
  if (diagnosis->unreadable.message) {
    uk_report_decline(report, model->source.from.name, diagnosis->unreadable.message, diagnosis->unreadable.help);
    report->findings.at[0].line = model->source.text ? model->source.text->fault_line : 0;
    return;
  }
  report->file = uk_report_text(report, model->source.from.name);
  report->format = model->container->name;
  uk_report_settings(report, diagnosis);
  uk_report_set_verdict(report, uk_verdict_of(diagnosis));
  report->has_cycle = diagnosis->has_cycle;
  report->has_stats = true;
  report->stats =
      (uk_stats){model->nodes.count, model->edge_count, model->scopes.count, count_loops(diagnosis->arena, model)};
  if (report->verdict == UNKNOT_VERDICT_OK) {
    conclude_sound(report, diagnosis);
  } else {
    report->summary = summarize_errors(report, diagnosis);
    report->next_step = advise_on_errors(report->arena, diagnosis);
  }
  for (unknot_severity severity = UNKNOT_ERROR; severity <= UNKNOT_NOTE; severity++)
    report->counts[severity] = uk_count_severity(diagnosis, severity);
  report->ignored = diagnosis->ignored;
  for (uk_code code = 0; code < UK_CODE_COUNT; code++) report->unlisted[code] = uk_count_code(diagnosis, code);
  uk_report_findings(report, diagnosis);
  for (uint32_t i = 0; i < diagnosis->notices.count; i++)
    uk_report_add_notice(report, UNKNOT_NOTE, diagnosis->notices.at[i]);
}
