/* The shapes that a node's _output_shapes records. The importer holds them against its own, and then builds on them. */
#include "formats/tensorflow/shapes/rules.h"

#include "formats/tensorflow/rules/rules.h"

/* An importer that cannot tell the shape takes the recorded one. */
static unsigned refusal_of(uk_context *ctx, bool is_plain) {
  bool is_imported = ctx->model->scopes.at[ctx->node->scope].kind == UK_SCOPE_MAIN && !uk_tf_is_dump(ctx->model);
  return is_plain && is_imported ? UK_BY_BOTH : UK_BY_NOBODY;
}

static uk_finding *report(uk_context *ctx, const uk_attribute *recorded, unsigned refusal, const char *words) {
  uk_finding *finding = uk_fault(ctx, UK_CODE_STALE_SHAPE, refusal | UK_HARMLESS, "%s", words);
  if (ctx->is_new_fault) uk_tf_drop_attribute(ctx->diagnosis, UK_CODE_STALE_SHAPE, ctx->index, recorded->name);
  if (!finding) return NULL;
  finding->fixable = true;
  finding->help = "An edit of the graph left this behind. The repair drops the attribute, which no computation reads.";
  uk_fault_note(
      ctx, finding, "%s",
      refusal
          ? "TensorFlow's importer refuses this: \"has an _output_shapes attribute inconsistent with the GraphDef\"."
          : "The graph runs, but a tool that trusts the attribute is misled.");
  return finding;
}

static bool is_plainly_inferred(uk_context *ctx, const uk_fact *fact) {
  bool is_plain = !fact->is_computed && !fact->is_assumed && !ctx->has_assumed_input;
  for (uint32_t i = 0; i < ctx->input_count && is_plain; i++)
    is_plain = !ctx->inputs[i]->is_computed && (ctx->inputs[i]->is_stored || !has_content(ctx->inputs[i]));
  return is_plain;
}

/* The shapes of one edit differ from node to node, so the words leave them to a note, and all are one finding. */
static void report_stale(uk_context *ctx, const uk_attribute *recorded, uint32_t port) {
  const uk_fact *fact = &ctx->outputs[port];
  uk_finding *finding = report(ctx, recorded, refusal_of(ctx, is_plainly_inferred(ctx, fact)),
                               "records another shape in _output_shapes than it makes");
  uk_fault_note(ctx, finding, "It records %s for port %u, and makes %s.", uk_shape_text(ctx, recorded->types[port]),
                port, uk_shape_text(ctx, fact->type));
}

void uk_tf_check_recorded_shapes(uk_context *ctx, bool is_counted) {
  const uk_attribute *recorded = state_of(ctx)->records_shapes ? uk_attribute_named(ctx, "_output_shapes") : NULL;
  if (!recorded || recorded->kind != UK_ATTRIBUTE_SHAPE || !recorded->is_list || !recorded->types || has_failed(ctx))
    return;
  /* A function's shapes are those of the one call that was traced. */
  bool is_main = ctx->model->scopes.at[ctx->node->scope].kind == UK_SCOPE_MAIN;
  if (!is_main || state_of(ctx)->is_lenient) return;
  if (!is_counted && recorded->count > ctx->output_count) uk_set_port_count(ctx, recorded->count);
  if (recorded->count < ctx->output_count) {
    (void)report(ctx, recorded, refusal_of(ctx, true), "records fewer shapes in _output_shapes than it has outputs");
    return;
  }
  for (uint32_t port = 0; port < ctx->output_count; port++) {
    const uk_fact *fact = &ctx->outputs[port];
    bool is_of_file = ctx->diagnosis->settings.input_count == 0 || is_plainly_inferred(ctx, fact);
    if (is_of_file && ctx->reach < UK_NEVER_RUNS && uk_shapes_conflict(recorded->types[port], fact->type)) {
      report_stale(ctx, recorded, port);
      return;
    }
    if (ctx->node->role == UK_ROLE_PLACEHOLDER && !fact->type.has_rank)
      uk_set_shape(ctx, port, shape_of(recorded->types[port]));
    uk_tf_trust_shape(ctx, port, shape_of(recorded->types[port]));
  }
}
