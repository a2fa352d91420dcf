/* undefined-function: one finding for each missing function, with the nodes that refer to it. */
#include "formats/tensorflow/rules/rules.h"

#include "formats/tensorflow/operators/operator.h"

typedef struct miss {
  uint32_t main;
  uk_reference call; /* with no attribute where the operator itself is the function */
} miss;

static int compare_misses(const void *left, const void *right) {
  const miss *a = left, *b = right;
  if (a->main != b->main) return UK_COMPARE(a->main, b->main);
  if (a->call.name != b->call.name) return UK_COMPARE(a->call.name, b->call.name);
  return a->call.node != b->call.node ? UK_COMPARE(a->call.node, b->call.node)
                                      : UK_COMPARE(a->call.attribute, b->call.attribute);
}

bool uk_tf_is_stray_call(uk_arena *arena, const uk_model *model, const uk_reference *call) {
  uk_bytes attribute = uk_name_bytes(model, call->attribute), op = uk_name_bytes(model, model->nodes.at[call->node].op);
  bool is_known = false;
  for (uk_tf_release release = UK_TF_RELEASE_COUNT; release-- > 0;) {
    const uk_tf_operator *definition = uk_tf_operator_named(arena, op, release);
    if (definition && uk_tf_find_parameter(definition, attribute) != UK_NONE) return false;
    is_known |= definition != NULL;
  }
  return is_known;
}

/* TensorFlow passes over an attribute that the operator does not take, though tf.saved_model.load does not. One that
 * starts with '_' is a hint that some pass may follow. */
static bool is_passed_over(uk_arena *scratch, const uk_model *model, const uk_reference *call) {
  uk_arena_clear(scratch);
  return !uk_is_tf2_saved_model(model, model->nodes.at[call->node].scope) &&
         !uk_bytes_start(uk_name_bytes(model, call->attribute), "_") && uk_tf_is_stray_call(scratch, model, call);
}

static void report(uk_diagnosis *self, const miss *group, uint32_t count) {
  const uk_model *model = self->model;
  uint32_t scope = model->nodes.at[group->call.node].scope;
  bool is_tf2 = uk_is_tf2_saved_model(model, scope), is_needed = is_tf2;
  for (uint32_t i = 0; i < count; i++) is_needed |= !uk_bytes_start(uk_name_bytes(model, group[i].call.attribute), "_");
  uk_finding *finding =
      uk_add_finding(self, UK_CODE_UNDEFINED_FUNCTION, is_needed ? UNKNOT_ERROR : UNKNOT_WARNING, scope);
  if (!finding) return;
  finding->value = group->call.name;
  finding->message = uk_format(self->arena, "function %s is not in the library", uk_quote(self, finding->value));
  finding->help = "A tool that copies a graph's nodes often forgets its library. Copy graph_def.library too.";
  if (is_tf2)
    uk_add_note(self, finding,
                "tf.saved_model.load reports this as a \"cyclic dependency\" between functions, though there is none.");
  if (!is_needed)
    uk_add_note(self, finding,
                "Only attributes that start with '_' refer to it, and TensorFlow imports the graph without it.");
  for (uint32_t i = 0; i < count; i++) {
    uk_name attribute = group[i].call.attribute;
    uk_add_site(self, finding, group[i].call.node,
                attribute && uk_wants_site(finding)
                    ? uk_format(self->arena, "names it in %s", uk_quote(self, attribute))
                    : "calls it");
  }
}

static void check_references(uk_diagnosis *self) {
  const uk_model *model = self->model;
  UK_LIST(miss) misses = {0};
  uk_arena *scratch = uk_arena_new(self->arena->job);
  for (uint32_t i = 0; i < model->calls.count; i++) {
    const uk_reference *call = &model->calls.at[i];
    const uk_node *node = &model->nodes.at[call->node];
    /* SymbolicGradient may name a primitive operator, and a library may have registered that. */
    if (uk_find_function(model, node->scope, call->name, 0, 0) == UK_NONE &&
        !uk_name_is(model, node->op, "SymbolicGradient") && !is_passed_over(scratch, model, call))
      UK_PUSH(self->arena, misses, (miss){model->scopes.at[node->scope].main, *call});
  }
  for (uint32_t n = 0; n < model->nodes.count; n++) {
    const uk_node *node = &model->nodes.at[n];
    if (uk_bytes_start(uk_name_bytes(model, node->op), "__inference_") && uk_callee(model, n) == UK_NONE)
      UK_PUSH(self->arena, misses, (miss){model->scopes.at[node->scope].main, {.node = n, .name = node->op}});
  }
  uk_arena_free(scratch);
  UK_SORT(misses, compare_misses);
  for (uint32_t start = 0, end = 0; start < misses.count; start = end) {
    while (end < misses.count && misses.at[end].main == misses.at[start].main &&
           misses.at[end].call.name == misses.at[start].call.name)
      end++;
    report(self, &misses.at[start], end - start);
  }
}

const uk_rule uk_rule_undefined_function = {
    .name = "undefined-function",
    .summary = "A node refers to a function that the library lacks.",
    .meaning = "Nodes were usually copied into a TensorFlow graph without their functions. `tf.saved_model.load` "
               "reports this as a \"cyclic dependency\".",
    .example = "node { op: \"PartitionedCall\" attr { key: \"f\" value { func { name: \"block\" } } } }\n"
               "library { }    # no block",
    .cure = "Copy the function library along with the nodes, or export the model again.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .format = &uk_tensorflow,
    .check = check_references,
};
