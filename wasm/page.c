/* What only the page calls. */
#include "findings/settings.h"
#include "js.h"

_Static_assert(offsetof(uk_target, title) == sizeof(char *) && offsetof(uk_target, versions) == 2 * sizeof(char *),
               "web/targets.mjs reads a target as three words");

const struct uk_target *uk_js_target(uint32_t index) { return uk_targets[index].name ? &uk_targets[index] : NULL; }

unknot_status uk_js_view_new(unknot_model *model, const uk_js_settings *settings, uk_view **view, unknot_error *error) {
  unknot_check_options options;
  unknot_status status = uk_js_read_settings(settings, &options, error);
  return status != UNKNOT_OK ? status : uk_view_new(model, &options, view, error);
}
