/* Tells all that is known of one item. */
#include "infer/ops.h"
#include "view/outputs.h"

#include <inttypes.h>

enum { FIRST_ROWS = 100, FIRST_READERS = 10 };

/* Adds what stands at the other end of an edge. */
static void add_end(const uk_question *question, cJSON *end, uint32_t item) {
  uk_arena *arena = question->arena;
  const uk_model *model = question->model;
  const uk_value *value = uk_ref_value(model, item);
  uk_json_add_number(arena, end, "item", item);
  uk_json_add_string(arena, end, "label", value ? uk_value_kind_name(value) : uk_show_node_and_op(arena, model, item));
}

static void add_read(uk_page *page, uk_ref use) {
  cJSON *row = uk_page_next(page);
  if (!row) return;
  uk_arena *arena = page->question->arena;
  const uk_model *model = page->question->model;
  const uk_value *value = uk_ref_value(model, use);
  uk_ref definition = uk_use_definition(model, use);
  uint32_t home = definition == UK_NONE ? uk_use_scope(model, use) : uk_definition_scope(model, definition);
  const char *type = uk_show_type_read(arena, page->question->view, use);
  uk_json_add_string(arena, row, "name", uk_show_name(arena, model, value ? value->text : model->uses.at[use].text));
  uk_json_add_string(arena, row, "kind", uk_edge_kind_name(uk_edge_kind_of(model, home, use)));
  if (type) uk_json_add_string(arena, row, "type", type);
  if (definition != UK_NONE)
    add_end(page->question, uk_json_add_object(arena, row, "from"), uk_item_defining(model, definition));
}

static void list_inputs(uk_page *page, uint32_t item) {
  const uk_model *model = page->question->model;
  const uk_value *value = uk_ref_value(model, item);
  if (!value)
    UK_EACH_USE(u, &model->nodes.at[item]) add_read(page, u);
  else if (uk_value_uses(value))
    add_read(page, item);
}

static void list_outer_reads(uk_page *page, uint32_t item) {
  if (item & UK_VALUE_BIT) return;
  uk_ids uses = uk_outer_reads(page->question->arena, page->question->model, item);
  UK_EACH(i, 0, uses.count) add_read(page, uses.at[i]);
}

static void add_readers(uk_page page, const uk_view_output *output) {
  UK_EACH(r, 0, output->readers.count) {
    cJSON *row = uk_page_next(&page);
    if (row) add_end(page.question, row, uk_item_reading(page.question->model, output->readers.at[r]));
  }
  uk_page_end(&page);
}

static void list_outputs(uk_page *page, uint32_t item) {
  const uk_question *question = page->question;
  uk_arena *arena = question->arena;
  uk_view_outputs outputs = uk_outputs_of(arena, question->view, item);
  UK_EACH(o, 0, outputs.count) {
    const uk_view_output *output = &outputs.at[o];
    if (output->is_control) uk_json_add_bool(arena, page->json, "has_control", true);
    cJSON *row = uk_page_next(page);
    if (!row) continue;
    uk_json_add_string(arena, row, "name", uk_show(arena, output->name));
    uk_json_add_string(arena, row, "kind", uk_edge_kind_name(output->is_control ? UK_EDGE_CONTROL : UK_EDGE_DATA));
    const char *type = uk_show_known(arena, question->view, output->fact);
    if (type) uk_json_add_string(arena, row, "type", type);
    add_readers(uk_page_within(question, row, "readers", FIRST_READERS), output);
  }
}

static void add_graph(uk_page *page, uint32_t scope) {
  cJSON *row = scope == UK_NONE ? NULL : uk_page_next(page);
  if (!row) return;
  uk_arena *arena = page->question->arena;
  uk_json_add_number(arena, row, "scope", scope);
  uk_json_add_string(arena, row, "label", uk_show_scope_briefly(arena, page->question->model, scope));
}

