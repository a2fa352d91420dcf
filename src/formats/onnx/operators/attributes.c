/* The words for attributes that are unknown, missing, of the wrong kind or garbled. */
#include "base/suggest.h"
#include "formats/onnx/operators/checks.h"

static const char *article(const char *noun) { return strchr("aeiou", *noun) ? "an" : "a"; }

static const char *show_kind(uk_arena *arena, uk_attribute_kind kind, bool is_list) {
  const char *name = uk_attribute_kind_name(kind, is_list);
  return kind ? uk_format(arena, "%s %s", article(name), name) : name;
}

static const char *show_given(const uk_context *context, const uk_attribute *given) {
  const char *name = uk_show_name(context->scratch, context->model, given->name);
  if (given->reference || !given->kind || given->kind == UK_ATTRIBUTE_GRAPH) return name;
  return uk_format(context->scratch, "%s = %s", name, uk_show_attribute(context->scratch, context->model, given));
}

/* The first version, after this one or else before it, that defines an attribute. */
static const uk_onnx_signature *find_version_with(uk_context *context, const uk_onnx_schema *schema, uk_bytes name,
                                                  bool is_later) {
  uk_onnx_schemas history = uk_onnx_history(schema->domain, uk_bytes_of(schema->name));
  for (uint32_t i = 0; i < history.count; i++) {
    const uk_onnx_schema *other = &history.at[is_later ? i : history.count - 1 - i];
    if (is_later ? other->since < schema->since : other->since >= schema->since) continue;
    const uk_onnx_signature *signature = uk_onnx_cached_signature(context->state, other);
    if (uk_onnx_attribute_named(signature, name)) return signature;
  }
  return NULL;
}

/* The opset of the version that follows `schema`. */
static uint32_t next_opset(const uk_onnx_schema *schema) {
  uk_onnx_schemas history = uk_onnx_history(schema->domain, uk_bytes_of(schema->name));
  uint32_t i = 0;
  while (i + 1 < history.count && history.at[i].since <= schema->since) i++;
  return history.at[i].since;
}

static uk_finding *report_moved(uk_context *context, uk_fault_record fault, unsigned refusal) {
  uk_arena *scratch = context->scratch;
  uk_bytes moved[UK_ONNX_MAX_VIOLATIONS] = {0};
  uint32_t count = 0;
  for (uint32_t i = 0; i < context->attributes.count && count < UK_COUNT(moved); i++) {
    uk_bytes name = uk_name_bytes(context->model, context->attributes.at[i].name);
    if (uk_onnx_input_for_attribute(fault.signature, name) != UK_NONE) moved[count++] = name;
  }
  uk_text names = {.arena = scratch};
  for (uint32_t i = 0; i < count; i++)
    uk_print(&names, "%s%.*s", i == 0 ? "" : i + 1 < count ? ", " : " and ", UK_BYTES(moved[i]));
  const uk_onnx_signature *last = find_version_with(context, fault.signature->schema, moved[0], false);
  uk_finding *finding = uk_onnx_report(context, fault, refusal,
                                       uk_format(scratch,
                                                 count > 1 ? "has the attributes %s, which are inputs from opset %u"
                                                           : "has the attribute %s, which is an input from opset %u",
                                                 uk_text_string(&names), next_opset(last->schema)));
  uk_fault_note(context, finding, "At opset %lld it is %s.", (long long)context->opset,
                uk_onnx_show_call(scratch, fault.signature));
  uk_fault_help(context, finding, "Move %s into %s, or convert the original model with onnx.version_converter.",
                uk_text_string(&names), count > 1 ? "constant inputs" : "a constant input");
  return finding;
}

static void help_with_name(uk_context *context, uk_finding *finding, const uk_onnx_signature *signature,
                           uk_bytes name) {
  uk_arena *scratch = context->scratch;
  uk_suggestion meant = {.word = name};
  uk_text all = {.arena = scratch};
  for (uint32_t i = 0; i < signature->attributes.count; i++) {
    const char *other = uk_bytes_copy(scratch, signature->attributes.at[i].name).at;
    if (!uk_attribute_named(context, other)) uk_suggest(&meant, other);
    uk_print(&all, "%s%s", i ? ", " : "", other);
  }
  uk_fault_note(context, finding, all.count ? "%s takes these: %s." : "%s takes no attributes.%s",
                signature->schema->name, uk_text_string(&all));
  if (meant.best)
    uk_fault_help(context, finding, "Did you mean %s?", meant.best);
  else
    uk_fault_help(context, finding,
                  "Remove the attribute. If it was meant to have an effect, the node may have the wrong operator.");
}

