/* Advice that can be acted on: one of unknot's commands, with its options, on the model that the report is about. */
#ifndef UK_FINDINGS_ACTION_H
#define UK_FINDINGS_ACTION_H

#include "base/mapping.h"

/* A field has the name of its option, and is NULL or 0 to leave that out. */
typedef struct uk_action {
  const char *command; /* "check", "info", "fix", "sort" or "convert" */
  const char *target, *provider;
  const char *guess;
  uint32_t opset;
  bool with_feed; /* it takes the inputs and dimensions that the check was given, which the report lists once */
} uk_action;

typedef UK_LIST(uk_action) uk_actions;

typedef struct uk_given_record {
  const char *name, *value;
} uk_given_record;

/* What `with_feed` stands for. */
typedef struct uk_feed_record {
  UK_LIST(uk_given_record) inputs, dims;
} uk_feed_record;

void uk_map_action(uk_mapper *m, void *record);
void uk_map_feed(uk_mapper *m, void *record);

#endif
