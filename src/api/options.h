/* The options of a request, by command. A row of these tables is all that the packages and the page know of an option:
 * it is checked and read by its type, and `./dev generate` writes its TypeScript and Python types. */
#ifndef UK_API_OPTIONS_H
#define UK_API_OPTIONS_H

#include "base/json.h"

/* What the options fill in. Each command reads its own structs. */
typedef struct uk_options {
  unknot_check_options check;
  unknot_info_options info;
  unknot_sort_options sort;
  unknot_fix_options fix;
  unknot_convert_options convert;
  unknot_extract_options extract;
  unknot_diff_options diff;
} uk_options;

/* What an option is in JSON, and the fields that it fills. */
typedef enum uk_option_type {
  UK_OPTION_FLAG,         /* a bool */
  UK_OPTION_NEGATED_FLAG, /* a bool that false sets. Python calls the option no_NAME, as the command line does. */
  UK_OPTION_NUMBER,       /* a uint32_t */
  UK_OPTION_TEXT,         /* a string */
  UK_OPTION_CHOICE,       /* an enumeration, by the name of its value */
  UK_OPTION_TARGET,       /* an unknot_target, and its version */
  /* Strings, and their count. In JSON, a list or one string. */
  UK_OPTION_NAMES,
  UK_OPTION_CODES,
  UK_OPTION_FINGERPRINTS,
  UK_OPTION_NODES, /* names or indices */
  /* Structs of two strings, and their count. In JSON, an object or a list of pairs. */
  UK_OPTION_NODE_PAIRS,
  UK_OPTION_TEXT_BY_NAME,
  UK_OPTION_SHAPE_BY_NAME,
  UK_OPTION_FEED,        /* the same, which a package makes of tensors; it sets check.whole_feed too */
  UK_OPTION_SIZE_BY_NAME /* likewise, but each is an unknot_dim */
} uk_option_type;

typedef struct uk_option {
  const char *name;
  uk_option_type type;
  const char *help;
  uint16_t field, second_field; /* their offsets in uk_options */
  uint16_t choice_count;
  const char *const *choices; /* by value; NULL for one that has no name */
} uk_option;

typedef struct uk_option_table {
  const char *command;
  const uk_option *options;
  size_t count;
} uk_option_table;

/* Ends with one that has no command. */
extern const uk_option_table uk_option_tables[];

/* Reads the object `given`, which may be NULL, or fails with what is wrong in it. The result points into both. */
uk_options uk_options_from_json(uk_arena *arena, const uk_option_table *table, const cJSON *given);

#endif
