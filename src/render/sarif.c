/* SARIF 2.1.0. */
#include "render/annotation.h"

#define SCHEMA "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

static cJSON *describe_tool(uk_arena *arena) {
  cJSON *tool = uk_json_add_object(arena, NULL, NULL);
  cJSON *driver = uk_json_add_object(arena, tool, "driver");
  uk_json_add_string(arena, driver, "name", "unknot");
  uk_json_add_string(arena, driver, "semanticVersion", unknot_version());
  cJSON *rules = uk_json_add_array(arena, driver, "rules");
  for (uk_code code = 0; code < UK_CODE_COUNT; code++) {
    cJSON *rule = uk_json_add_object(arena, rules, NULL);
    uk_json_add_string(arena, rule, "id", uk_code_name(code));
    uk_json_add_string(arena, uk_json_add_object(arena, rule, "shortDescription"), "text", uk_code_summary(code));
    uk_json_add_string(arena, uk_json_add_object(arena, rule, "fullDescription"), "text", uk_code_summary(code));
    uk_json_add_string(arena, uk_json_add_object(arena, rule, "help"), "text",
                       uk_format(arena, "For the causes and the cure, run: unknot explain %s", uk_code_name(code)));
  }
  return tool;
}

const char *uk_sarif_opening(uk_arena *arena) {
  uk_text text = {.arena = arena};
  uk_put(&text, "{\"$schema\":\"" SCHEMA "\",\"version\":\"2.1.0\",\"runs\":[{\"tool\":");
  uk_json_print(&text, describe_tool(arena));
  uk_put(&text, ",\"results\":[\n");
  return uk_text_string(&text);
}

static const char *uri_of(uk_arena *arena, const char *path) {
  uk_text uri = {.arena = arena};
  if (*path == '/') uk_put(&uri, "file://");
  for (; *path; path++) {
    if (uk_is_letter(*path) || uk_is_digit(*path) || strchr("/-._~", *path))
      uk_append(&uri, (uk_bytes){path, 1});
    else
      uk_print(&uri, "%%%02X", (unsigned char)*path);
  }
  return uk_text_string(&uri);
}

/* In a message, [text](target) is a link and {0} a placeholder (SARIF 2.1.0, 3.11.5 and 3.11.6). */
static const char *message_of(uk_arena *arena, const char *text) {
  uk_text message = {.arena = arena};
  while (*text) {
    size_t backslashes = strspn(text, "\\");
    uk_append(&message, (uk_bytes){text, backslashes});
    bool is_bracket = text[backslashes] == '[' || text[backslashes] == ']';
    if (is_bracket) uk_append(&message, (uk_bytes){text, backslashes});
    text += backslashes;
    if (!*text) break;
    if (is_bracket) uk_put(&message, "\\");
    if (*text == '{' || *text == '}') uk_append(&message, (uk_bytes){text, 1});
    uk_append(&message, (uk_bytes){text++, 1});
  }
  return uk_text_string(&message);
}

static void add_location(uk_arena *arena, cJSON *result, const char *file, uint32_t line) {
  cJSON *location = uk_json_add_object(arena, uk_json_add_array(arena, result, "locations"), NULL);
  cJSON *physical = uk_json_add_object(arena, location, "physicalLocation");
  uk_json_add_string(arena, uk_json_add_object(arena, physical, "artifactLocation"), "uri", uri_of(arena, file));
  if (line) uk_json_add_number(arena, uk_json_add_object(arena, physical, "region"), "startLine", line);
}

static void put_result(uk_printer *out, const uk_annotation *annotation) {
  const uk_finding_record *finding = annotation->finding;
  uk_arena *arena = annotation->scratch;
  cJSON *result = uk_json_add_object(arena, NULL, NULL);
  uk_json_add_bytes(arena, result, "ruleId", uk_bytes_of(finding->code));
  uk_json_add_string(arena, result, "level", uk_severity_name(finding->severity));
  uk_json_add_string(arena, uk_json_add_object(arena, result, "message"), "text", message_of(arena, annotation->text));
  if (*annotation->file) add_location(arena, result, annotation->file, finding->line);
  if (finding->fingerprint)
    uk_json_add_bytes(arena, uk_json_add_object(arena, result, "partialFingerprints"), "unknot/v1",
                      uk_bytes_of(finding->fingerprint));
  if (finding != annotation->report->findings.at) uk_put(&out->text, ",\n");
  uk_json_print(&out->text, result);
}

void uk_render_sarif(uk_printer *out, const unknot_report *report) { uk_write_annotations(out, report, put_result); }
