#include "cli/arguments.h"

#include "base/suggest.h"
#include "cli/help.h"
#include "findings/rule.h"
#include "findings/settings.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

typedef struct parser {
  uk_arguments *result;
  uk_arena *arena;
  char **next, **end;
} parser;

UK_PRINTF(2) static _Noreturn void misuse(const parser *self, const char *format, ...) {
  char message[sizeof(unknot_error) - 80];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  uk_command command = self->result->command;
  const char *topic = command == UK_COMMAND_COUNT ? "" : uk_format(self->arena, " %s", uk_commands[command].name);
  uk_fail(self->arena->job, UNKNOT_INVALID_ARGUMENT, "%s\nSee 'unknot%s --help'.", message, topic);
}

static const char *show(const parser *self, const char *word) { return uk_show(self->arena, uk_bytes_of(word)); }

static const char *hint(const parser *self, const uk_suggestion *suggestion) {
  return suggestion->best ? uk_format(self->arena, "; did you mean '%s'?", suggestion->best) : "";
}

static const char *list_commands(const parser *self) {
  uk_text text = {.arena = self->arena};
  for (uk_command command = 0; command < UK_COMMAND_COUNT; command++)
    uk_print(&text, "%s%s", command == 0 ? "; the commands are " : ", ", uk_commands[command].name);
  return uk_text_string(&text);
}

static uk_command find_command(const parser *self, const char *word) {
  uk_suggestion suggestion = {.word = uk_bytes_of(word)};
  for (uk_command command = 0; command < UK_COMMAND_COUNT; command++) {
    if (strcmp(word, uk_commands[command].name) == 0) return command;
    uk_suggest(&suggestion, uk_commands[command].name);
  }
  if (*word == '-') misuse(self, "a command must come before '%s'", show(self, word));
  if (!suggestion.best && strpbrk(word, "./"))
    suggestion.best = uk_format(self->arena, "unknot check %s", show(self, word));
  const char *advice = suggestion.best ? hint(self, &suggestion) : list_commands(self);
  misuse(self, "unknown command '%s'%s", show(self, word), advice);
}

/* UK_FLAG_COUNT if no command has a flag of this spelling. */
static uk_flag flag_spelled(uk_bytes spelling) {
  uk_flag flag = 0;
  for (; flag < UK_FLAG_COUNT; flag++) {
    const char short_form[] = {'-', uk_flags[flag].letter, '\0'};
    if (uk_bytes_are(spelling, uk_flags[flag].name) || (uk_flags[flag].letter && uk_bytes_are(spelling, short_form)))
      break;
  }
  return flag;
}

static uk_flag find_flag(const parser *self, uk_bytes spelling, const char *word) {
  uk_command command = self->result->command;
  uk_flag flag = flag_spelled(spelling);
  if (flag < UK_FLAG_COUNT && uk_takes_flag(command, flag)) return flag;
  if (flag < UK_FLAG_COUNT)
    misuse(self, "%s does not take %s", uk_commands[command].name, uk_show(self->arena, spelling));
  uk_suggestion suggestion = {.word = {word, strcspn(word, "=")}};
  for (flag = 0; flag < UK_FLAG_COUNT; flag++)
    if (uk_takes_flag(command, flag)) uk_suggest(&suggestion, uk_flags[flag].name);
  if (uk_bytes_are(spelling, "--json")) suggestion.best = "--format json";
  misuse(self, "unknown option '%s'%s", uk_show(self->arena, suggestion.word), hint(self, &suggestion));
}

static int read_choice(const parser *self, uk_flag flag, const char *word) {
  uk_command command = self->result->command;
  for (const uk_choice *choice = uk_flags[flag].choices; choice->name; choice++)
    if (strcasecmp(word, choice->name) == 0 && uk_takes_choice(command, choice)) return choice->value;
  misuse(self, "%s takes %s, not '%s'", uk_flags[flag].name, uk_list_choices(self->arena, command, flag),
         show(self, word));
}

static int read_count(const parser *self, uk_flag flag, const char *word) {
  uint64_t number = 0;
  if (!uk_bytes_decimal(uk_bytes_of(word), &number) || number < 1 || number > INT_MAX)
    misuse(self, "%s takes a whole number from 1, not '%s'", uk_flags[flag].name, show(self, word));
  return (int)number;
}

static void require_code(const parser *self, uk_flag flag, const char *word) {
  uk_suggestion suggestion = {.word = uk_bytes_of(word)};
  if (uk_code_named(suggestion.word) < UK_CODE_COUNT) return;
  for (uk_code code = 0; code < UK_CODE_COUNT; code++) uk_suggest(&suggestion, uk_code_name(code));
  const char *advice = suggestion.best ? hint(self, &suggestion) : "; 'unknot explain' lists the codes";
  if (strchr(word, ',')) advice = uk_format(self->arena, "; repeat %s for each code", uk_flags[flag].name);
  misuse(self, "unknown code '%s'%s", show(self, word), advice);
}

