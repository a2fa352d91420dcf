/* Which input each feed is for. */
#include "infer/inference.h"

#include "base/suggest.h"
#include "model/describe.h"

enum { LISTED_INPUTS = 8, SUGGESTIONS = 100 };

uk_ids uk_list_inputs(uk_arena *arena, const uk_model *model, bool with_placeholders) {
  uk_ids inputs = {0};
  UK_EACH_VALUE(v, &model->scopes.at[0]) {
    if (model->values.at[v].kind == UK_VALUE_INPUT) UK_PUSH(arena, inputs, v | UK_VALUE_BIT);
  }
  if (!with_placeholders) return inputs;
  UK_EACH_NODE(n, &model->scopes.at[0]) {
    if (model->nodes.at[n].role == UK_ROLE_PLACEHOLDER) UK_PUSH(arena, inputs, model->nodes.at[n].first_output);
  }
  return inputs;
}

/* The inputs, and their places in that list by name, plus one. */
typedef struct directory {
  const uk_inference *inference;
  uk_ids inputs;
  uk_name_marks places;
} directory;

static directory directory_of(const uk_inference *inference, uk_arena *arena) {
  directory self = {inference, uk_list_inputs(arena, inference->model, true), {.arena = arena}};
  for (uint32_t i = self.inputs.count; i > 0; i--)
    uk_name_mark(&self.places, uk_definition_name(inference->model, self.inputs.at[i - 1]), i);
  return self;
}

static uk_ref look_up(const directory *self, const char *text) {
  const uk_model *model = self->inference->model;
  uk_name name = uk_names_find(&model->names, uk_bytes_of(text));
  uint32_t place = name == UK_NONE ? 0 : uk_name_marked(&self->places, name);
  if (place) return self->inputs.at[place - 1];
  return self->inference->ops->input_named ? self->inference->ops->input_named(model, uk_bytes_of(text)) : UK_NONE;
}

/* "; did you mean x?", or ": it has x, y". */
static const char *show_choices(uk_arena *arena, const directory *self, const char *text) {
  const uk_model *model = self->inference->model;
  uk_suggestion meant = {.word = uk_bytes_of(text)};
  uk_text known = {.arena = arena};
  for (uint32_t i = 0; i < self->inputs.count; i++) {
    const char *shown = uk_show_name(arena, model, uk_definition_name(model, self->inputs.at[i]));
    uk_suggest(&meant, shown);
    if (i <= LISTED_INPUTS) uk_print(&known, "%s%s", i ? ", " : "", i < LISTED_INPUTS ? shown : "…");
  }
  return meant.best           ? uk_format(arena, "; did you mean %s?", meant.best)
         : self->inputs.count ? uk_format(arena, ": it has %s", uk_text_string(&known))
                              : ", nor any other";
}

const uk_feed *uk_feed_of(const uk_inference *self, uk_ref definition) {
  uint64_t hash = uk_mix(0, definition);
  UK_EACH_MATCH(id, &self->feeds.table, hash) {
    if (self->feeds.at[id].definition == definition) return &self->feeds.at[id];
  }
  return NULL;
}

void uk_read_feeds(uk_inference *self) {
  const uk_settings *settings = &self->diagnosis->settings;
  if (settings->input_count == 0 || !uk_assume(self, UK_FED)) return;
  uk_arena *scratch = uk_arena_new(self->arena->job);
  directory inputs = directory_of(self, scratch);
  for (size_t i = 0; i < settings->input_count; i++) {
    const char *name = settings->inputs[i].name, *shown = uk_show(scratch, uk_bytes_of(name));
    uk_ref definition = look_up(&inputs, name);
    if (definition == UK_NONE && settings->is_whole_feed) continue;
    if (definition == UK_NONE)
      uk_fail(scratch->job, UNKNOT_INVALID_ARGUMENT, "the model has no input \"%s\"%s", shown,
              show_choices(scratch, &inputs, name));
    if (uk_feed_of(self, definition))
      uk_fail(scratch->job, UNKNOT_INVALID_ARGUMENT, "the shape of %s is given twice", shown);
    uk_feed feed = uk_parse_feed(self->arena, &settings->inputs[i]);
    feed.definition = definition;
    uk_table_add(self->arena, &self->feeds.table, uk_mix(0, definition), self->feeds.count);
    UK_PUSH(self->arena, self->feeds, feed);
  }
  uk_arena_free(scratch);
}

static void report_unknown(uk_diagnosis *diagnosis, const directory *inputs, uk_arena *scratch, const char *name) {
  uk_finding *finding = uk_add_finding(diagnosis, UK_CODE_INPUT_NAME, UNKNOT_ERROR, 0);
  if (!finding) return;
  finding->message = uk_format(
      diagnosis->arena, "\"%s\" is fed, and the model has no such input%s", uk_show(scratch, uk_bytes_of(name)),
      uk_count_code(diagnosis, UK_CODE_INPUT_NAME) <= SUGGESTIONS ? show_choices(scratch, inputs, name) : "");
  finding->help = "Leave it out of the feed, or give it the name of the input that it is meant for.";
}

static bool is_required(const uk_inference *self, uk_ref input, const bool *is_read) {
  const uk_value *value = uk_ref_value(self->model, input);
  return value ? !value->paired && uk_fact_of(self, input)->type.kind != UK_OPTIONAL : is_read[input];
}

static void report_missing(const uk_inference *self, uk_ref input) {
  uk_diagnosis *diagnosis = self->diagnosis;
  uk_finding *finding = uk_add_finding(diagnosis, UK_CODE_INPUT_NAME,
                                       uk_ref_value(self->model, input) ? UNKNOT_ERROR : UNKNOT_WARNING, 0);
  if (!finding) return;
  finding->value = uk_definition_name(self->model, input);
  finding->message =
      uk_format(diagnosis->arena, "input %s is not fed", uk_show_name(diagnosis->arena, self->model, finding->value));
  finding->help = "Add it to the feed. A cache that has nothing in it yet is fed too, with a length of 0.";
  if (finding->severity != UNKNOT_ERROR)
    uk_add_note(diagnosis, finding, "This fails only where an output that is fetched depends on it.");
  uk_add_operand(diagnosis, finding, uk_operand_of(self, input));
}

void uk_check_feed_names(uk_inference *self) {
  const uk_settings *settings = &self->diagnosis->settings;
  uk_arena *scratch = uk_arena_new(self->arena->job);
  directory inputs = directory_of(self, scratch);
  for (size_t i = 0; i < settings->input_count; i++)
    if (look_up(&inputs, settings->inputs[i].name) == UK_NONE)
      report_unknown(self->diagnosis, &inputs, scratch, settings->inputs[i].name);
  const bool *is_read = uk_find_read_definitions(scratch, self->model);
  UK_EACH(i, 0, inputs.inputs.count) {
    if (!uk_feed_of(self, inputs.inputs.at[i]) && is_required(self, inputs.inputs.at[i], is_read))
      report_missing(self, inputs.inputs.at[i]);
  }
  uk_arena_free(scratch);
}
