/* Words errors and notices that quote paths, which may hold any bytes. */
#ifndef UK_FILES_MESSAGE_H
#define UK_FILES_MESSAGE_H

#include "unknot.h"

/* Fills `error`, which may be NULL, with printable text, and returns `status`. */
__attribute__((format(printf, 3, 4))) unknot_status uk_path_fail(unknot_error *error, unknot_status status,
                                                                 const char *format, ...);
/* The same for the errno `code` of a host call, as "cannot ACTION PATH: reason". */
unknot_status uk_system_fail(unknot_error *error, int code, const char *action, const char *path);
unknot_status uk_memory_fail(unknot_error *error);

/* Adds a printable notice of any length to a report. Returns false if memory ran out. */
__attribute__((format(printf, 3, 4))) bool uk_path_notice(unknot_report *report, unknot_severity severity,
                                                          const char *format, ...);

#endif
