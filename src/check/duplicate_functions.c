#include "check/rules.h"
#include "wire/compare.h"

static void report_functions(uk_diagnosis *self, const uk_function_key *copies, uint32_t count) {
  uk_model *model = self->model;
  bool identical = true;
  for (uint32_t i = 1; identical && i < count; i++)
    identical = uk_same_message(&model->source, model->scopes.at[copies->scope].span,
                                model->scopes.at[copies[i].scope].span, model->format->function_schema, 0);
  if (identical && model->format->check->allows_identical_functions) return;
  for (uint32_t i = 1; identical && i < count; i++)
    uk_add_repair(self, &uk_repair_drop_function, UK_CODE_DUPLICATE_FUNCTION, copies[i].scope);
  uk_finding *finding = model->format->check->add_duplicate_function(self, copies->scope, identical);
  if (!finding) return;
  finding->value = copies->name;
  finding->count = count;
  finding->fixable = identical;
  finding->likeness = identical ? UK_IDENTICAL : UK_DIFFERENT;
  finding->message = uk_format(self->arena, "%s %s functions are called %s", uk_number(self->arena, count),
                               identical ? "identical" : "different", uk_quote(self, copies->name));
  finding->help =
      identical ? "The repair keeps the first copy and drops the rest."
                : "Only you can tell which one each caller means. Remove a function, or rename it with its callers.";
  for (uint32_t i = 0; i < count; i++) {
    const uk_scope *copy = &model->scopes.at[copies[i].scope];
    uk_add_declaration(self, finding, copies[i].scope,
                       uk_wants_site(finding) ? uk_format(self->arena, "function #%u, of %s", copy->position,
                                                          uk_counted(self->arena, copy->node_count, "node"))
                                              : NULL);
  }
}

static void check_duplicate_functions(uk_diagnosis *self) {
  const uk_model *model = self->model;
  for (uint32_t start = 0, end = 0; start < model->functions.count; start = end) {
    uk_function_key key = model->functions.at[start];
    for (; end < model->functions.count; end++) {
      key.scope = model->functions.at[end].scope;
      if (uk_compare_function_keys(&key, &model->functions.at[end]) != 0) break;
    }
    if (end - start > 1) report_functions(self, &model->functions.at[start], end - start);
  }
}

const uk_rule uk_rule_duplicate_function = {
    .name = "duplicate-function",
    .summary = "Two functions have the same domain, name and overload.",
    .meaning = "Tools disagree on which one a call means. Identical copies are only a warning.",
    .example = "function local.Gelu(x) { ... }\n"
               "function local.Gelu(x) { ... }    # again",
    .cure = "`unknot fix` drops an identical copy. If they differ, rename one or give it an overload, and update its "
            "callers.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .stage = UK_STAGE_NAMES,
    .check = check_duplicate_functions,
};