static uk_finding *report_unknown(uk_context *context, uk_fault_record fault, unsigned refusal,
                                  const uk_attribute *given) {
  uk_arena *scratch = context->scratch;
  const uk_onnx_schema *schema = fault.signature->schema;
  uk_bytes name = uk_name_bytes(context->model, given->name);
  const uk_onnx_signature *later = find_version_with(context, schema, name, true),
                          *earlier = find_version_with(context, schema, name, false);
  const char *why = !later && !earlier ? "it does not take"
                    : !later           ? uk_format(scratch, "was removed in opset %u", next_opset(earlier->schema))
                    : later->schema->since > schema->since
                        ? uk_format(scratch, "came with opset %u", later->schema->since)
                        : "is not in this release";
  uk_finding *finding = uk_onnx_report(
      context, fault, refusal, uk_format(scratch, "has the attribute %s, which %s", uk_show(scratch, name), why));
  if (!finding) return NULL;
  const uk_onnx_signature *other = later ? later : earlier;
  if (!other)
    help_with_name(context, finding, fault.signature, name);
  else if (uk_onnx_has_default_value(scratch, uk_onnx_attribute_named(other, name), given))
    uk_fault_help(context, finding, "Remove the attribute: %s is its default.", show_given(context, given));
  else if (other->schema->since != schema->since)
    uk_fault_help(context, finding,
                  "Convert the original model with onnx.version_converter, or export it again. Without %s the node may "
                  "compute something else.",
                  show_given(context, given));
  else
    uk_fault_help(context, finding, "Use the release that the model was made for.");
  return finding;
}

static uk_finding *report_kind(uk_context *context, uk_fault_record fault, unsigned refusal,
                               const uk_attribute *given) {
  uk_arena *scratch = context->scratch;
  const uk_onnx_attribute *defined =
      uk_onnx_attribute_named(fault.signature, uk_name_bytes(context->model, given->name));
  const char *wanted = show_kind(scratch, defined->kind, defined->is_list);
  uk_finding *finding =
      uk_onnx_report(context, fault, refusal,
                     uk_format(scratch, "needs %s for its attribute %.*s, and has %s", wanted, UK_BYTES(defined->name),
                               show_kind(scratch, given->kind, given->is_list)));
  if (!finding) return NULL;
  uk_fault_note(context, finding, "The node has %s.", show_given(context, given));
  if (given->kind + defined->kind == UK_ATTRIBUTE_FLOAT + UK_ATTRIBUTE_INT && given->kind)
    uk_fault_note(context, finding,
                  "onnx.helper takes an attribute's kind from its Python value, so 1 and 1.0 differ.");
  uk_fault_help(context, finding, "Write %.*s as %s.", UK_BYTES(defined->name), wanted);
  return finding;
}

static uk_finding *report_missing(uk_context *context, uk_fault_record fault, unsigned refusal) {
  const uk_onnx_attribute *defined = &fault.signature->attributes.at[fault.index];
  uk_finding *finding =
      uk_onnx_report(context, fault, refusal,
                     uk_format(context->scratch, "lacks its required attribute %.*s", UK_BYTES(defined->name)));
  uk_fault_help(context, finding, "Add %.*s, %s. It has no default, so only the model's source can tell its value.",
                UK_BYTES(defined->name), show_kind(context->scratch, defined->kind, defined->is_list));
  return finding;
}

static void report_garbled(uk_context *context, uk_fault_record fault, unsigned refusal, const uk_attribute *given) {
  uk_arena *scratch = context->scratch;
  const char *name = uk_show_name(scratch, context->model, given->name),
             *kind = show_kind(scratch, given->kind, given->is_list);
  const char *words = NULL, *help = "Write the attribute again, as onnx.helper.make_attribute does.";
  if (!given->name) {
    words = "has an attribute with no name";
  } else if (fault.kind == UK_ONNX_ATTRIBUTE_REPEATED) {
    words = uk_format(scratch, "has the attribute %s twice", name);
    help = uk_format(scratch,
                     "Keep either %s or %s. A tool probably appended the second where it meant to replace the first.",
                     show_given(context, &context->attributes.at[fault.other]), show_given(context, given));
  } else if (fault.kind == UK_ONNX_ATTRIBUTE_UNTYPED) {
    words = uk_format(scratch, "does not state the type of its attribute %s", name);
    if (given->kind) help = uk_format(scratch, "Set the attribute's type field: it holds %s.", kind);
  } else {
    words = uk_format(scratch, "has an attribute %s that should be %s, but holds %s", name, kind,
                      given->filled ? "another kind of value" : "nothing");
  }
  uk_fault_help(context, uk_onnx_report(context, fault, refusal, words), "%s", help);
}

void uk_onnx_report_attribute(uk_context *context, uk_fault_record fault, unsigned refusal) {
  const uk_attribute *given = fault.kind == UK_ONNX_MISSING_ATTRIBUTE ? NULL : &context->attributes.at[fault.index];
  uk_finding *finding = NULL;
  fault.attribute = given ? given->name : 0;
  if (!given)
    finding = report_missing(context, fault, refusal);
  else if (fault.kind == UK_ONNX_ATTRIBUTES_MOVED)
    finding = report_moved(context, fault, refusal);
  else if (fault.kind == UK_ONNX_UNKNOWN_ATTRIBUTE)
    finding = report_unknown(context, fault, refusal, given);
  else if (fault.kind == UK_ONNX_ATTRIBUTE_KIND)
    finding = report_kind(context, fault, refusal, given);
  else
    report_garbled(context, fault, refusal, given);
  if (finding) uk_onnx_note_other_versions(context, finding, fault.signature);
}
