/* A request as unknot_request takes it, for a caller that does other work with its options. */
#ifndef UK_API_REQUEST_H
#define UK_API_REQUEST_H

#include "api/options.h"

typedef struct uk_request {
  uk_arena *arena;
  const cJSON *json;
  const char *command;
  uk_options options;
} uk_request;

typedef unknot_status uk_request_work(uk_request *request, void *context, unknot_error *error);

/* Reads a request, and calls `work` unless it is wrong. The request lasts until that returns. */
unknot_status uk_with_request(const char *json, uk_request_work *work, void *context, unknot_error *error);

#endif
