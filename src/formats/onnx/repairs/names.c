#include "formats/onnx/repairs/names.h"

enum { LONGEST_STEM = 4096 };

uk_namer uk_namer_new(uk_round *round) {
  uk_namer self = {.round = round, .suffixes.arena = round->arena};
  uk_names_init(&self.made, round->arena);
  return self;
}

uk_name uk_namer_make(uk_namer *self, uk_name stem) {
  const uk_model *model = self->round->model;
  if (uk_name_bytes(model, stem).length > LONGEST_STEM) stem = 0;
  uk_text text = {.arena = self->round->arena};
  uk_append(&text, stem ? uk_name_bytes(model, stem) : uk_bytes_of("unused"));
  uint32_t stem_length = text.count, suffix = uk_name_mark(&self->suffixes, stem, 0);
  do {
    text.count = stem_length;
    uk_print(&text, "_%u", ++suffix);
  } while (uk_names_find(&model->names, uk_text_bytes(&text)) != UK_NONE ||
           uk_names_find(&self->made, uk_text_bytes(&text)) != UK_NONE);
  uk_name_mark(&self->suffixes, stem, suffix);
  return uk_intern(&self->made, uk_text_bytes(&text));
}
