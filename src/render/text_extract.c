/* The text of extract. */
#include "render/render.h"

enum { SHOWN_STEPS = 20, SHOWN_PORTS = 12 };

static void put_path_node(uk_printer *out, const char *name, bool is_inside) {
  uk_write(out, UK_PLAIN, "   ");
  uk_write_name(out, UK_BOLD, name);
  uk_write(out, UK_DIM, is_inside ? "  in the segment" : "  outside");
  uk_write(out, UK_PLAIN, "\n");
}

static void put_reentry(uk_printer *out, const cJSON *reentry) {
  uint64_t length = uk_json_number(reentry, "length"), shown = 0;
  uk_write(out, UK_YELLOW, "warning");
  uk_write(out, UK_PLAIN, ": ");
  uk_write_escaped(out, UK_BOLD, uk_json_string(reentry, "message"));
  uk_write(out, UK_PLAIN, "\n\n");
  UK_JSON_EACH(step, reentry, "path") {
    if (shown == SHOWN_STEPS) break;
    if (shown == 0) put_path_node(out, uk_json_string(step, "from"), true);
    uk_write(out, UK_BLUE, "     │ ");
    uk_write_name(out, UK_PLAIN, uk_json_string(step, "value"));
    uk_write(out, UK_PLAIN,
             uk_json_is(step, "kind", "control")   ? ", a control edge\n"
             : uk_json_is(step, "kind", "capture") ? ", read inside a subgraph\n"
                                                   : "\n");
    put_path_node(out, uk_json_string(step, "to"), ++shown == length);
  }
  if (length > shown) uk_print(&out->text, "   … %s in all\n", uk_counted(out->text.arena, length, "step"));
  uk_write(out, UK_GREEN, "\n  help");
  uk_write(out, UK_PLAIN, ": ");
  uk_write_escaped(out, UK_PLAIN, uk_json_string(reentry, "help"));
  uk_write(out, UK_PLAIN, "\n\n");
}

static void put_mapping(uk_printer *out, const cJSON *report) {
  uk_write(out, UK_BOLD, "Keep this mapping to yourself. The extract does not hold it.");
  uk_write(out, UK_PLAIN, "\n");
  UK_JSON_EACH(entry, report, "mapping") {
    uk_write_escaped(out, UK_DIM, uk_format(out->text.arena, "  %-10s", uk_json_string(entry, "kind")));
    uk_write_escaped(out, UK_BOLD, uk_format(out->text.arena, "%-9s ", uk_json_string(entry, "name")));
    uk_write_escaped(out, UK_PLAIN, uk_json_string(entry, "original"));
    uk_write(out, UK_PLAIN, "\n");
  }
  uk_write(out, UK_PLAIN, "\n");
}

static void put_ports(uk_printer *out, const cJSON *report, const char *key) {
  uint32_t count = uk_json_length(report, key), shown = 0;
  if (count == 0) return;
  uk_print(&out->text, "  %s: ", key);
  UK_JSON_EACH(port, report, key) {
    if (shown == SHOWN_PORTS) break;
    const char *value = uk_json_string(port, "value");
    if (shown++ > 0) uk_write(out, UK_PLAIN, ", ");
    uk_write_name(out, UK_PLAIN, *value ? uk_json_string(port, "name") : uk_json_as_string(port));
    if (!*value || uk_json_is(port, "name", value)) continue;
    uk_write(out, UK_PLAIN, " for ");
    uk_write_name(out, UK_PLAIN, value);
  }
  if (count > shown) uk_print(&out->text, " and %s more", uk_number(out->text.arena, count - shown));
  uk_write(out, UK_PLAIN, "\n");
}

void uk_text_extract(uk_printer *out, const unknot_report *whole) {
  const cJSON *report = whole->json;
  if (!uk_json_get(report, "bytes")) {
    uk_text_check(out, whole);
    return;
  }
  uk_arena *arena = out->text.arena;
  const char *output = uk_or(whole->output, ""), *file = *output ? output : "the extract";
  const cJSON *finding = uk_json_get(report, "finding");
  if (uk_json_first(report, "mapping")) put_mapping(out, report);
  uk_text_findings(out, whole, file);
  if (uk_json_get(report, "reentry")) put_reentry(out, uk_json_get(report, "reentry"));

  if (*output) uk_write(out, UK_PLAIN, "Wrote ");
  uk_write_escaped(out, UK_BOLD, file);
  uk_print(&out->text, ": %s%s, ", uk_counted(arena, uk_json_number(report, "bytes"), "byte"),
           uk_json_bool(report, "anonymized") ? ", anonymous"
           : uk_json_bool(report, "weights")  ? ""
                                              : ", without weights");
  uk_text_tally(out, whole);
  uk_write(out, UK_PLAIN, "\n");
  if (finding) {
    uk_write_escaped(out, UK_PLAIN,
                     uk_format(arena, "  Its finding %s is the model's finding %s (%s).",
                               uk_number(arena, uk_json_number(finding, "shown_as")),
                               uk_number(arena, uk_json_number(finding, "number")), uk_json_string(finding, "code")));
    uk_write(out, UK_PLAIN, "\n");
  } else {
    put_ports(out, report, "inputs");
    put_ports(out, report, "outputs");
  }
}