static void read_target(const parser *self, const char *word) {
  unknot_error error;
  if (unknot_target_parse(word, &self->result->target, &self->result->target_version, &error) != UNKNOT_OK)
    misuse(self, "%s", error.message);
}

static void read_dim(const parser *self, const char *word) {
  const char *equals = strrchr(word, '=');
  uint64_t size = 0;
  if (!equals || equals == word || !uk_bytes_decimal(uk_bytes_of(equals + 1), &size))
    misuse(self, "--dim takes a name and a whole number, as in batch=2, not '%s'", show(self, word));
  UK_PUSH(self->arena, self->result->dims,
          (unknot_dim){uk_bytes_copy(self->arena, (uk_bytes){word, (size_t)(equals - word)}).at, (int64_t)size});
}

static void add_value(parser *self, uk_flag flag, const char *word) {
  uk_arguments *result = self->result;
  if (!uk_flags[flag].repeats && result->values[flag].count > 0 && strcmp(word, result->values[flag].at[0]) != 0)
    misuse(self, "%s was given twice, with different values", uk_flags[flag].name);
  if (uk_flags[flag].choices) result->numbers[flag] = read_choice(self, flag, word);
  if (flag == UK_FLAG_JOBS || flag == UK_FLAG_FINDING || flag == UK_FLAG_NODES || flag == UK_FLAG_OPSET)
    result->numbers[flag] = read_count(self, flag, word);
  if (uk_takes_code(flag)) require_code(self, flag, word);
  if (!*word && flag != UK_FLAG_OUTPUT && uk_takes_path(flag))
    misuse(self, "%s is followed by an empty %s", uk_flags[flag].name, uk_flags[flag].values);
  if (flag == UK_FLAG_DIM) read_dim(self, word);
  if (flag == UK_FLAG_TARGET) read_target(self, word);
  UK_PUSH(self->arena, result->values[flag], word);
}

/* A flag is never taken for a value, or `-o --dry-run` would write a file. */
static const char *next_value(parser *self, uk_flag flag) {
  if (self->next == self->end || flag_spelled(uk_bytes_of(*self->next)) < UK_FLAG_COUNT)
    misuse(self, "%s must be followed by %s", uk_flags[flag].name, uk_flags[flag].values);
  return *self->next++;
}

static bool looks_like_shape(const char *word) {
  return *word && (strchr(word, '[') || strspn(word, "0123456789xX,()?- ") == strlen(word));
}

/* trtexec and Polygraphy join the two, as in x:1x3. A name may end in a port, so one number after a colon is none. */
static void refuse_joined_input(const parser *self, const char *name) {
  const char *joint = strrchr(name, '=') ? strrchr(name, '=') : strrchr(name, ':');
  if (!joint || joint == name || (!looks_like_shape(joint + 1) && !strstr(joint, ".npy"))) return;
  if (*joint == ':' && strspn(joint + 1, "0123456789") == strlen(joint + 1)) return;
  if (self->next < self->end && (looks_like_shape(*self->next) || strstr(*self->next, ".npy"))) return;
  misuse(
      self,
      "--input takes the name and the shape as two words, for one input at a time: write a space for the '%c' in '%s'",
      *joint, show(self, name));
}

/* Takes --flag, --flag=value, -f, -fvalue and -f=value. */
static void read_flag(parser *self, const char *word) {
  uk_bytes spelling = {word, word[1] == '-' ? strcspn(word, "=") : 2};
  uk_flag flag = find_flag(self, spelling, word);
  const char *rest = word + spelling.length;
  const char *attached = *rest == '=' ? rest + 1 : *rest ? rest : NULL;
  if (attached && uk_flags[flag].value_count == 0) misuse(self, "%s takes no value", uk_flags[flag].name);
  for (uint32_t i = 0; i < uk_flags[flag].value_count; i++) {
    const char *value = i == 0 && attached ? attached : next_value(self, flag);
    if (flag == UK_FLAG_INPUT && i == 0) refuse_joined_input(self, value);
    add_value(self, flag, value);
  }
  self->result->given[flag] = true;
}

static void require_operands(const parser *self) {
  const uk_arguments *result = self->result;
  const uk_command_syntax *syntax = &uk_commands[result->command];
  uint32_t least =
      uk_takes_flag(result->command, UK_FLAG_FILES_FROM) ? !result->given[UK_FLAG_FILES_FROM] : syntax->min_operands;
  if (result->operands.count < least) misuse(self, "a path is missing: unknot %s %s", syntax->name, syntax->usage);
  for (uint32_t i = 0; i < result->operands.count && result->command != UK_COMMAND_EXPLAIN; i++)
    if (!*result->operands.at[i]) misuse(self, "a path is empty");
  if (result->operands.count <= syntax->max_operands) return;
  bool has_list = result->given[UK_FLAG_NODE] || result->given[UK_FLAG_FROM] || result->given[UK_FLAG_TO];
  misuse(self, "unexpected '%s'%s", show(self, result->operands.at[syntax->max_operands]),
         has_list ? "; repeat the option for each name"
                  : uk_format(self->arena, ": unknot %s %s", syntax->name, syntax->usage));
}

