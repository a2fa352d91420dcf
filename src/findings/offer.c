#include "findings/offer.h"

/* The options that make fix see what this check saw. */
static void put_settings(uk_text *text, const uk_settings *settings) {
  if (settings->target) uk_print(text, " --target %s", uk_show_target(text->arena, settings));
  if (settings->provider) uk_print(text, " --provider %s", uk_providers[settings->provider].name);
  for (size_t i = 0; i < settings->input_count; i++)
    uk_print(text, " --input %s \"%s\"", uk_show(text->arena, uk_bytes_of(settings->inputs[i].name)),
             uk_show(text->arena, uk_bytes_of(settings->inputs[i].shape)));
}

static void name_command(uk_diagnosis *self, uk_finding *finding, bool is_guess, const char *effect) {
  uk_text help = {.arena = self->arena};
  if (finding->help) uk_print(&help, "%s ", finding->help);
  uk_put(&help, "'unknot fix");
  if (is_guess) uk_print(&help, " --guess %s", uk_code_name(finding->code));
  if (uk_rules[finding->code]->level > UNKNOT_LEVEL_STRUCTURE) put_settings(&help, &self->settings);
  uk_print(&help, "' %s.", effect);
  finding->help = uk_text_string(&help);
}

void uk_offer_repair(uk_diagnosis *self, uk_finding *finding, const char *effect) {
  if (!finding || finding->fixable) return;
  finding->fixable = true;
  name_command(self, finding, false, effect);
}

void uk_offer_guess(uk_diagnosis *self, uk_finding *finding, const char *effect) {
  if (!finding || finding->has_guess) return;
  finding->has_guess = true;
  name_command(self, finding, true, effect);
}
