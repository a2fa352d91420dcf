/* What other jobs ask of an inference. */
#include "infer/inference.h"

enum { SHOWN_ELEMENTS = 8 };

const uk_fact *uk_fact_of_port(const uk_inference *self, uk_ref definition, uint32_t port) {
  const uk_fact *fact = self ? uk_port_fact(self, definition, port) : NULL;
  return fact ? fact : &uk_unknown_fact;
}

const uk_fact *uk_fact_of(const uk_inference *self, uk_ref definition) { return uk_fact_of_port(self, definition, 0); }

uint32_t uk_port_read_by(const uk_inference *self, uk_ref use) {
  if (!self || use == UK_NONE) return UK_NONE;
  if (!self->ops->port || uk_producer(self->model, uk_use_definition(self->model, use)) == UK_NONE) return 0;
  return self->ops->port(self->diagnosis, self->state, use);
}

const uk_fact *uk_fact_of_use(const uk_inference *self, uk_ref use) {
  if (!self || use == UK_NONE) return &uk_unknown_fact;
  return uk_fact_of_port(self, uk_use_definition(self->model, use), uk_port_read_by(self, use));
}

uint32_t uk_port_count(const uk_inference *self, uk_ref definition) {
  if (!self || definition == UK_NONE) return 0;
  return self->ports && !(definition & UK_VALUE_BIT) && self->ports[definition].is_set ? self->ports[definition].count
                                                                                       : 1;
}

const char *uk_show_inferred_type(uk_arena *arena, const uk_inference *self, uk_type type) {
  return self ? uk_show_type(arena, &self->model->names, type, uk_put_size, self->sizes) : "?";
}

static void put_element(uk_text *text, const uk_inference *self, const uk_fact *fact, uint32_t i) {
  if (fact->floats)
    uk_put(text, uk_show_float(text->arena, fact->floats[i]));
  else if (fact->type.element == UK_BOOL && uk_size_is_number(fact->integers[i]))
    uk_put(text, fact->integers[i] ? "true" : "false");
  else
    uk_put_size(text, self->sizes, fact->integers[i]);
}

const char *uk_show_fact(uk_arena *arena, const uk_inference *self, const uk_fact *fact) {
  const char *type = uk_show_inferred_type(arena, self, fact->type);
  /* The content of a small weight is only noise. */
  bool is_shown = fact->integers ? fact->divisor == 0 || fact->divisor == 1 : fact->floats && fact->count == 1;
  if (!is_shown || fact->count == 0 || fact->count > SHOWN_ELEMENTS || !fact->type.has_rank || fact->type.rank > 1)
    return type;
  uk_text text = {.arena = arena};
  uk_print(&text, "%s = %s", type, fact->type.rank ? "[" : "");
  for (uint32_t i = 0; i < fact->count; i++) {
    if (i > 0) uk_put(&text, ",");
    put_element(&text, self, fact, i);
  }
  if (fact->type.rank) uk_put(&text, "]");
  return uk_text_string(&text);
}

uk_sizes *uk_sizes_of(const uk_inference *self) { return self ? self->sizes : NULL; }

void *uk_format_state(const uk_inference *self) { return self ? self->state : NULL; }

const uk_stale_declaration *uk_stale_declarations(const uk_inference *self, uint32_t *count) {
  *count = self ? self->stale.count : 0;
  return self ? self->stale.at : NULL;
}

uk_type uk_type_as_named(uk_arena *arena, const uk_inference *self, uk_type declared) {
  uk_size *dims = UK_NEW(arena, uk_size, declared.rank);
  for (uint32_t i = 0; i < declared.rank; i++)
    dims[i] = uk_size_is_number(declared.dims[i]) ? declared.dims[i] : uk_size_of_name(self, declared.dims[i]);
  declared.dims = dims;
  return declared;
}