static void require_one_use_of_stdin(const parser *self) {
  const uk_arguments *result = self->result;
  const char *list = uk_flag_value(result, UK_FLAG_FILES_FROM);
  uint32_t uses = list && strcmp(list, "-") == 0;
  for (uint32_t i = 0; i < result->operands.count; i++) uses += strcmp(result->operands.at[i], "-") == 0;
  if (uses > 0 && result->command == UK_COMMAND_BLAME) misuse(self, "blame reads files, not standard input");
  const char *model = uk_flag_value(result, UK_FLAG_MODEL);
  /* In a message of several words, a dash is one of them. */
  if (result->command == UK_COMMAND_EXPLAIN)
    uses = (result->operands.count == uses && uses <= 1) + (model && strcmp(model, "-") == 0);
  if (uses > 1) misuse(self, "standard input can be read only once");
}

static void require_consistent_flags(const parser *self) {
  const bool *given = self->result->given;
  if (self->result->command == UK_COMMAND_FIX &&
      given[UK_FLAG_OUTPUT] + given[UK_FLAG_IN_PLACE] + given[UK_FLAG_DRY_RUN] != 1)
    misuse(self, "fix needs exactly one of -o OUT, --in-place and --dry-run");
  if (self->result->command == UK_COMMAND_FIX && given[UK_FLAG_OUTPUT] &&
      (self->result->operands.count > 1 || given[UK_FLAG_FILES_FROM]))
    misuse(self, "-o takes one model; for several, use --in-place or --dry-run");
  unknot_error error;
  if (given[UK_FLAG_PROVIDER] && uk_validate_provider(self->result->target, self->result->target_version,
                                                      uk_flag_value(self->result, UK_FLAG_PROVIDER), &error))
    misuse(self, "%s", error.message);
  if (given[UK_FLAG_CONFIG] && given[UK_FLAG_NO_CONFIG]) misuse(self, "--config and --no-config contradict each other");
  if (given[UK_FLAG_BASELINE] && given[UK_FLAG_WRITE_BASELINE])
    misuse(self, "--write-baseline takes every finding, and so no --baseline");
  if (given[UK_FLAG_EMBED_DATA] && given[UK_FLAG_EXTERNAL_DATA])
    misuse(self, "--embed-data and --external-data contradict each other");
  if (given[UK_FLAG_NODES] && !given[UK_FLAG_EDGES]) misuse(self, "--nodes needs --edges");
  for (uk_flag flag = UK_FLAG_TARGET; flag <= UK_FLAG_INPUT; flag++)
    if (self->result->command == UK_COMMAND_EXPLAIN && given[flag] && !given[UK_FLAG_MODEL])
      misuse(self, "%s needs --model", uk_flags[flag].name);
  if (self->result->command == UK_COMMAND_CONVERT && !given[UK_FLAG_OUTPUT]) misuse(self, "convert needs -o OUT");
  if (self->result->command != UK_COMMAND_EXTRACT) return;
  if (given[UK_FLAG_FINDING] + given[UK_FLAG_NODE] + (given[UK_FLAG_FROM] || given[UK_FLAG_TO]) != 1)
    misuse(self, "extract needs exactly one of --finding, --node, and --from with --to");
  if (!given[UK_FLAG_OUTPUT]) misuse(self, "extract needs -o OUT");
}

static bool is_version_flag(const char *word) { return uk_bytes_among(uk_bytes_of(word), "--version -V"); }

static void read_command_line(parser *self) {
  uk_arguments *result = self->result;
  for (bool takes_flags = true; self->next < self->end;) {
    const char *word = *self->next++;
    if (!takes_flags || word[0] != '-' || word[1] == '\0')
      UK_PUSH(self->arena, result->operands, word);
    else if (strcmp(word, "--") == 0)
      takes_flags = false;
    else if (is_version_flag(word))
      result->wants_version = true;
    else
      read_flag(self, word);
    if (result->given[UK_FLAG_HELP] || result->wants_version) return;
  }
  require_operands(self);
  require_one_use_of_stdin(self);
  require_consistent_flags(self);
}

void uk_parse_arguments(uk_arguments *self, uk_arena *arena, int argc, char **argv) {
  *self = (uk_arguments){.command = UK_COMMAND_COUNT};
  if (argc < 2) return;
  parser state = {self, arena, argv + 2, argv + argc};
  self->wants_version = is_version_flag(argv[1]) || strcmp(argv[1], "version") == 0;
  self->given[UK_FLAG_HELP] = uk_bytes_among(uk_bytes_of(argv[1]), "help --help -h");
  if (self->given[UK_FLAG_HELP] && argc > 2) self->command = find_command(&state, argv[2]);
  if (self->given[UK_FLAG_HELP] || self->wants_version) return;
  self->command = find_command(&state, argv[1]);
  read_command_line(&state);
}
