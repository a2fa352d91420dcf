#include "info/tensors.h"

#include "info/values.h"
#include "values/survey.h"

#include <math.h>

static uk_tensor_record record_tensor(uk_recorder *recorder, const uk_weight *weight) {
  const uk_model *model = recorder->model;
  const uk_statistics *numbers = &weight->statistics;
  uk_element element = weight->type.element;
  bool is_wide = element == UK_FLOAT32 || element == UK_FLOAT64 || element == UK_BFLOAT16;
  return (uk_tensor_record){.value = {uk_record_name(recorder, uk_definition_name(model, weight->definition)),
                                      uk_record_type(recorder, NULL, weight->type),
                                      uk_record_graph(recorder, uk_definition_scope(model, weight->definition)), NULL},
                            .unread = weight->obstacle ? uk_report_text(recorder->report, weight->obstacle) : NULL,
                            .elements = numbers->count,
                            .min = numbers->finite > 0 ? numbers->lowest : NAN,
                            .max = numbers->finite > 0 ? numbers->highest : NAN,
                            .zeros = numbers->zeros,
                            .nans = numbers->nans.count,
                            .infinities = numbers->infinities.count,
                            .overflow_in_float16 = is_wide ? numbers->overflowing.count : 0,
                            .vanish_in_float16 = is_wide ? numbers->vanishing : 0};
}

void uk_record_tensors(uk_recorder *recorder, const uk_diagnosis *diagnosis, uk_info_report *info) {
  const uk_weights *weights = diagnosis->values ? diagnosis->values->weights : NULL;
  if (!weights) return;
  info->has_tensors = true;
  UK_EACH_RECORD(uk_weight, weight, weights->all) {
    UK_PUSH(recorder->report->arena, info->tensors, record_tensor(recorder, weight));
  }
}
