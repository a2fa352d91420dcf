/* The text of info. */
#include "info/info_report.h"
#include "render/render.h"
#include "render/text_tensors.h"

#include <inttypes.h>

enum { LABEL_WIDTH = 10, WIDEST_COLUMN = 48, LINE_WIDTH = 100, SHOWN_ITEMS = 20, SHOWN_TERMINALS = 200 };

static void put_label(uk_printer *out, const char *label) {
  uk_write(out, UK_PLAIN, "  ");
  uk_write(out, UK_DIM, label);
  uk_write_padding(out, uk_width(label), LABEL_WIDTH);
}

static void put_heading(uk_printer *out, const char *heading) {
  uk_write(out, UK_PLAIN, "\n");
  uk_write(out, UK_BOLD, heading);
  uk_write(out, UK_PLAIN, "\n");
}

static void put_rest(uk_printer *out, uint32_t count, uint32_t shown) {
  if (count <= shown) return;
  uk_write_line(
      out, "  ", UK_DIM,
      uk_format(out->text.arena, "… %s more. --format json lists them.", uk_number(out->text.arena, count - shown)));
}

static const char *show_bytes(uk_arena *arena, uint64_t bytes) {
  static const char *const units[] = {"kB", "MB", "GB", "TB", "PB"};
  if (bytes < 1000) return uk_counted(arena, bytes, "byte");
  size_t unit = 0;
  uint64_t tenth = 100;
  for (; unit + 1 < UK_COUNT(units) && bytes / tenth >= 9999; unit++) tenth *= 1000;
  uint64_t tenths = (bytes + tenth / 2) / tenth;
  return uk_format(arena, "%" PRIu64 ".%u %s", tenths / 10, (unsigned)(tenths % 10), units[unit]);
}

static void put_weights(uk_printer *out, const uk_weights_record *weights) {
  uk_arena *arena = out->text.arena;
  if (weights->all.tensors == 0) return;
  put_label(out, "weights");
  uk_print(&out->text, "%s, %s in %s (", show_bytes(arena, weights->all.bytes),
           uk_counted(arena, weights->all.elements, "element"), uk_counted(arena, weights->all.tensors, "tensor"));
  UK_EACH_RECORD(uk_weight_record, part, weights->types) {
    if (part != weights->types.at) uk_write(out, UK_PLAIN, ", ");
    uk_write_escaped(out, UK_PLAIN, uk_or(part->type, "unknown"));
    if (weights->types.count > 1) uk_print(&out->text, " %s", show_bytes(arena, part->bytes));
  }
  uk_write(out, UK_PLAIN, ")\n");
  if (weights->side_files.count == 0) return;
  put_label(out, "stored in");
  uk_write_name(out, UK_PLAIN, weights->side_files.at[0]);
  if (weights->side_files.count > 1)
    uk_print(&out->text, " and %s", uk_counted(arena, weights->side_files.count - 1, "other file"));
  uk_write(out, UK_PLAIN, "\n");
}

