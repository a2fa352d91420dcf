/* What a graph takes and gives, what wrote it, and the oldest TensorFlow that imports it. */
#include "formats/tensorflow/checkpoint.h"
#include "formats/tensorflow/operators/operator.h"
#include "infer/infer.h"
#include "info/ops.h"

/* What a signature declares, and what inference knows of the sizes that it leaves open. */
static uk_type refined(uk_arena *arena, uk_type declared, uk_type inferred) {
  if (!declared.element) return inferred;
  if (!inferred.has_rank || uk_shapes_conflict(declared, inferred)) return declared;
  uk_size *dims = UK_NEW(arena, uk_size, inferred.rank);
  for (uint32_t i = 0; i < inferred.rank; i++)
    dims[i] = declared.has_rank && uk_size_is_known(declared.dims[i]) ? declared.dims[i] : inferred.dims[i];
  return uk_tensor_type(declared.element, dims, inferred.rank);
}

static void add_signatures(uk_diagnosis *diagnosis, uk_description *description) {
  uk_model *model = diagnosis->model;
  UK_EACH_VALUE(v, &model->scopes.at[0]) {
    const uk_tf_declaration *entry = &uk_tf_details_of(model)->declarations.at[v];
    if (!uk_tf_is_served(model, v)) continue;
    uk_terminal terminal = {.name = uk_name_bytes(model, entry->key),
                            .signature = uk_name_bytes(model, entry->signature),
                            .type = uk_declared_type(diagnosis->arena, model, v)};
    uk_type inferred = uk_fact_of_use(diagnosis->inference, v | UK_VALUE_BIT)->type;
    terminal.type = refined(diagnosis->arena, terminal.type, inferred);
    uk_terminals *side = entry->is_output ? &description->outputs : &description->inputs;
    UK_PUSH(diagnosis->arena, *side, terminal);
  }
}

static uk_terminal terminal_of(const uk_diagnosis *diagnosis, const uk_node *node) {
  return (uk_terminal){.name = uk_name_bytes(diagnosis->model, node->name),
                       .type = uk_fact_of(diagnosis->inference, node->first_output)->type};
}

static void add_placeholders(uk_diagnosis *diagnosis, uk_description *description) {
  const uk_model *model = diagnosis->model;
  UK_EACH_NODE(n, &model->scopes.at[0]) {
    const uk_node *node = &model->nodes.at[n];
    uk_terminal terminal = terminal_of(diagnosis, node);
    terminal.has_default = uk_name_is(model, node->op, "PlaceholderWithDefault");
    if (node->role == UK_ROLE_PLACEHOLDER || terminal.has_default)
      UK_PUSH(diagnosis->arena, description->inputs, terminal);
  }
}

/* Any tensor may be fetched. The likely ones are those that are computed and that nothing reads. */
static void add_unread_results(uk_diagnosis *diagnosis, uk_description *description) {
  const uk_model *model = diagnosis->model;
  const bool *is_read = uk_find_read_definitions(diagnosis->arena, model);
  UK_EACH_NODE(n, &model->scopes.at[0]) {
    const uk_node *node = &model->nodes.at[n];
    if (!is_read[node->first_output] && node->input_count > 0 && node->role != UK_ROLE_CONSTANT &&
        uk_port_count(diagnosis->inference, node->first_output) > 0)
      UK_PUSH(diagnosis->arena, description->outputs, terminal_of(diagnosis, node));
  }
}

static void add_property(uk_arena *arena, uk_properties *list, const char *name, uk_bytes value) {
  if (value.length > 0) UK_PUSH(arena, *list, (uk_property){uk_bytes_of(name), value});
}

static void narrow(uk_terminals *terminals) {
  for (uint32_t i = 0; i < terminals->count; i++)
    terminals->at[i].type.element = (uint8_t)uk_tf_narrowed_element(terminals->at[i].type.element);
}

