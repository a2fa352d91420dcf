#include "render/annotation.h"

#include <inttypes.h>

enum { LISTED_PLACES = 10 };

static void put_line(uk_text *text, const char *label, const char *line) {
  if (!*line) return;
  uk_put(text, label);
  uk_put_escaped(text, uk_bytes_of(line));
}

static void put_name(uk_text *text, const char *separator, const char *name) {
  uk_put(text, separator);
  uk_put(text, uk_show(text->arena, uk_bytes_of(name)));
}

static void put_source(uk_text *text, const cJSON *holder) {
  const cJSON *source = uk_json_get(holder, "source");
  if (!source) return;
  put_name(text, " (", uk_json_string(source, "file"));
  uk_print(text, ":%" PRIu64 ")", uk_json_number(source, "line"));
}

/* The last edge is the one most likely at fault, so a long path keeps it. */
static void put_path(uk_text *text, const cJSON *finding) {
  uint64_t length = uk_json_number(finding, "path_length"), listed = 0;
  UK_JSON_EACH(step, finding, "path") {
    if (listed >= LISTED_PLACES && step->next) continue;
    if (!step->next && length > listed + 1)
      uk_print(text, " -> (%s more)", uk_number(text->arena, length - listed - 1));
    put_name(text, listed++ ? " -> " : "\npath: ", uk_json_string(step, "from"));
    put_source(text, step);
    if (!step->next) put_name(text, " -> ", uk_json_string(step, "to"));
  }
}

static void put_sites(uk_text *text, const cJSON *finding) {
  uint64_t total = uk_json_number(finding, "site_count"), listed = 0;
  UK_JSON_EACH(site, finding, "sites") {
    if (listed == LISTED_PLACES) break;
    listed++;
    uk_put(text, "\n-");
    if (uk_json_get(site, "node")) put_name(text, " ", uk_json_string(site, "node"));
    put_line(text, " ", uk_json_string(site, "label"));
    if (!uk_json_is(site, "graph", uk_json_string(finding, "graph")))
      put_line(text, ", in ", uk_json_string(site, "graph"));
    put_source(text, site);
  }
  if (listed > 0 && total > listed) uk_print(text, "\n- and %s more", uk_number(text->arena, total - listed));
}

const char *uk_annotation_text(uk_arena *arena, const cJSON *finding) {
  uk_text text = {.arena = arena};
  put_line(&text, "", uk_json_string(finding, "message"));
  put_line(&text, "\ngraph: ", uk_json_string(finding, "graph"));
  if (uk_json_first(finding, "path"))
    put_path(&text, finding);
  else
    put_sites(&text, finding);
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