static void put_header(uk_printer *out, const unknot_report *report, const uk_info_report *info) {
  uk_arena *arena = out->text.arena;
  uk_write_escaped(out, UK_BOLD, uk_or(report->file, "model"));
  uk_write(out, UK_PLAIN, ": ");
  uk_write_escaped(out, UK_PLAIN, uk_or(report->format, "model"));
  uk_print(&out->text, ", %s", uk_counted(arena, report->stats.nodes, "node"));
  if (report->stats.graphs > (uint64_t)info->functions + 1)
    uk_print(&out->text, ", %s", uk_counted(arena, report->stats.graphs - info->functions, "graph"));
  if (info->functions > 0) uk_print(&out->text, ", %s", uk_counted(arena, info->functions, "function"));
  uk_write(out, UK_PLAIN, "\n");
  if (info->producer) {
    put_label(out, "producer");
    uk_write_name(out, UK_PLAIN, info->producer);
    uk_write(out, UK_PLAIN, "\n");
  }
  UK_EACH_RECORD(uk_property_record, version, info->versions) {
    if (version == info->versions.at) put_label(out, "versions");
    uk_write_name(out, UK_PLAIN, version->name);
    uk_write(out, UK_PLAIN, " ");
    uk_write_name(out, UK_PLAIN, version->value);
    uk_write(out, UK_PLAIN, version + 1 == version_end ? "\n" : ", ");
  }
  if (info->oldest_runtime || info->runtime_remark) {
    put_label(out, "runtime");
    if (info->oldest_runtime)
      uk_write_escaped(out, UK_PLAIN,
                       uk_format(arena, "%s or later%s", info->oldest_runtime, info->runtime_remark ? ". " : ""));
    uk_write_escaped(out, UK_PLAIN, uk_or(info->runtime_remark, ""));
    uk_write(out, UK_PLAIN, "\n");
  }
  put_weights(out, &info->weights);
}

static size_t widen(size_t column, const char *name) {
  size_t width = uk_width(name);
  return width <= WIDEST_COLUMN ? UK_MAX(column, width) : column;
}

static void put_cell(uk_printer *out, const char *name, size_t column) {
  uk_write(out, UK_PLAIN, "  ");
  uk_write_name(out, UK_PLAIN, name);
  uk_write_padding(out, uk_width(name), column);
  uk_write(out, UK_PLAIN, "   ");
}

static void put_value(uk_printer *out, const uk_value_record *value, size_t column) {
  const uk_type_record *type = value->type;
  put_cell(out, value->name, column);
  uk_write_escaped(out, UK_BLUE, uk_or(type->type, "?"));
  if (type->has_shape) uk_write(out, UK_PLAIN, "[");
  UK_EACH_RECORD(uk_scalar, size, type->shape) {
    if (size != type->shape.at) uk_write(out, UK_PLAIN, ",");
    if (size->is_number)
      uk_print(&out->text, "%" PRId64, size->number);
    else
      uk_write_escaped(out, UK_PLAIN, uk_or(size->text, "?"));
  }
  if (type->has_shape) uk_write(out, UK_PLAIN, "]");
  if (type->declared) uk_write(out, UK_DIM, "   as declared");
}

/* Old models list every weight as an input with a default, so many of those are only counted. */
static void put_terminals(uk_printer *out, const char *heading, const uk_terminal_records *terminals) {
  uint32_t defaults = 0, listed = 0;
  size_t column = 0;
  UK_EACH_RECORD(uk_terminal_record, terminal, *terminals) defaults += terminal->has_default;
  bool lists_defaults = defaults <= SHOWN_ITEMS / 4;
  UK_EACH_RECORD(uk_terminal_record, terminal, *terminals) {
    if (lists_defaults || !terminal->has_default) column = widen(column, terminal->value.name);
  }
  if (terminals->count > 0) put_heading(out, heading);
  UK_EACH_RECORD(uk_terminal_record, terminal, *terminals) {
    if ((terminal->has_default && !lists_defaults) || listed++ >= SHOWN_TERMINALS) continue;
    put_value(out, &terminal->value, column);
    if (terminal->has_default) uk_write(out, UK_DIM, "   has a default");
    if (terminal->signature) uk_write(out, UK_DIM, "   in ");
    if (terminal->signature) uk_write_name(out, UK_DIM, terminal->signature);
    uk_write(out, UK_PLAIN, "\n");
  }
  put_rest(out, listed, SHOWN_TERMINALS);
  if (!lists_defaults)
    uk_write_line(out, "  ", UK_DIM,
                  uk_format(out->text.arena, "… %s more have an initializer as their default.",
                            uk_number(out->text.arena, defaults)));
}

/* A report of an earlier release has no words for its conditions. */
static const char *words_of(const uk_condition_record *condition) {
  return uk_or(condition->text, condition->condition);
}