void uk_tf_describe_graph(uk_diagnosis *diagnosis, uk_description *description) {
  const uk_tf_graph *graph = uk_tf_graph_of(diagnosis->model, 0);
  uk_arena *arena = diagnosis->arena;
  description->inputs.count = description->outputs.count = 0;
  add_signatures(diagnosis, description);
  if (description->inputs.count + description->outputs.count == 0) {
    add_placeholders(diagnosis, description);
    add_unread_results(diagnosis, description);
  }
  if (uk_tf_details_of(diagnosis->model)->is_lenient || diagnosis->settings.target == UNKNOT_TARGET_TFJS) {
    narrow(&description->inputs);
    narrow(&description->outputs);
  }
  if (graph->producer)
    add_property(arena, &description->versions, "GraphDef", uk_bytes_of(uk_format(arena, "%u", graph->producer)));
}

static void add_variables(uk_diagnosis *diagnosis, uk_description *description) {
  if (diagnosis->model->container != &uk_tf_saved_model) return;
  uk_side_file index = uk_tf_look_at(diagnosis->arena, diagnosis->model, uk_bytes_of(UK_TF_VARIABLES ".index"));
  if (index.state != UK_FILE_PRESENT) return;
  const uk_tf_checkpoint *checkpoint = uk_tf_read_checkpoint(diagnosis->arena, diagnosis->model, index);
  for (uk_element element = 1; checkpoint->is_read && element < UK_ELEMENT_COUNT; element++) {
    if (element == UK_STRING) continue; /* the checkpoint's own description of its objects */
    description->weights[element].tensors += checkpoint->totals[element].tensors;
    description->weights[element].elements += checkpoint->totals[element].elements;
    description->weights[element].bytes += checkpoint->totals[element].bytes;
  }
}

/* The message of the first error of operators or types in that release, or NULL. */
static const char *refusal_by(uk_arena *arena, uk_model *model, uk_tf_release release) {
  uk_settings settings = {
      .target = UNKNOT_TARGET_TENSORFLOW, .version = uk_tf_version_of(release), .level = UNKNOT_LEVEL_TYPES};
  uk_diagnosis *trial = uk_diagnosis_new(model, settings, NULL);
  uk_infer(trial);
  const char *message = NULL;
  for (uint32_t i = 0; i < trial->findings.count && !message; i++)
    if (trial->findings.at[i]->severity == UNKNOT_ERROR)
      message = uk_format(arena, "%s", trial->findings.at[i]->message);
  uk_arena_free(trial->arena);
  return message;
}

static void find_oldest_runtime(uk_diagnosis *diagnosis, uk_description *description) {
  for (uint32_t i = 0; i < diagnosis->findings.count; i++) {
    const uk_finding *finding = diagnosis->findings.at[i];
    if (finding->severity == UNKNOT_ERROR && uk_rules[finding->code]->level == UNKNOT_LEVEL_STRUCTURE) {
      description->runtime_remark = uk_format(diagnosis->arena, "TensorFlow refuses it: %s.", finding->message);
      return;
    }
  }
  for (uk_tf_release release = 0; release < UK_TF_RELEASE_COUNT; release++) {
    const char *refusal = refusal_by(diagnosis->arena, diagnosis->model, release);
    if (!refusal) {
      description->oldest_runtime =
          uk_format(diagnosis->arena, "%s@%s", uk_targets[UNKNOT_TARGET_TENSORFLOW].name, uk_tf_release_name(release));
      return;
    }
    description->runtime_remark =
        uk_format(diagnosis->arena, "TensorFlow %s refuses it: %s.", uk_tf_release_name(release), refusal);
  }
}

static void describe(uk_diagnosis *diagnosis, uk_description *description) {
  const uk_model *model = diagnosis->model;
  uk_name written_by = uk_tf_graph_of(model, 0)->written_by;
  uk_tf_describe_graph(diagnosis, description);
  if (written_by) {
    uk_text producer = {.arena = diagnosis->arena};
    uk_put(&producer, "TensorFlow ");
    uk_append(&producer, uk_name_bytes(model, written_by));
    description->producer = uk_text_bytes(&producer);
  }
  add_property(diagnosis->arena, &description->metadata, "tags", uk_name_bytes(model, model->scopes.at[0].attribute));
  add_variables(diagnosis, description);
  find_oldest_runtime(diagnosis, description);
}

const uk_info_ops uk_tf_info = {.describe = describe, .work = &uk_tf_work};
