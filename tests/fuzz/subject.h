/* Bytes under test, as a model with its report, and the promises that hold of every report. */
#ifndef UK_FUZZ_SUBJECT_H
#define UK_FUZZ_SUBJECT_H

#include <cjson/cJSON.h>
#include <unknot.h>

#define REQUIRE(condition) ((condition) ? (void)0 : broken_promise(__FILE__, __LINE__, #condition))
_Noreturn void broken_promise(const char *file, int line, const char *condition);

typedef struct subject {
  uint8_t *bytes; /* an allocation of exactly `size`, so that AddressSanitizer sees a read past the end */
  size_t size;
  unknot_model *model;
  unknot_report *report; /* of a plain check */
} subject;

subject subject_new(const uint8_t *data, size_t size);
/* The model that `made`, a report on `from`, has to write. */
subject subject_written(const subject *from, const unknot_report *made);
void subject_free(subject *self);
bool same_bytes(const subject *a, const subject *b);

/* A source that gives the subject's bytes through a read function. */
unknot_source ranged_source(const subject *self);

/* Renders a report, and requires that no control character from the model came through. Free with unknot_text_free. */
char *render(const unknot_report *report, unknot_format format);
/* The report's JSON. Free with cJSON_Delete. */
cJSON *report_tree(const unknot_report *report);
/* Requires that the report can be shown as text, and in one more format that `choice` picks. */
void require_renders(const unknot_report *report, uint32_t choice);

/* Checks the model again, for this target and up to this level. */
unknot_verdict verdict_of(const subject *input, unknot_target target, unknot_level only);

/* A number below `bound` that depends only on `state`, which it advances. */
uint32_t choose(uint64_t *state, uint32_t bound);
/* A state for `choose`. Options come from a hash so that an input is a plain model, which the command line can take. */
uint64_t choices_of(const uint8_t *data, size_t size);

#endif