static const char *show_indices(uk_arena *arena, const uk_terminal_record *input) {
  return uk_format(arena, "the values of %s lie in 0 to %s", uk_show(arena, uk_bytes_of(input->value.name)),
                   uk_number(arena, input->indexes - 1));
}

static void put_conditions(uk_printer *out, const uk_info_report *info) {
  uk_arena *arena = out->text.arena;
  uint32_t shown = UK_MIN(info->conditions.count, SHOWN_ITEMS), inputs = UK_MIN(info->inputs.count, SHOWN_ITEMS);
  size_t column = 0;
  bool has_any = shown > 0;
  for (uint32_t i = 0; i < shown; i++) column = widen(column, words_of(&info->conditions.at[i]));
  for (uint32_t i = 0; i < inputs; i++) has_any |= info->inputs.at[i].indexes > 0;
  if (has_any) put_heading(out, "Conditions on the inputs");
  for (uint32_t i = 0; i < shown; i++) {
    const uk_condition_record *condition = &info->conditions.at[i];
    put_cell(out, words_of(condition), column);
    uk_write_line(out, "", UK_DIM,
                  uk_format(arena, "for %s (%s)", uk_show(arena, uk_bytes_of(condition->node)), condition->op));
  }
  put_rest(out, info->conditions.count, shown);
  for (uint32_t i = 0; i < inputs; i++)
    if (info->inputs.at[i].indexes > 0) uk_write_line(out, "  ", UK_PLAIN, show_indices(arena, &info->inputs.at[i]));
}

static void put_operators(uk_printer *out, const uk_info_report *info) {
  uk_arena *arena = out->text.arena;
  size_t width = 0;
  if (info->operators.count > 0) put_heading(out, "Operators");
  UK_EACH_RECORD(uk_operator_record, item, info->operators) {
    const char *name = *item->domain ? uk_format(arena, "%s.%s", item->domain, item->op) : item->op;
    const char *count = uk_number(arena, item->count);
    size_t needed = uk_width(name) + strlen(count) + 3;
    if (width > 0 && width + needed > LINE_WIDTH) {
      uk_write(out, UK_PLAIN, "\n");
      width = 0;
    }
    uk_write(out, UK_PLAIN, width > 0 ? " " : "  ");
    uk_write_name(out, UK_PLAIN, name);
    uk_print(&out->text, " %s%s", count, item + 1 == item_end ? "\n" : ",");
    width += needed;
  }
}

static void put_memory(uk_printer *out, const uk_cost_record *cost) {
  uk_arena *arena = out->text.arena;
  put_label(out, "inputs");
  uk_print(&out->text, "%s\n", show_bytes(arena, cost->input_bytes));
  put_label(out, "outputs");
  bool is_known = cost->output_bytes >= 0; /* and so no NaN */
  uk_print(&out->text, "%s\n",
           is_known ? show_bytes(arena, (uint64_t)UK_MIN(cost->output_bytes, 0x1p53)) : "not known");
  put_label(out, "peak");
  uk_print(&out->text, "%s%s of live values", cost->unmeasured_values > 0 ? "at least " : "",
           show_bytes(arena, cost->peak_bytes));
  if (cost->peak_node) uk_write(out, UK_PLAIN, ", at ");
  if (cost->peak_node) uk_write_name(out, UK_PLAIN, cost->peak_node);
  if (cost->unmeasured_values > 0)
    uk_print(&out->text, " (%s of unknown size)", uk_counted(arena, cost->unmeasured_values, "value"));
  uk_write(out, UK_PLAIN, "\n");
  if (!cost->largest) return;
  put_label(out, "largest");
  uk_print(&out->text, "%s:", show_bytes(arena, cost->largest_bytes));
  put_value(out, cost->largest, 0);
  uk_write(out, UK_PLAIN, "\n");
}

