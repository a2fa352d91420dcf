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

static uint32_t count_fixable(const uk_diagnosis *self, unknot_severity severity, uint32_t *listed) {
  uint32_t fixable = 0;
  for (uint32_t i = 0; i < self->findings.count; i++) {
    *listed += self->findings.at[i]->severity == severity;
    fixable += self->findings.at[i]->severity == severity && self->findings.at[i]->fixable;
  }
  return fixable;
}

static void conclude_sound(unknot_report *report, const uk_diagnosis *self, uint32_t loops) {
  const char *legal = loops == 0   ? ""
                      : loops == 1 ? " Its loop is legal."
                                   : uk_format(self->arena, " Its %s loops are legal.", uk_number(self->arena, loops));
  uk_report_set_string(report, "summary",
                       self->ignored > 0 ? "No error, apart from findings that were ignored."
                                         : uk_format(self->arena, "No cycle, and no other structural error.%s", legal));
  uint32_t warnings = 0, fixable = count_fixable(self, UNKNOT_WARNING, &warnings);
  uk_report_set_string(
      report, "next_step",
      fixable > 0
          ? "Some tools refuse what the warnings describe. Repairing the model clears those that are safe to clear."
          : "If a tool still refuses this file as cyclic or unsorted, look at that tool: its known hazards, or the "
            "stage that breaks the graph.");
  uk_report_set_string(report, "limit", self->limit ? self->limit : UK_LIMIT_OF_OK);
}

static void conclude_broken(unknot_report *report, const uk_diagnosis *self) {
  uint32_t errors = 0, fixable = count_fixable(self, UNKNOT_ERROR, &errors),
           cycles = self->counts[UK_CODE_CYCLE][UNKNOT_ERROR];
  const char *summary = self->has_cycle ? "The model has structural errors."
                                        : "There is no cycle, but the model has other structural errors.";
  if (cycles > 0)
    summary = cycles == 1 ? "The model has a cycle, which no order can cure."
                          : uk_format(self->arena, "The model has %s, which no order can cure.",
                                      uk_counted(self->arena, cycles, "cycle"));
  else if (self->counts[UK_CODE_RECURSIVE_FUNCTION][UNKNOT_ERROR] > 0)
    summary = "The model's functions call themselves, which no order can cure.";
  else if (report->verdict == UNKNOT_VERDICT_UNSORTED && !self->has_cycle)
    summary = "There is no cycle: the nodes are only listed in the wrong order.";
  uk_report_set_string(report, "summary", summary);
  const char *next = cycles > 0 ? "Remove or redirect the suspect edge, in the code or tool that added it."
                                : "No repair is safe to make automatically. Each finding says what to change.";
  if (fixable == errors)
    next = "Every error can be repaired without changing what the model computes.";
  else if (fixable > 0)
    next = uk_format(self->arena, "%s of the errors can be repaired safely. The other findings say what to change.",
                     uk_number(self->arena, fixable));
  uk_report_set_string(report, "next_step", next);
}

/* About how many objects a finding's JSON has. Each place in it spells out every level of its scope. */
static uint64_t weight_of(const uk_model *model, const uk_finding *finding) {
  uint64_t weight = 1 + model->scopes.at[finding->scope].depth;
  for (uint32_t i = 0; i < finding->sites.count; i++) weight += 1 + model->scopes.at[finding->sites.at[i].scope].depth;
  return weight;
}

static void add_findings(unknot_report *report, const uk_diagnosis *self) {
  enum { MAX_WEIGHT = 400000 }; /* of the findings of one code */
  uint64_t weights[UK_CODE_COUNT] = {0};
  uint32_t listed[UK_CODE_COUNT] = {0};
  cJSON *findings = uk_report_list(report, "findings"), *unlisted = NULL;
  for (uint32_t i = 0; i < self->findings.count; i++) {
    const uk_finding *finding = self->findings.at[i];
    if (weights[finding->code] >= MAX_WEIGHT) continue;
    weights[finding->code] += weight_of(self->model, finding);
    listed[finding->code]++;
    uk_json_add_finding(report->arena, findings, self->model, finding);
  }
  for (uk_code code = 0; code < UK_CODE_COUNT; code++) {
    uint32_t count = uk_count_code(self, code) - listed[code];
    if (count > 0 && !unlisted) unlisted = uk_json_add_object(report->arena, report->json, "unlisted");
    if (count > 0) uk_json_add_number(report->arena, unlisted, uk_code_name(code), count);
  }
}

void uk_report_diagnosis(unknot_report *report, const uk_diagnosis *diagnosis) {
  uk_model *model = diagnosis->model;
  uk_arena *arena = report->arena;
  const char *name = model->source.from.name;
  if (diagnosis->unreadable.message) {
    uk_report_decline(report, name, diagnosis->unreadable.message, diagnosis->unreadable.help);
    uint32_t line = model->source.text ? model->source.text->fault_line : 0;
    if (line > 0) uk_json_add_number(arena, uk_report_list(report, "findings")->child, "line", line);
    return;
  }
  uint32_t loops = count_loops(diagnosis->arena, model);
  uk_report_set_string(report, "file", name ? name : "");
  uk_report_set_string(report, "format", model->container->name);
  uk_report_set_verdict(report, uk_verdict_of(diagnosis));
  uk_json_add_bool(arena, report->json, "has_cycle", diagnosis->has_cycle);
  if (report->verdict == UNKNOT_VERDICT_OK)
    conclude_sound(report, diagnosis, loops);
  else
    conclude_broken(report, diagnosis);

  cJSON *stats = uk_json_add_object(arena, report->json, "stats");
  uk_json_add_number(arena, stats, "nodes", model->nodes.count);
  uk_json_add_number(arena, stats, "edges", model->edge_count);
  uk_json_add_number(arena, stats, "graphs", model->scopes.count);
  uk_json_add_number(arena, stats, "loops", loops);
  for (unknot_severity severity = UNKNOT_ERROR; severity <= UNKNOT_NOTE; severity++)
    report->counts[severity] = uk_count_severity(diagnosis, severity);
  uk_report_add_counts(report);
  if (diagnosis->ignored > 0) uk_json_add_number(arena, report->json, "ignored", diagnosis->ignored);
  add_findings(report, diagnosis);
  for (uint32_t i = 0; i < diagnosis->notices.count; i++)
    uk_report_add_notice(report, UNKNOT_NOTE, diagnosis->notices.at[i]);
}
