#include "findings/offer.h"

static void add_help(uk_diagnosis *self, uk_finding *finding, const char *subject, const char *effect) {
  finding->help = uk_format(self->arena, "%s%s%s %s.", finding->help ? finding->help : "", finding->help ? " " : "",
                            subject, effect);
}

void uk_offer_repair(uk_diagnosis *self, uk_finding *finding, const char *effect) {
  if (!finding || finding->fixable) return;
  finding->fixable = true;
  add_help(self, finding, "The repair", effect);
}

void uk_offer_guess(uk_diagnosis *self, uk_finding *finding, const char *effect) {
  if (!finding || finding->has_guess) return;
  finding->has_guess = true;
  add_help(self, finding, "On request, a guess", effect);
}

void uk_offer_action(uk_diagnosis *self, uk_finding *finding, uk_action action) {
  if (finding) UK_PUSH(self->arena, finding->actions, action);
}

void uk_add_repair_actions(uk_diagnosis *self) {
  const uk_settings *settings = &self->settings;
  /* With these, fix sees what this check saw. */
  uk_action fix = {.command = "fix",
                   .target = settings->target ? uk_show_target(self->arena, settings) : NULL,
                   .provider = settings->provider ? uk_providers[settings->provider].name : NULL};
  bool has_feed = settings->input_count + settings->dim_count > 0 && !settings->is_whole_feed;
  for (uint32_t i = 0; i < self->findings.count; i++) {
    uk_finding *finding = self->findings.at[i];
    fix.with_feed = has_feed && uk_rules[finding->code]->level > UNKNOT_LEVEL_STRUCTURE;
    fix.guess = NULL;
    if (finding->fixable) uk_offer_action(self, finding, fix);
    fix.guess = uk_code_name(finding->fault);
    if (finding->has_guess) uk_offer_action(self, finding, fix);
  }
}
