/* The files that a model needs beside it: external data, variables, assets and checkpoints. */
#ifndef UK_FILES_SIDE_FILES_H
#define UK_FILES_SIDE_FILES_H

#include "files/writer.h"

/* Whether `output` is one of the side files of `model`, or is where the written model would look for one.
 * `file` holds the model, and is NULL for a buffer. */
bool uk_is_side_file(uk_arena *arena, const unknot_model *model, const unknot_file *file, const char *output);

/* The locations of those that the model names itself. */
uk_paths uk_listed_side_files(uk_arena *arena, const unknot_model *model);
/* The locations of the files in `folder` that lie under one of `parts`, which have spaces between them. */
uk_paths uk_files_in_parts(uk_arena *arena, const char *folder, const char *parts);

/* How a file beside the written model stands to the source's file of that name. */
typedef enum uk_standing { UK_ABSENT, UK_FOREIGN, UK_UNVERIFIED, UK_OWN } uk_standing;

/* The side files of a model that moves from one folder to another. Either folder is NULL for a pipe. */
typedef struct uk_side_survey {
  const char *from, *to;
  uk_paths locations[UK_OWN]; /* by standing */
  uk_paths staged;            /* those that are written along with the model */
} uk_side_survey;

uk_side_survey uk_survey_side_files(uk_writer *writer, uk_paths locations, const char *from, const char *to);
/* Fails with UNKNOT_INVALID_ARGUMENT if the model would run on another's weights in its new folder. */
void uk_refuse_foreign_side_files(uk_arena *arena, const uk_side_survey *survey);
/* Stages a copy of each side file that is absent from the new folder, if it can be had, and takes it off the survey. */
void uk_bring_side_files(uk_writer *writer, uk_side_survey *survey, const unknot_file *model);
/* Stages a new side file in the new folder, unless it is there with the same bytes. Fails if anything else has its
 * name. */
void uk_stage_data_file(uk_writer *writer, uk_side_survey *survey, const char *location, const uk_payload *content);
/* Tells the report what was written, what has to be brought, and what could not be compared. */
void uk_report_side_files(uk_arena *arena, const uk_side_survey *survey, unknot_report *report);

#endif
