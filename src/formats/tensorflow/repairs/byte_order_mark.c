#include "formats/tensorflow/repairs/repairs.h"
#include "wire/text_format.h"

static void drop_mark(uk_round *round, const uk_repair *repairs, uint32_t count) {
  (void)count;
  uk_edit_replace(&round->edits, (uk_span){0, round->model->source.text->start}, uk_bytes_of(""));
  if (uk_count_change(round))
    uk_log_change(round, "drop-byte-order-mark", repairs->code, 0, "removed the byte-order mark");
}

const uk_repair_kind uk_repair_drop_byte_order_mark = {.apply = drop_mark};