static void put_cost(uk_printer *out, const uk_cost_record *cost) {
  if (!cost) return;
  uk_arena *arena = out->text.arena;
  put_heading(out, "Cost of one run");
  put_memory(out, cost);
  put_label(out, "work");
  uk_print(&out->text, "%s%s", cost->uncounted_nodes > 0 ? "at least " : "",
           uk_counted(arena, cost->multiply_adds, "multiply-add"));
  UK_EACH_RECORD(uk_work_record, work, cost->operators) {
    uk_write(out, UK_PLAIN, work == cost->operators.at ? " (" : ", ");
    uk_write_name(out, UK_PLAIN, work->op);
    uk_print(&out->text, " %s%s", uk_number(arena, work->multiply_adds), work + 1 == work_end ? ")" : "");
  }
  if (cost->has_loops) uk_write(out, UK_PLAIN, ", with one pass of each loop");
  if (cost->uncounted_nodes > 0)
    uk_print(&out->text, "; %s could not be counted", uk_counted(arena, cost->uncounted_nodes, "node"));
  uk_write(out, UK_DIM,
           "\n  A runtime's own use differs: it holds the weights too, fuses nodes, and needs room to work.");
  uk_write(out, UK_PLAIN, "\n");
}

static const char *show_copies(uk_arena *arena, uint32_t copies) {
  return copies == 0 ? "no copy" : copies == 1 ? "1 copy" : uk_format(arena, "%s copies", uk_number(arena, copies));
}

static const char *show_releases(uk_arena *arena, const uk_runtime_row *row) {
  if (!row->oldest) return uk_format(arena, "no: %s", uk_or(row->hindrance, "?"));
  if (row->newest) return uk_format(arena, "%s to %s, then %s", row->oldest, row->newest, uk_or(row->hindrance, "?"));
  if (!row->has_copies) return uk_format(arena, "from %s", row->oldest);
  return uk_format(arena, "from %s, with %s in the newest", row->oldest,
                   row->is_all_on_cpu ? "every node on the CPU" : show_copies(arena, row->copies));
}

static void put_runtimes(uk_printer *out, const uk_runtime_rows *rows) {
  size_t targets = 0, providers = 0;
  UK_EACH_RECORD(uk_runtime_row, row, *rows) {
    targets = widen(targets, row->target);
    providers = widen(providers, row->provider);
  }
  if (rows->count > 0) put_heading(out, "Runs in");
  UK_EACH_RECORD(uk_runtime_row, row, *rows) {
    put_cell(out, row == rows->at || strcmp(row->target, row[-1].target) != 0 ? row->target : " ", targets);
    uk_write_name(out, UK_PLAIN, row->provider);
    uk_write_padding(out, uk_width(row->provider), providers);
    uk_write_line(out, "   ", row->hindrance ? UK_YELLOW : UK_PLAIN, show_releases(out->text.arena, row));
  }
}

static void put_device(uk_printer *out, const uk_device_record *device) {
  uk_arena *arena = out->text.arena;
  for (uint32_t i = 0; i < device->features.count; i++)
    uk_write_line(out, "  The device needs the feature ", UK_YELLOW, device->features.at[i]);
  if (device->largest_buffer == 0) return;
  bool fits = device->largest_buffer <= device->default_limit;
  uk_write_line(out, "  ", fits ? UK_PLAIN : UK_YELLOW,
                uk_format(arena, "The largest buffer of a known size has %s, %s the %s that every device binds",
                          show_bytes(arena, device->largest_buffer), fits ? "within" : "more than",
                          show_bytes(arena, device->default_limit)));
}

