/* What only the page calls. */
#include "api/request.h"
#include "findings/settings.h"
#include "js.h"

typedef struct view_call {
  unknot_model *model;
  uk_view **view;
} view_call;

static unknot_status new_view(uk_request *request, void *context, unknot_error *error) {
  const view_call *call = context;
  return uk_view_new(call->model, &request->options.check, call->view, error);
}

unknot_status uk_js_view_new(const char *request, unknot_model *model, uk_view **view, unknot_error *error) {
  return uk_with_request(request, new_view, &(view_call){model, view}, error);
}

static unknot_status validate_provider(uk_request *request, void *context, unknot_error *error) {
  (void)context;
  const unknot_check_options *options = &request->options.check;
  return uk_validate_provider(options->target, options->target_version, options->provider, error);
}

unknot_status uk_js_validate_provider(const char *request, unknot_error *error) {
  return uk_with_request(request, validate_provider, NULL, error);
}
