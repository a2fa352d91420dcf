/* Variables of both kinds, and the checkpoint that they are restored from. A resource holds its variable's shape. */
#include "formats/tensorflow/shapes/rules.h"

#include "formats/tensorflow/checkpoint.h"

static void handle(uk_context *ctx) { uk_tf_hold_shape(ctx, 0, uk_tf_stated_shape(ctx, "shape", 0)); }

bool uk_tf_reshapes_variables(uk_arena *arena, uk_model *model) {
  uk_name assign = uk_names_find(&model->names, uk_bytes_of("Assign"));
  for (uint32_t n = 0; assign != UK_NONE && n < model->nodes.count; n++) {
    if (model->nodes.at[n].op != assign) continue;
    const uk_attribute *validates = uk_find_attribute(model, uk_node_attributes(arena, model, n), "validate_shape");
    if (validates && validates->kind == UK_ATTRIBUTE_BOOL && validates->integers && !validates->integers[0])
      return true;
  }
  return false;
}

static void variable(uk_context *ctx) {
  if (!state_of(ctx)->reshapes_variables) uk_set_shape(ctx, 0, uk_tf_stated_shape(ctx, "shape", 0));
}

/* Its attribute cannot tell a scalar from any shape. */
static void oldest_variable(uk_context *ctx) {
  if (uk_tf_stated_shape(ctx, "shape", 0).rank > 0) variable(ctx);
}

static uk_type variable_at(uk_context *ctx, uint32_t input) {
  return state_of(ctx)->has_reshaped_resource ? UNRANKED : held_shape(uk_input(ctx, input));
}

static uk_type variable_of(uk_context *ctx) { return variable_at(ctx, 0); }

static void read_variables(uk_context *ctx) {
  for (uint32_t i = 0; i < ctx->output_count; i++) uk_set_shape(ctx, i, variable_at(ctx, i));
}

static void variable_shape(uk_context *ctx) { uk_set_sizes(ctx, 0, variable_of(ctx)); }

/* The importer and the kernel read batch_dims differently. */
static void gather(uk_context *ctx) {
  if (!flag(ctx, "batch_dims")) uk_tf_gather(ctx, variable_of(ctx), 0);
}

static void gather_tuples(uk_context *ctx) { uk_set_shape(ctx, 0, uk_tuple_slices(ctx, variable_of(ctx), 0)); }

static uk_type assigned(uk_context *ctx, uk_type variable) {
  uk_type value = input_shape(ctx, 1);
  if (!variable.has_rank || !value.has_rank) return variable.has_rank ? variable : value;
  bool fits = value.rank == variable.rank;
  for (uint32_t i = 0; fits && i < value.rank; i++) fits = uk_expect_equal(ctx, value.dims[i], variable.dims[i]);
  if (!fits)
    uk_fault_help(
        ctx,
        SHAPE_FAULT(ctx, "assigns %s to a variable of shape %s", uk_shape_text(ctx, value),
                    uk_shape_text(ctx, variable)),
        "Correct the value or the variable. If the value is restored, the variables folder is from another model, or "
        "from another version of this one.");
  return variable;
}

static void assign(uk_context *ctx) {
  bool validates = uk_int_attribute(ctx, "validate_shape", 1);
  uk_set_shape(ctx, 0, validates ? assigned(ctx, input_shape(ctx, 0)) : input_shape(ctx, 1));
}

/* Only the loader holds the value to the variable's shape. A kernel, even one that validates, takes any first value. */
static void assign_resource(uk_context *ctx) {
  uk_type value = input_shape(ctx, 1), variable = held_shape(uk_input(ctx, 0));
  if (!uk_shapes_conflict(value, variable)) return;
  if (!uk_input(ctx, 1)->is_computed && uk_element_count(value) != UINT64_MAX) {
    (void)assigned(ctx, variable);
    return;
  }
  uk_tolerate(ctx,
              uk_format(ctx->scratch, "assigns %s to a variable of shape %s", uk_shape_text(ctx, value),
                        uk_shape_text(ctx, variable)),
              "gives the variable a shape that its readers do not expect");
  state_of(ctx)->has_reshaped_resource = true;
}

