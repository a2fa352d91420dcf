#include "cli/help.h"

#include "findings/settings.h"

const char uk_purpose[] = "unknot finds out why an ONNX or TensorFlow model is refused, or fails when it\n"
                          "runs, and repairs what can be repaired safely.\n";
const char uk_exit_statuses[] = "0 for no error; 1 for errors found or left, or a difference; 2 for unreadable\n"
                                "input, bad usage or a failed write.\n";

const char *uk_general_help(uk_arena *arena) {
  uk_text text = {.arena = arena};
  uk_put(&text, uk_purpose);
  uk_put(&text, "\n"
                "Usage: unknot COMMAND [OPTION]...\n"
                "\n"
                "Commands:\n");
  for (uk_command command = 0; command < UK_COMMAND_COUNT; command++)
    uk_print(&text, "  %-9s%s\n", uk_commands[command].name, uk_commands[command].summary);
  uk_put(&text, "\n"
                "Options:\n"
                "  -h, --help     Show this help, or after a command, that command's\n"
                "  -V, --version  Show the version\n"
                "\n"
                "Start with:\n"
                "  unknot check model.onnx\n"
                "\n"
                "Exit status:\n");
  uk_put(&text, uk_exit_statuses);
  return uk_text_string(&text);
}

const char *uk_list_choices(uk_arena *arena, uk_command command, uk_flag flag) {
  uk_text text = {.arena = arena};
  for (const uk_choice *choice = uk_flags[flag].choices; choice->name && uk_takes_choice(command, choice); choice++) {
    bool is_last = !choice[1].name || !uk_takes_choice(command, &choice[1]);
    uk_print(&text, "%s%s", text.count == 0 ? "" : is_last ? " or " : ", ", choice->name);
    if (choice->value == 0) uk_put(&text, " (default)");
  }
  return uk_text_string(&text);
}

static const char *list_targets(uk_arena *arena) {
  uk_text text = {.arena = arena};
  for (uint32_t i = 1; uk_targets[i].name; i++)
    uk_print(&text, "%s%s", i == 1 ? "" : uk_targets[i + 1].name ? ", " : " or ", uk_targets[i].name);
  return uk_text_string(&text);
}

const char *uk_describe_flag(uk_arena *arena, uk_command command, uk_flag flag) {
  const uk_flag_syntax *syntax = &uk_flags[flag];
  const char *choices = flag == UK_FLAG_TARGET ? list_targets(arena)
                        : syntax->choices      ? uk_list_choices(arena, command, flag)
                                               : "";
  return uk_format(arena, "%s%s%s%s", syntax->help, *choices ? " " : "", choices,
                   syntax->repeats ? "; may repeat" : "");
}

static void put_flag(uk_text *text, uk_command command, uk_flag flag) {
  enum { INDENT = 29, WIDTH = 80 };
  const uk_flag_syntax *syntax = &uk_flags[flag];
  const char *letter = syntax->letter ? uk_format(text->arena, "-%c,", syntax->letter) : "";
  const char *spelling = uk_format(text->arena, "%s %s", syntax->name, syntax->values ? syntax->values : "");
  uk_print(text, "  %-4s%-*s", letter, INDENT - 6, spelling);
  const char *rest = uk_describe_flag(text->arena, command, flag);
  while (strlen(rest) > WIDTH - INDENT) {
    int length = WIDTH - INDENT;
    while (rest[length] != ' ') length--;
    uk_print(text, "%.*s\n%*s", length, rest, INDENT, "");
    rest += length + 1;
  }
  uk_print(text, "%s\n", rest);
}

const char *uk_command_help(uk_arena *arena, uk_command command) {
  const uk_command_syntax *syntax = &uk_commands[command];
  uk_text text = {.arena = arena};
  uk_print(&text, "Usage: unknot %s %s\n\n%s\nOptions:\n", syntax->name, syntax->usage, syntax->details);
  for (uk_flag flag = 0; flag < UK_FLAG_COUNT; flag++)
    if (uk_takes_flag(command, flag)) put_flag(&text, command, flag);
  uk_print(&text, "\nExamples:\n%s", syntax->examples);
  return uk_text_string(&text);
}
