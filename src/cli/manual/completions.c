#include "cli/manual/manual.h"

#include "findings/rule.h"
#include "findings/settings.h"

#define GENERATED "# Generated from src/cli/syntax.c.\n"

/* The words that a flag accepts, each after a space; empty if it takes anything. */
static const char *words_of(uk_arena *arena, uk_command command, uk_flag flag) {
  uk_text words = {.arena = arena};
  for (const uk_choice *choice = uk_flags[flag].choices; choice && choice->name; choice++)
    if (uk_takes_choice(command, choice)) uk_print(&words, " %s", choice->name);
  if (flag == UK_FLAG_TARGET)
    for (uint32_t i = 1; uk_targets[i].name; i++) uk_print(&words, " %s", uk_targets[i].name);
  if (uk_takes_code(flag))
    for (uk_code code = 0; code < UK_CODE_COUNT; code++) uk_print(&words, " %s", uk_code_name(code));
  return uk_text_string(&words);
}

/* For use within single quotes. The characters of `special` get a backslash. */
static const char *quote(uk_arena *arena, const char *text, const char *special) {
  uk_text quoted = {.arena = arena};
  for (const char *at = text; *at; at++) {
    if (strchr(special, *at)) uk_put(&quoted, "\\");
    uk_append(&quoted, *at == '\'' ? uk_bytes_of("'\\''") : (uk_bytes){at, 1});
  }
  return uk_text_string(&quoted);
}

void uk_write_bash_completion(uk_text *out) {
  uk_put(out,
         GENERATED "_unknot() {\n  local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]} words=''\n"
                   "  [[ $flag == = ]] && flag=${COMP_WORDS[COMP_CWORD - 2]}\n"
                   "  case $COMP_CWORD,${COMP_WORDS[1]},$flag,$word in\n    1,*) words='--help --version");
  UK_EACH_COMMAND(command) uk_print(out, " %s", uk_commands[command].name);
  uk_put(out, "' ;;\n");
  UK_EACH_COMMAND(command) {
    uk_text flags = {.arena = out->arena};
    UK_EACH_FLAG(flag, command) {
      const char *words = words_of(out->arena, command, flag);
      if (*words)
        uk_print(out, "    *,%s,%s,*) words='%s' ;;\n", uk_commands[command].name, uk_flags[flag].name, words + 1);
      uk_print(&flags, " %s", uk_flags[flag].name);
    }
    uk_print(out, "    *,%s,*,-*) words='%s' ;;\n", uk_commands[command].name, uk_text_string(&flags) + 1);
  }
  uk_put(out, "  esac\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\ncomplete -o default -F "
              "_unknot unknot\n");
}

static void put_zsh_flag(uk_text *out, uk_command command, uk_flag flag, const char *spelling) {
  const uk_flag_syntax *syntax = &uk_flags[flag];
  const char *words = words_of(out->arena, command, flag);
  const char *action = *words ? uk_format(out->arena, "(%s)", words + 1) : uk_takes_path(flag) ? "_files" : " ";
  uk_print(out, "        '%s%s[%s]", syntax->repeats ? "*" : "", spelling,
           quote(out->arena, uk_describe_flag(out->arena, command, flag), "[]:"));
  for (uint32_t i = 0; i < syntax->value_count; i++) uk_print(out, ":%s:%s", syntax->values, action);
  uk_put(out, "' \\\n");
}

void uk_write_zsh_completion(uk_text *out) {
  uk_put(out, "#compdef unknot\n" GENERATED "local -a commands=(\n");
  UK_EACH_COMMAND(command)
  uk_print(out, "  '%s:%s'\n", uk_commands[command].name, quote(out->arena, uk_commands[command].summary, ":"));
  uk_put(out, ")\nif ((CURRENT == 2)); then\n  _describe command commands\nelse\n  shift words\n  ((CURRENT--))\n  "
              "case $words[1] in\n");
  UK_EACH_COMMAND(command) {
    uk_print(out, "    %s)\n      _arguments -S \\\n", uk_commands[command].name);
    UK_EACH_FLAG(flag, command) {
      put_zsh_flag(out, command, flag, uk_flags[flag].name);
      if (uk_flags[flag].letter) put_zsh_flag(out, command, flag, uk_format(out->arena, "-%c", uk_flags[flag].letter));
    }
    uk_put(out, "        '*:path:_files' ;;\n");
  }
  uk_put(out, "  esac\nfi\n");
}

static void put_fish_flag(uk_text *out, uk_command command, uk_flag flag) {
  const uk_flag_syntax *syntax = &uk_flags[flag];
  const char *words = words_of(out->arena, command, flag);
  uk_print(out, "complete -c unknot -n '__fish_seen_subcommand_from %s' -l %s", uk_commands[command].name,
           syntax->name + 2);
  if (syntax->letter) uk_print(out, " -s %c", syntax->letter);
  if (syntax->value_count > 0) uk_put(out, uk_takes_path(flag) ? " -r" : " -x");
  if (*words) uk_print(out, " -a '%s'", words + 1);
  uk_print(out, " -d '%s'\n", quote(out->arena, uk_describe_flag(out->arena, command, flag), ""));
}

void uk_write_fish_completion(uk_text *out) {
  uk_put(out, GENERATED);
  UK_EACH_COMMAND(command) {
    uk_print(out, "complete -c unknot -n __fish_use_subcommand -f -a %s -d '%s'\n", uk_commands[command].name,
             quote(out->arena, uk_commands[command].summary, ""));
    UK_EACH_FLAG(flag, command) put_fish_flag(out, command, flag);
  }
}
