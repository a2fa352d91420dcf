#include "model/describe.h"

enum { SHOWN_LEVELS = 8 }; /* of a deeper scope, the innermost */

const char *uk_show_name(uk_arena *arena, const uk_model *model, uk_name name) {
  return uk_show(arena, uk_name_bytes(model, name));
}

const char *uk_quote_name(uk_arena *arena, const uk_model *model, uk_name name) {
  return uk_format(arena, "\"%s\"", uk_show_name(arena, model, name));
}

uk_bytes uk_node_label(uk_arena *arena, const uk_model *model, uint32_t node) {
  if (model->nodes.at[node].name) return uk_name_bytes(model, model->nodes.at[node].name);
  const char *op = uk_show_name(arena, model, model->nodes.at[node].op);
  return uk_bytes_of(uk_format(arena, "%s#%u", op, uk_node_index(model, node)));
}

const char *uk_show_node(uk_arena *arena, const uk_model *model, uint32_t node) {
  return uk_show(arena, uk_node_label(arena, model, node));
}

const char *uk_show_node_and_op(uk_arena *arena, const uk_model *model, uint32_t node) {
  const char *label = uk_show_node(arena, model, node);
  if (!model->nodes.at[node].name || !model->nodes.at[node].op) return label;
  return uk_format(arena, "%s (%s)", label, uk_show_name(arena, model, model->nodes.at[node].op));
}

static const char *show_attribute(uk_arena *arena, const uk_model *model, const uk_scope *scope) {
  const char *name = uk_show_name(arena, model, scope->attribute);
  return scope->part_tag ? name : uk_format(arena, "%s[%u]", name, scope->position);
}

static const char *show_outermost(uk_arena *arena, const uk_model *model, const uk_scope *scope) {
  uk_text text = {.arena = arena};
  if (scope->kind == UK_SCOPE_MAIN) {
    uk_put(&text, "main");
  } else if (scope->kind == UK_SCOPE_FUNCTION) {
    uk_put(&text, "function ");
    if (scope->domain) uk_print(&text, "%s.", uk_show_name(arena, model, scope->domain));
    uk_put(&text, uk_show_name(arena, model, scope->name));
    if (scope->overload) uk_print(&text, ":%s", uk_show_name(arena, model, scope->overload));
  } else {
    uk_print(&text, "training %u %s", scope->position,
             scope->kind == UK_SCOPE_ALGORITHM ? "algorithm" : "initialization");
  }
  const uk_scope *meta_graph = &model->scopes.at[scope->main];
  if (meta_graph->attribute)
    uk_print(&text, " [%s]", uk_show_name(arena, model, meta_graph->attribute));
  else if (meta_graph->position)
    uk_print(&text, " [meta graph %u]", meta_graph->position);
  return uk_text_string(&text);
}

/* Appends the steps below `outer` down to `inner`, each an owner and an attribute, but for the first one's owner. */
static void put_steps(uk_text *text, const uk_model *model, uint32_t outer, uint32_t inner, const char *separator,
                      uint32_t levels) {
  const uk_scope *scope = &model->scopes.at[inner];
  if (scope->parent != outer) {
    if (levels > 1)
      put_steps(text, model, outer, scope->parent, separator, levels - 1);
    else
      uk_put(text, "…");
    uk_print(text, "%s%s%s", separator, uk_show_node(text->arena, model, scope->owner), separator);
  }
  uk_put(text, show_attribute(text->arena, model, scope));
}

const char *uk_show_way_down(uk_arena *arena, const uk_model *model, uint32_t outer, uint32_t inner) {
  uk_text text = {.arena = arena};
  put_steps(&text, model, outer, inner, " > ", SHOWN_LEVELS);
  return uk_text_string(&text);
}

const char *uk_show_scope(uk_arena *arena, const uk_model *model, uint32_t scope) {
  uint32_t top = scope;
  while (model->scopes.at[top].kind == UK_SCOPE_SUBGRAPH) top = model->scopes.at[top].parent;
  const char *outermost = show_outermost(arena, model, &model->scopes.at[top]);
  if (top == scope) return outermost;
  uk_text text = {.arena = arena};
  uk_print(&text, "%s/%s/", outermost, uk_show_node(arena, model, uk_enclosing_node(model, scope, top)));
  put_steps(&text, model, top, scope, "/", SHOWN_LEVELS);
  return uk_text_string(&text);
}

const char *uk_show_definition(uk_arena *arena, const uk_model *model, uk_ref definition) {
  const uk_value *value = uk_ref_value(model, definition);
  if (!value)
    return uk_format(arena, "an output of %s", uk_show_node_and_op(arena, model, uk_producer(model, definition)));
  if (value->kind == UK_VALUE_INITIALIZER) return "an initializer";
  if (value->kind == UK_VALUE_SPARSE_INITIALIZER) return "a sparse initializer";
  return model->scopes.at[value->scope].kind == UK_SCOPE_FUNCTION ? "a function input" : "a graph input";
}

uint32_t uk_pick_node(const uk_model *model, uint32_t scope, const char *text) {
  const uk_scope *home = &model->scopes.at[scope];
  uk_arena *arena = model->arena;
  uk_bytes wanted = uk_bytes_of(text);
  uk_name name = wanted.length ? uk_names_find(&model->names, wanted) : UK_NONE;
  uint32_t found = UK_NONE;
  UK_EACH_NODE(n, home) {
    if (model->nodes.at[n].name != name) continue;
    if (found != UK_NONE)
      uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT,
              "several nodes are called \"%s\": pick one by index, as '#%u' or '#%u'", uk_show(arena, wanted),
              found - home->first_node, n - home->first_node);
    found = n;
  }
  if (found != UK_NONE) return found;

  const char *sign = strrchr(text, '#');
  uint64_t index = 0;
  if (sign && uk_bytes_decimal(uk_bytes_of(sign + 1), &index) && index < home->node_count) {
    found = home->first_node + (uint32_t)index;
    if (sign == text || uk_bytes_equal(uk_node_label(arena, model, found), wanted)) return found;
  }
  uk_fail(arena->job, UNKNOT_INVALID_ARGUMENT, "graph %s has no node \"%s\": give a name, or '#' and an index below %u",
          uk_show_scope(arena, model, scope), uk_show(arena, wanted), home->node_count);
}
