/* What JavaScript calls in place of the functions that take a struct or a callback. It calls the rest directly.
 * File offsets cross as doubles, which hold them exactly. A list is a pointer followed by a count. */
#ifndef UK_WASM_JS_H
#define UK_WASM_JS_H

#include "view/view.h"

/* ---- runtime.c ---- */

/* The one error that every call fills in; an instance runs one call at a time. */
unknot_error *uk_js_error(void);

/* ---- numbers.c ---- */

/* What cJSON calls in place of strtod and sscanf. */
double uk_js_strtod(const char *text, char **end);
int uk_js_scan_double(const char *text, const char *format, ...);

/* ---- source.c ---- */

/* A source served by the JavaScript object with this id, to be released with free(). NULL for lack of memory. */
unknot_source *uk_js_source_new(uint32_t id, const char *name, double length, bool has_side_files);

/* ---- commands.c ---- */

/* unknot_request. `stages` is NULL, or has blame's sources. */
unknot_status uk_js_request(const char *json, unknot_model *model, unknot_model *later_model, const char *text,
                            size_t text_length, const unknot_source **stages, unknot_report **report,
                            unknot_error *error);
unknot_status uk_js_toposort(uint32_t node_count, uint32_t edge_count, const uint32_t *from, const uint32_t *to,
                             unknot_order order, uint32_t *nodes, uint32_t *count);

/* ---- gather.c ---- */

/* Passes the report's pieces to JavaScript in order, for it to make a Blob of. Ranges of the source that are at least
 * `least_slice` bytes long stay ranges; everything between them is copied into runs of bytes.
 * With `is_data`, it passes those of the side file that convert made. */
unknot_status uk_js_gather(const unknot_report *report, const unknot_source *source, bool is_data, double least_slice,
                           unknot_error *error);

/* ---- host.c ---- */

/* The <errno.h> code with this name, or EIO. */
int uk_js_errno(const char *name);
/* The file that is read, which for a SavedModel or a TensorFlow.js model lies in the folder that was opened. */
const char *uk_js_file_path(const unknot_file *file);
/* The same, if a Blob should refer to it.
 * NULL for a pipe, and for a file so small that a copy, which outlives changes to it, costs little. */
const char *uk_js_file_to_slice(const unknot_file *file);
/* Why a read of this file failed, valid until the next call; NULL if none has. */
const char *uk_js_file_failure(const unknot_file *file);
/* Checks what a walk has found. A file that cannot be read gets a report too, and a model's companion gets NULL. */
unknot_status uk_js_check_found(const char *request, const char *path, unknot_report **report, unknot_error *error);
/* uk_save. `file` is NULL for a source in memory, and `output` for a repair in place. */
unknot_status uk_js_save(unknot_report *report, const unknot_source *source, const unknot_file *file,
                         const unknot_model *model, const char *output, bool is_part, unknot_error *error);

/* ---- page.c ---- */

/* `request` is one for check. */
unknot_status uk_js_view_new(const char *request, unknot_model *model, uk_view **view, unknot_error *error);
/* Whether the provider in a request goes with its target. */
unknot_status uk_js_validate_provider(const char *request, unknot_error *error);

/* ---- Supplied by JavaScript, like the host's functions; imports.txt lists them all ---- */

bool uk_js_on_read(uint32_t id, double offset, void *buffer, size_t length);
bool uk_js_on_read_side_file(uint32_t id, const char *location, double offset, void *buffer, size_t length);
bool uk_js_on_progress(uint32_t id, double done, double total);
unknot_side_file_kind uk_js_on_side_file(uint32_t id, const char *location, double *size);
/* `length` bytes, or where `bytes` is NULL, that much of the source from `offset`. */
bool uk_js_on_part(const void *bytes, double offset, double length);
/* The number that these characters spell, or NaN. */
double uk_js_read_number(const char *text, size_t length);

#endif
