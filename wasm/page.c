/* What only the page calls. */
#include "api/request.h"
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