/* Its subgraphs, and the functions that it calls. */
static void list_graphs(uk_page *page, uint32_t item) {
  if (item & UK_VALUE_BIT) return;
  const uk_model *model = page->question->model;
  uint32_t scope = model->nodes.at[item].scope;
  add_graph(page, uk_callee(model, item));
  UK_EACH_CHILD(child, model, &model->scopes.at[scope]) {
    if (model->scopes.at[child].owner == item) add_graph(page, child);
  }
  UK_EACH(c, 0, model->calls.count) {
    if (model->calls.at[c].node == item) add_graph(page, uk_find_function(model, scope, model->calls.at[c].name, 0, 0));
  }
}

/* Its type, and its elements if there are few enough to be read. */
static const char *show_tensor(uk_arena *arena, uk_model *model, const uk_tensor *tensor) {
  uk_text text = {.arena = arena};
  uk_put(&text, uk_show_type(arena, &model->names, tensor->type, NULL, NULL));
  uk_content content = uk_content_of(arena, model, tensor);
  bool is_list = tensor->type.rank > 0;
  UK_EACH(i, 0, content.count) {
    uk_put(&text, i > 0 ? ", " : is_list ? " = [" : " = ");
    if (content.integers)
      uk_print(&text, "%" PRId64, content.integers[i]);
    else
      uk_put(&text, uk_show_float(arena, content.floats[i]));
  }
  if (is_list && content.count > 0) uk_put(&text, "]");
  return uk_text_string(&text);
}

static const char *show_list(uk_arena *arena, const uk_model *model, const uk_attribute *list) {
  uk_text text = {.arena = arena};
  UK_EACH(i, 0, list->count) {
    uk_attribute one = *list;
    one.is_list = false;
    switch (list->kind) {
    case UK_ATTRIBUTE_INT:
    case UK_ATTRIBUTE_BOOL: one.integers += i; break;
    case UK_ATTRIBUTE_FLOAT: one.floats += i; break;
    case UK_ATTRIBUTE_STRING:
    case UK_ATTRIBUTE_FUNCTION: one.strings += i; break;
    case UK_ATTRIBUTE_TYPE:
    case UK_ATTRIBUTE_SHAPE: one.types += i; break;
    default: one.tensors += i;
    }
    uk_print(&text, "%s%s", i > 0 ? ", " : "[", uk_show_attribute(arena, model, &one));
  }
  uk_put(&text, "]");
  return uk_text_string(&text);
}

/* Whether it is a plain number that stands for an element type, as a Cast's is. */
static bool names_element(const uk_model *model, const uk_attribute *attribute) {
  bool is_named_so = uk_name_is(model, attribute->name, "to") || uk_name_is(model, attribute->name, "dtype") ||
                     uk_name_is(model, attribute->name, "output_dtype");
  return is_named_so && model->format->names_values && attribute->kind == UK_ATTRIBUTE_INT &&
         *attribute->integers > 0 && *attribute->integers <= UK_INT2;
}

/* In full, where a message would shorten it. */
static const char *show_attribute(uk_arena *arena, uk_model *model, const uk_attribute *attribute) {
  if (attribute->reference || !attribute->integers || attribute->count == 0)
    return uk_show_attribute(arena, model, attribute);
  if (attribute->is_list) return show_list(arena, model, attribute);
  if (attribute->kind == UK_ATTRIBUTE_TENSOR) return show_tensor(arena, model, attribute->tensors);
  if (!names_element(model, attribute)) return uk_show_attribute(arena, model, attribute);
  return uk_format(arena, "%s (%d)", uk_element_name((uk_element)*attribute->integers), (int)*attribute->integers);
}

static void list_attributes(uk_page *page, uint32_t item) {
  if (item & UK_VALUE_BIT) return;
  uk_arena *arena = page->question->arena;
  uk_model *model = page->question->model;
  uk_attributes attributes = uk_node_attributes(arena, model, item);
  UK_EACH(a, 0, attributes.count) {
    cJSON *row = uk_page_next(page);
    if (!row) continue;
    uk_json_add_string(arena, row, "name", uk_show_name(arena, model, attributes.at[a].name));
    uk_json_add_string(arena, row, "value", show_attribute(arena, model, &attributes.at[a]));
  }
}

