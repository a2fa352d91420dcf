/* The words that explain prints. docs/codes.md is made from them. Prose marks code with `backticks`. */
#ifndef UK_EXPLAIN_EXPLAIN_H
#define UK_EXPLAIN_EXPLAIN_H

#include "findings/rule.h"

/* An error message of another tool. The lists end at their first NULL. */
typedef struct uk_known_message {
  const char *id;
  const char *tool;
  const char *phrases[4];  /* any of them identifies it */
  const char *followed_by; /* if set, this must come soon after the phrase */
  const char *meaning;
  const char *codes[4];
  const char *commands[4];
  const char *target; /* whose hazards bear on it, or NULL */
} uk_known_message;

/* Text that one of them matches is not offered to those after it. */
extern const uk_known_message uk_known_messages[];
extern const size_t uk_known_message_count;

/* Where a log holds a known message. */
typedef struct uk_sighting {
  const uk_known_message *message;
  uint32_t line; /* of the first time, from 1 */
  uint32_t count;
  uk_bytes excerpt; /* that line, without colours and controls */
} uk_sighting;
typedef UK_LIST(uk_sighting) uk_sightings;

/* In the order of the log. Case, colours, apostrophes and line breaks do not matter. */
uk_sightings uk_scan_log(uk_arena *arena, uk_bytes log);

#endif