static void put_placement(uk_printer *out, const uk_placement_record *placement) {
  uk_arena *arena = out->text.arena;
  put_heading(out, "Placement");
  uk_write_line(out, "  ", UK_PLAIN,
                uk_format(arena, "With %s: %s once optimized, %s on the CPU, %s in each run", placement->provider,
                          uk_counted(arena, placement->nodes, "node"), uk_number(arena, placement->on_cpu),
                          show_copies(arena, placement->copies)));
  uint32_t shown = UK_MIN(placement->fallbacks.count, SHOWN_ITEMS);
  size_t column = 0;
  for (uint32_t i = 0; i < shown; i++) column = widen(column, placement->fallbacks.at[i].op);
  for (uint32_t i = 0; i < shown; i++) {
    const uk_fallback_record *it = &placement->fallbacks.at[i];
    put_cell(out, it->op, column);
    uk_write_line(out, "", UK_PLAIN,
                  uk_format(arena, "%s, %s: %s", uk_counted(arena, it->count, "node"), show_copies(arena, it->copies),
                            it->reason));
  }
  put_rest(out, placement->fallbacks.count, shown);
  if (placement->device) put_device(out, placement->device);
}

static void put_metadata(uk_printer *out, const uk_property_records *metadata) {
  uint32_t shown = UK_MIN(metadata->count, SHOWN_ITEMS);
  size_t column = 0;
  for (uint32_t i = 0; i < shown; i++) column = widen(column, metadata->at[i].name);
  if (shown > 0) put_heading(out, "Metadata");
  for (uint32_t i = 0; i < shown; i++) {
    put_cell(out, metadata->at[i].name, column);
    uk_write_name(out, UK_PLAIN, metadata->at[i].value);
    uk_write(out, UK_PLAIN, "\n");
  }
  put_rest(out, metadata->count, shown);
}

static void put_values(uk_printer *out, const uk_info_report *info) {
  size_t column = 0;
  const char *graph = NULL;
  UK_EACH_RECORD(uk_value_record, value, info->values) column = widen(column, value->name);
  UK_EACH_RECORD(uk_value_record, value, info->values) {
    const char *home = value->graph && value->graph->shown ? value->graph->shown : "main";
    if (!graph || strcmp(graph, home) != 0) {
      uk_write(out, UK_PLAIN, "\n");
      uk_write(out, UK_BOLD, "Values of ");
      uk_write_line(out, "", UK_BOLD, uk_or(home, "main"));
      graph = home;
    }
    put_value(out, value, column);
    if (value->op) uk_write(out, UK_DIM, "   from ");
    if (value->op) uk_write_name(out, UK_DIM, value->op);
    uk_write(out, UK_PLAIN, "\n");
  }
}

static void put_faults(uk_printer *out, const unknot_report *report) {
  size_t errors = report->counts[UNKNOT_ERROR], warnings = report->counts[UNKNOT_WARNING];
  if (errors + warnings == 0) return;
  uk_write(out, UK_PLAIN, "\n");
  if (report->exit_status != 0) uk_text_findings(out, report, report->file);
  uk_write(out, UK_PLAIN, "The model has ");
  if (errors) uk_write(out, UK_RED, uk_counted(out->text.arena, errors, "error"));
  if (errors && warnings) uk_write(out, UK_PLAIN, " and ");
  if (warnings) uk_write(out, UK_YELLOW, uk_counted(out->text.arena, warnings, "warning"));
  uk_write(out, UK_PLAIN, report->exit_status != 0 ? " for these shapes.\n" : ": see 'unknot check'.\n");
}

void uk_text_info(uk_printer *out, const unknot_report *report) {
  const uk_info_report *info = report->details;
  put_header(out, report, info);
  put_terminals(out, "Inputs", &info->inputs);
  put_terminals(out, "Outputs", &info->outputs);
  put_conditions(out, info);
  put_operators(out, info);
  put_cost(out, info->cost);
  put_runtimes(out, &info->runtimes);
  if (info->placement) put_placement(out, info->placement);
  put_metadata(out, &info->metadata);
  put_values(out, info);
  uk_text_tensors(out, info);
  put_faults(out, report);
}
