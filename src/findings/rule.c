#include "findings/rule.h"

const uk_rule *const uk_rules[UK_CODE_COUNT] = {
#define UK_RULE(code, rule) &uk_rule_##rule,
#include "findings/registry.h"
#undef UK_RULE
};

uk_code uk_code_named(uk_bytes name) {
  uk_code code = 0;
  while (code < UK_CODE_COUNT && !uk_bytes_are(name, uk_code_name(code))) code++;
  return code;
}

const char *uk_severity_name(unknot_severity severity) {
  static const char *const names[] = {"error", "warning", "note"};
  return names[severity];
}

const char *uk_level_name(unknot_level level) {
  static const char *const names[] = {"values", "structure", "operators", "types", "shapes", "values"};
  return names[level];
}
