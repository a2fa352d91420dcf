/* Faults of the file as a whole, which protobuf itself refuses. */
#include "base/limits.h"
#include "check/rules.h"
#include "proto/text_format.h"

enum { MAX_PROTOBUF_SUBGRAPH_DEPTH = 32 };

static void check_size(uk_diagnosis *self) {
  const uk_model *model = self->model;
  if (model->source.from.length <= UK_MAX_PROTOBUF) return;
  uk_finding *finding = uk_add_finding(self, UK_CODE_MALFORMED, UNKNOT_ERROR, 0);
  finding->message = uk_format(self->arena, "the file has %s, and protobuf stops at 2 GiB",
                               uk_counted(self->arena, model->source.from.length, "byte"));
  finding->help = model->format == UK_ONNX ? "Save the weights as external data, which has no such limit."
                                           : "Keep the weights in variables, which are saved beside the graph.";
}

static void check_depth(uk_diagnosis *self) {
  const uk_model *model = self->model;
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    if (model->scopes.at[s].depth <= MAX_PROTOBUF_SUBGRAPH_DEPTH) continue;
    /* Not even a training graph may be this deep, since the file does not parse. */
    uk_finding *finding =
        uk_add_finding(self, UK_CODE_MALFORMED, UNKNOT_ERROR, model->scopes.at[s].is_training ? 0 : s);
    finding->message = "subgraphs nest more than 32 levels deep, which protobuf does not parse";
    finding->help = "Flatten the control flow, or move the inner levels into functions.";
    return;
  }
}

static void check_byte_order_mark(uk_diagnosis *self) {
  if (!self->model->source.text || self->model->source.text->start == 0) return;
  uk_add_repair(self, UK_REPAIR_DROP_BYTE_ORDER_MARK, UK_CODE_BYTE_ORDER_MARK, 0);
  uk_finding *finding = uk_add_finding(self, UK_CODE_BYTE_ORDER_MARK, UNKNOT_WARNING, 0);
  finding->fixable = true;
  finding->message = "the file starts with a byte-order mark, which TensorFlow's parser refuses";
  finding->help = "Some editors add one. 'unknot fix' removes it.";
}

void uk_check_file(uk_diagnosis *self) {
  check_size(self);
  check_depth(self);
  check_byte_order_mark(self);
}
