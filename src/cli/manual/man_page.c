#include "cli/manual/manual.h"

/* Text of any number of lines, of which an empty one starts a paragraph. */
static void put_roff(uk_text *out, const char *text) {
  for (const char *at = text; *at; at++) {
    bool starts_line = out->at[out->count - 1] == '\n';
    if (starts_line && *at == '\n') uk_put(out, ".PP");
    if (starts_line && *at == '.') uk_put(out, "\\&");
    const char *escape = *at == '-' ? "\\-" : *at == '\\' ? "\\e" : *at == '\'' ? "\\(aq" : NULL;
    uk_append(out, escape ? uk_bytes_of(escape) : (uk_bytes){at, 1});
  }
}

static void put_flag(uk_text *out, uk_command command, uk_flag flag) {
  const uk_flag_syntax *syntax = &uk_flags[flag];
  uk_put(out, ".TP\n");
  if (syntax->letter) uk_print(out, "\\fB\\-%c\\fR, ", syntax->letter);
  uk_put(out, "\\fB");
  put_roff(out, syntax->name);
  uk_put(out, "\\fR");
  if (syntax->values) uk_print(out, " \\fI%s\\fR", syntax->values);
  put_roff(out, uk_format(out->arena, "\n%s.\n", uk_describe_flag(out->arena, command, flag)));
}

static void put_command(uk_text *out, uk_command command) {
  const uk_command_syntax *syntax = &uk_commands[command];
  uk_print(out, ".SS %s\n\\fBunknot %s\\fR ", syntax->name, syntax->name);
  put_roff(out, uk_format(out->arena, "%s\n\n%s", syntax->usage, syntax->details));
  UK_EACH_FLAG(flag, command) put_flag(out, command, flag);
  uk_put(out, ".PP\n.nf\n");
  put_roff(out, syntax->examples);
  uk_put(out, ".fi\n");
}

void uk_write_man_page(uk_text *out) {
  uk_print(out, ".\\\" Generated from src/cli/syntax.c.\n.TH UNKNOT 1 \"\" \"unknot %s\"\n", unknot_version());
  uk_put(out, ".SH NAME\nunknot \\- find out why a model is refused, and repair it\n"
              ".SH SYNOPSIS\n\\fBunknot\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR]...\n"
              ".SH DESCRIPTION\n");
  put_roff(out, uk_purpose);
  uk_put(out, ".SH COMMANDS\n");
  UK_EACH_COMMAND(command) put_command(out, command);
  uk_put(out, ".SH EXIT STATUS\n");
  put_roff(out, uk_exit_statuses);
  uk_put(out, ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nIf it is set and not empty, colour is used only when asked for.\n"
              ".SH FILES\n.TP\n.I unknot.json\nSettings, in the working directory or the nearest folder above it.\n");
}
