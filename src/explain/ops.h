/* The error messages of the tools that read a format. */
#ifndef UK_EXPLAIN_OPS_H
#define UK_EXPLAIN_OPS_H

#include "findings/rule.h"
#include "findings/target.h"
#include "model/format.h"

enum { UK_SHORTEST_PHRASE = 11 };

/* Prose marks code with `backticks`. */
typedef struct uk_known_message {
  const char *id;
  const char *tool;
  const char *phrases;     /* any of them identifies it; '|' lies between them. Where two overlap, the longer counts */
  const char *followed_by; /* if set, this must come soon after the phrase */
  const char *meaning;
  const char *codes;       /* of the findings that cause it, with spaces between; may be NULL */
  const char *commands;    /* to run next, a line each */
  const char *suspect;     /* what to suspect if the model has no such finding; may be NULL */
  unknot_target target;    /* whose refusals and hazards bear on it */
  uk_provider provider;    /* of that target */
  bool depends_on_version; /* an older version of that target may say it of a model that the newest loads */
  bool is_general;         /* it frames other messages, and counts only where none of those is near */
  bool is_about_feed;      /* what is fed causes it, though no finding has a code for that */
  bool has_any_cause;      /* any error may cause it */
} uk_known_message;

/* What a rule of every format means in this one. */
typedef struct uk_rule_note {
  uk_code code;
  const char *text;
} uk_rule_note;

typedef struct uk_explain_ops {
  const uk_known_message *tables[4]; /* each ends with a message that has no id */
  const uk_rule_note *notes;         /* up to one that has no text */
} uk_explain_ops;

#endif