static void update_resource(uk_context *ctx) { (void)assigned(ctx, variable_of(ctx)); }

/* Another restore, as of a warm start, reads another file. */
static const uk_tf_checkpoint *own_checkpoint(uk_context *ctx) {
  uk_tf_state *state = state_of(ctx);
  uk_ref prefix = uk_input_definition(ctx, 0);
  if (ctx->model->container != &uk_tf_saved_model || prefix == UK_NONE) return NULL;
  bool is_argument = prefix & UK_VALUE_BIT;
  if (!is_argument &&
      uk_definition_name(ctx->model, prefix) != uk_tf_graph_of(ctx->model, ctx->node->scope)->prefix_node)
    return NULL;
  if (state->checkpoint) return state->checkpoint;
  uk_arena *arena = ctx->diagnosis->arena;
  uk_side_file index = uk_tf_look_at(arena, ctx->model, uk_bytes_of(UK_TF_VARIABLES ".index"));
  state->checkpoint = index.state == UK_FILE_PRESENT ? uk_tf_read_checkpoint(arena, ctx->model, index)
                                                     : UK_NEW(arena, uk_tf_checkpoint, 1);
  if (index.state == UK_FILE_PRESENT && !state->checkpoint->is_read && !state->checkpoint->damage)
    UK_PUSH(arena, ctx->diagnosis->notices,
            "The shapes of the saved variables were not checked, since their index could not be read.");
  return state->checkpoint;
}

static uk_tf_strings strings_input(uk_context *ctx, uint32_t input) {
  uk_tensor tensor;
  uk_ref definition = uk_input_definition(ctx, input);
  bool is_stored = definition != UK_NONE && uk_constant_of(ctx->scratch, ctx->model, definition, &tensor);
  enum { BYTES_FOR_A_PORT = 64 };
  return is_stored && uk_tf_spend(state_of(ctx), tensor.data_length / BYTES_FOR_A_PORT)
             ? uk_tf_read_strings(ctx->scratch, ctx->model, &tensor)
             : (uk_tf_strings){0};
}

/* Each output is the tensor of one name, or a slice of it. A list that is too short goes on with its last string. */
static void restore(uk_context *ctx) {
  const uk_tf_checkpoint *checkpoint = own_checkpoint(ctx);
  if (!checkpoint || !checkpoint->is_read) return;
  uk_tf_strings names = strings_input(ctx, 1), slices = strings_input(ctx, 2);
  for (uint32_t i = 0; i < UK_MIN(names.count, ctx->output_count) && slices.count > 0; i++)
    if (slices.at[UK_MIN(i, slices.count - 1)].length == 0)
      uk_set_shape(ctx, i, shape_of(uk_tf_saved_type(checkpoint, names.at[i])));
}

const uk_tf_rule uk_tf_variable_rules[] = {
    {"VarHandleOp", .pattern = "-> []", handle},
    {"TemporaryVariable VariableV2", .function = variable},
    {"Variable", .function = oldest_variable},
    {"ReadVariableOp _ReadVariablesOp", .function = read_variables},
    {"VariableShape", .function = variable_shape},
    {"ResourceGather", .function = gather},
    {"ResourceGatherNd", .function = gather_tuples},
    {"Assign", .function = assign},
    {"AssignVariableOp", .function = assign_resource},
    {"AssignAddVariableOp AssignSubVariableOp", .function = update_resource},
    {"AssignAdd AssignSub", .pattern = "X X -> X"},
    {"ApplyAdadelta ApplyAdagrad ApplyAdam ApplyCenteredRMSProp ApplyFtrl ApplyGradientDescent ApplyMomentum "
     "ApplyRMSProp "
     "CountUpTo DestroyTemporaryVariable ScatterAdd ScatterDiv ScatterMax ScatterMin ScatterMul ScatterSub "
     "ScatterUpdate "
     "_ParallelConcatUpdate",
     .function = uk_same_shape},
    {"IsVariableInitialized ResourceCountUpTo VarIsInitializedOp", .pattern = "-> []"},
    {"RestoreV2", .function = restore},
    {0},
};
