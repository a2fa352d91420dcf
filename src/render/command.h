/* An action as a command that can be pasted into a shell. */
#ifndef UK_RENDER_COMMAND_H
#define UK_RENDER_COMMAND_H

#include "findings/report.h"

/* One line, safe to print, in which every name is quoted. `file` is the model's path, and `feed` may be NULL. */
const char *uk_show_command(uk_arena *arena, const uk_action *action, const char *file, const uk_feed_record *feed);

#endif