static bool involves(const uk_finding *finding, uint32_t item) {
  UK_EACH(i, 0, finding->nodes.count) if (finding->nodes.at[i] == item) return true;
  UK_EACH(i, 0, finding->sites.count) if (finding->sites.at[i].node == item) return true;
  UK_EACH(i, 0, finding->operands.count) {
    if (item & UK_VALUE_BIT && finding->operands.at[i].definition == item) return true;
  }
  return false;
}

static void list_findings(uk_page *page, uint32_t item) {
  uk_arena *arena = page->question->arena;
  const uk_diagnosis *diagnosis = page->question->view->diagnosis;
  UK_EACH(f, 0, diagnosis->findings.count) {
    const uk_finding *finding = diagnosis->findings.at[f];
    cJSON *row = involves(finding, item) ? uk_page_next(page) : NULL;
    if (!row) continue;
    uk_json_add_number(arena, row, "number", finding->number);
    uk_json_add_string(arena, row, "severity", uk_severity_name(finding->severity));
    uk_json_add_bytes(arena, row, "message", uk_bytes_of(finding->message));
  }
}

static const struct {
  const char *name;
  void (*fill)(uk_page *page, uint32_t item);
} lists[] = {{"findings", list_findings}, {"inputs", list_inputs},         {"outer_reads", list_outer_reads},
             {"outputs", list_outputs},   {"attributes", list_attributes}, {"graphs", list_graphs}};

static void describe_node(const uk_question *question, uint32_t node) {
  uk_arena *arena = question->arena;
  uk_model *model = question->model;
  const uk_infer_ops *ops = model->format->infer;
  const char *signature = ops && ops->signature ? ops->signature(arena, model, node) : NULL;
  uk_json_add_string(arena, question->json, "domain", uk_show_name(arena, model, model->nodes.at[node].domain));
  uk_json_add_number(arena, question->json, "index", uk_node_index(model, node));
  if (signature) uk_json_add_string(arena, question->json, "signature", signature);
  uk_json_add_source_line(question, question->json, node);
}

static void describe(const uk_question *question) {
  uint32_t item = uk_subject_item(question);
  uk_json_add_item(question, question->json, item);
  if (!(item & UK_VALUE_BIT)) describe_node(question, item);
  for (size_t i = 0; i < UK_COUNT(lists); i++) {
    uk_page page = uk_page_within(question, question->json, lists[i].name, FIRST_ROWS);
    lists[i].fill(&page, item);
    uk_page_end(&page);
  }
}

static void list_details(const uk_question *question) {
  uint32_t item = uk_subject_item(question);
  uk_page page = uk_page_asked(question);
  for (size_t i = 0; i < UK_COUNT(lists); i++)
    if (strcmp(lists[i].name, question->search) == 0) lists[i].fill(&page, item);
  uk_page_end(&page);
}

static void list_readers(const uk_question *question) {
  uk_view_outputs outputs = uk_outputs_of(question->arena, question->view, uk_subject_item(question));
  if (question->output >= outputs.count)
    uk_fail(question->arena->job, UNKNOT_INVALID_ARGUMENT, "the node has no output %u", question->output);
  add_readers(uk_page_asked(question), &outputs.at[question->output]);
}

unknot_status uk_view_describe(uk_view *self, uint32_t item, unknot_report **answer, unknot_error *error) {
  return uk_view_ask(self, describe, (uk_question){.subject = item}, answer, error);
}

unknot_status uk_view_list_details(uk_view *self, uint32_t item, const char *name, uint32_t first, uint32_t count,
                                   unknot_report **answer, unknot_error *error) {
  uk_question question = {.subject = item, .search = name, .first = first, .count = count};
  return uk_view_ask(self, list_details, question, answer, error);
}

unknot_status uk_view_list_readers(uk_view *self, uint32_t item, uint32_t output, uint32_t first, uint32_t count,
                                   unknot_report **answer, unknot_error *error) {
  uk_question question = {.subject = item, .output = output, .first = first, .count = count};
  return uk_view_ask(self, list_readers, question, answer, error);
}
