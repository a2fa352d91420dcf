#include "formats/tensorflow/rules/rules.h"
#include "wire/text_format.h"

static void check_byte_order_mark(uk_diagnosis *self) {
  if (!self->model->source.text || self->model->source.text->start == 0) return;
  uk_add_repair(self, &uk_repair_drop_byte_order_mark, UK_CODE_BYTE_ORDER_MARK, 0);
  uk_finding *finding = uk_add_finding(self, UK_CODE_BYTE_ORDER_MARK, UNKNOT_WARNING, 0);
  finding->fixable = true;
  finding->message = "the file starts with a byte-order mark, which TensorFlow's parser refuses";
  finding->help = "Some editors add one. The repair removes it.";
}

const uk_rule uk_rule_byte_order_mark = {
    .name = "byte-order-mark",
    .summary = "A text model starts with a byte-order mark.",
    .meaning = "Some editors on Windows add one. unknot reads past it, but TensorFlow's text parser refuses the file.",
    .example = "EF BB BF 6E 6F 64 65    # the mark, then \"node\"",
    .cure = "`unknot fix` drops the mark. Save the file as UTF-8 without one.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .format = &uk_tensorflow,
    .stage = UK_STAGE_SYNTAX,
    .check = check_byte_order_mark,
};
