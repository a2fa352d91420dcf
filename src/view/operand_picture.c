/* The picture of a finding about types or shapes: the way of each value from its origin to where they clash. */
#include "infer/infer.h"
#include "model/attribute.h"
#include "view/picture.h"

enum { RUN_ENDS = 2, MOST_VISITS = 200000 };

typedef struct trace {
  uk_picture *picture;
  uk_arena *scratch;
  const uk_finding *finding;
  uint32_t clash;
  uk_ref *onward;      /* by node: the use that leads from it towards the clash */
  uk_ref *operand_use; /* the same, by operand */
} trace;

static void follow(const trace *self, uk_ids *queue, uk_ref use) {
  const uk_model *model = self->picture->model;
  uk_ref definition = uk_use_definition(model, use);
  if (definition == UK_NONE || (!(use & UK_VALUE_BIT) && model->uses.at[use].kind == UK_USE_CONTROL)) return;
  UK_EACH(i, 0, self->finding->operands.count) {
    if (self->finding->operands.at[i].definition == definition && self->operand_use[i] == UK_NONE)
      self->operand_use[i] = use;
  }
  uint32_t producer = uk_producer(model, definition);
  if (producer == UK_NONE || producer == self->clash || self->onward[producer] != UK_NONE) return;
  self->onward[producer] = use;
  UK_PUSH(self->scratch, *queue, producer);
}

/* Breadth first from the clash, against the edges, so that each way is a shortest one. */
static void find_ways(const trace *self) {
  uk_ids queue = {0};
  UK_PUSH(self->scratch, queue, self->clash);
  for (uint32_t i = 0; i < queue.count && i < MOST_VISITS; i++)
    UK_EACH_USE(u, &self->picture->model->nodes.at[queue.at[i]]) follow(self, &queue, u);
}

static uint32_t next_node(const trace *self, uint32_t node) {
  return uk_reader(self->picture->model, self->onward[node]);
}

/* Draws the nodes from `first` up to one that is there already. The middle of a long run is folded. */
static void draw_run(const trace *self, uint32_t first) {
  uk_picture *picture = self->picture;
  uint32_t length = 0, ends = RUN_ENDS * picture->scale, fold = UK_NONE;
  for (uint32_t node = first; picture->of_node[node] == UK_NONE; node = next_node(self, node)) length++;
  for (uint32_t i = 0, node = first; i < length; i++, node = next_node(self, node)) {
    if (length <= 2 * ends + 1 || i < ends || length - i <= ends) {
      uk_feature(picture, uk_draw_node(picture, node), false);
      continue;
    }
    if (fold == UK_NONE)
      fold = uk_draw_fold(picture, uk_counted(picture->arena, length - 2 * ends, "more node"),
                          picture->model->nodes.at[node].scope, node);
    picture->of_node[node] = uk_feature(picture, fold, false);
  }
}

static void draw_way(const trace *self, uk_ref use) {
  uk_picture *picture = self->picture;
  const uk_model *model = picture->model;
  while (use != UK_NONE && !picture->is_linked[use]) {
    uint32_t reader = uk_reader(model, use);
    draw_run(self, reader);
    uint32_t from = uk_draw_producer(picture, use, true), to = picture->of_node[reader];
    if (from != to) uk_draw_fault(picture, use, from, to, false);
    use = self->onward[reader];
  }
}

/* Follows an element type back for as long as a node has it from an input, and gives the use where that ends. */
static uk_ref type_origin(const trace *self, uk_ref use) {
  const uk_model *model = self->picture->model;
  const uk_inference *inference = self->picture->view->diagnosis->inference;
  uint8_t element = uk_fact_of_use(inference, use)->type.element;
  for (uint32_t steps = 0; element != UK_NO_ELEMENT && steps < MOST_VISITS; steps++) {
    uint32_t node = uk_producer(model, model->uses.at[use].definition);
    if (node == UK_NONE || self->onward[node] == UK_NONE) break;
    uk_ref earlier = UK_NONE;
    UK_EACH_USE(u, &model->nodes.at[node]) {
      if (earlier == UK_NONE && model->uses.at[u].kind == UK_USE_DATA &&
          uk_fact_of_use(inference, u)->type.element == element)
        earlier = u;
    }
    if (earlier == UK_NONE) break;
    use = earlier;
  }
  return use;
}

/* A node's own weight is part of its fault, unlike one upstream that only gives a value its type or size. */
static bool is_weight_of(const uk_picture *self, uint32_t node, uk_ref definition) {
  UK_EACH_USE(u, &self->model->nodes.at[node]) {
    if (self->model->uses.at[u].definition == definition)
      return uk_constant_of(self->arena, self->model, definition, &(uk_tensor){0});
  }
  return false;
}

void uk_draw_operands(uk_picture *self, const uk_finding *finding, uint32_t clash) {
  const uk_model *model = self->model;
  UK_EACH(i, 0, finding->operands.count) {
    const uk_operand *operand = &finding->operands.at[i];
    if (operand->definition == UK_NONE) continue;
    bool is_faulty = clash == UK_NONE || is_weight_of(self, clash, operand->definition);
    uint32_t v = uk_feature(self, uk_draw_item(self, uk_item_defining(model, operand->definition)), is_faulty);
    if (clash == UK_NONE && !self->vertices.at[v].remark) self->vertices.at[v].remark = operand->type;
  }
  if (clash == UK_NONE) return;
  uk_arena *scratch = uk_arena_new(self->arena->job);
  trace ways = {self,
                scratch,
                finding,
                clash,
                uk_new_ids(scratch, model->nodes.count),
                uk_new_ids(scratch, finding->operands.count)};
  find_ways(&ways);
  UK_EACH(i, 0, finding->operands.count) draw_way(&ways, ways.operand_use[i]);
  /* A size's origin is among the operands already. */
  UK_EACH(i, 0, uk_rules[finding->code]->level == UNKNOT_LEVEL_TYPES ? finding->operands.count : 0) {
    uk_ref origin = ways.operand_use[i] == UK_NONE ? UK_NONE : type_origin(&ways, ways.operand_use[i]);
    if (origin == UK_NONE) continue;
    uk_feature(self, uk_draw_producer(self, origin, true), false);
    draw_way(&ways, origin);
  }
}
