#include "report/annotation.h"

enum { LISTED_NAMES = 12 };

static void put_line(uk_text *text, const char *label, const char *line) {
  if (!*line) return;
  uk_put(text, label);
  uk_put_escaped(text, uk_bytes_of(line));
}

static void put_name(uk_text *text, const char *separator, const char *name) {
  uk_put(text, separator);
  uk_put(text, uk_show(text->arena, uk_bytes_of(name)));
}

static void put_path(uk_text *text, const cJSON *finding) {
  uint32_t length = uk_json_length(finding, "path");
  uint32_t index = 0;
  UK_JSON_EACH(step, finding, "path") {
    if (index == 0) put_name(text, "\npath: ", uk_json_string(step, "from"));
    /* The last edge is the one most likely at fault, so a long path keeps it. */
    if (index < LISTED_NAMES || index + 2 >= length)
      put_name(text, " -> ", uk_json_string(step, "to"));
    else if (index == LISTED_NAMES)
      uk_print(text, " -> (%s more)", uk_number(text->arena, length - LISTED_NAMES - 2));
    index++;
  }
}

static void put_nodes(uk_text *text, const cJSON *finding) {
  uint32_t listed = 0;
  UK_JSON_EACH(node, finding, "nodes") {
    if (listed == LISTED_NAMES) break;
    put_name(text, listed++ ? ", " : "\nnodes: ", uk_json_as_string(node));
  }
  uint64_t total = UK_MAX(uk_json_number(finding, "node_count"), uk_json_length(finding, "nodes"));
  if (listed > 0 && total > listed) uk_print(text, " and %s more", uk_number(text->arena, total - listed));
}

const char *uk_annotation_text(uk_arena *arena, const cJSON *finding) {
  uk_text text = {.arena = arena};
  put_line(&text, "", uk_json_string(finding, "message"));
  put_line(&text, "\ngraph: ", uk_json_string(finding, "graph"));
  if (uk_json_first(finding, "path"))
    put_path(&text, finding);
  else
    put_nodes(&text, finding);
  UK_JSON_EACH(note, finding, "notes") put_line(&text, "\nnote: ", uk_json_as_string(note));
  put_line(&text, "\nhelp: ", uk_json_string(finding, "help"));
  return uk_text_string(&text);
}

const char *uk_annotation_severity(const cJSON *finding) {
  if (uk_json_is(finding, "severity", "note")) return "note";
  return uk_json_is(finding, "severity", "warning") ? "warning" : "error";
}

const char *uk_annotation_file(const cJSON *report) {
  const char *file = uk_json_string(report, "file");
  if (!*file) file = uk_json_string(report, "first_bad");
  while (strncmp(file, "./", 2) == 0) file += 1 + strspn(file + 1, "/");
  return file;
}
