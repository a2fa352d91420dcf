/* The parts of convert that fix the sizes of the inputs or free them, and draw the consequences. */
#ifndef UK_FORMATS_ONNX_SIZES_SIZES_H
#define UK_FORMATS_ONNX_SIZES_SIZES_H

#include "formats/onnx/convert.h"
#include "formats/onnx/repairs/repairs.h"

/* An input, and what it is to be declared as. The names in its types are those of the model that it was read for. */
typedef struct uk_onnx_new_input {
  uint32_t value;
  uk_type old, asked;
  bool is_given; /* a shape is, and not only the size of some name */
} uk_onnx_new_input;
typedef UK_LIST(uk_onnx_new_input) uk_onnx_new_inputs;

/* Reads the options. Fails with UNKNOT_INVALID_ARGUMENT on a name that the model lacks, and on what is no shape. */
uk_onnx_new_inputs uk_onnx_read_new_inputs(uk_arena *arena, uk_model *model, const uk_settings *asked);

/* Of the faults that keep a model from running, or that would in a branch or a loop that may be entered. */
uint64_t uk_onnx_count_failures(const uk_diagnosis *diagnosis);

/* A name that stands where an input had a number. */
typedef struct uk_onnx_freed_size {
  const char *name;
  int64_t old;
  uint32_t input; /* the first that has it, among the values */
} uk_onnx_freed_size;

/* Refuses the conversion unless the model runs with another number for each of these. */
void uk_onnx_check_freed_sizes(uk_conversion *self, const uk_onnx_freed_size *freed, uint32_t count);

/* The nodes whose shape ONNX Runtime already infers otherwise than it computes it, where more sizes add no harm. */
uk_ids uk_onnx_list_harmless_misreadings(uk_arena *arena, const uk_conversion *self);
/* Refuses the first other node that it misreads. Declaring the inputs keeps the numbers of the nodes. */
void uk_onnx_refuse_misread_node(uk_arena *arena, uk_conversion *self, uk_ids before);

/* These edit the round's model. All but the first two log a change if they do. */

/* Takes the numbers off every declaration but those of the inputs, for they may follow from a size that is released. */
void uk_onnx_open_declarations(uk_round *round);
/* Takes the shape off those whose rank may vary with the sizes that are now free. */
void uk_onnx_drop_unproven_ranks(uk_round *round);
/* Writes what is proven of each value into its declarations. */
void uk_onnx_complete_declarations(uk_round *round);
/* Makes constants of the shape arithmetic whose result is known, and drops what nothing reads. */
void uk_onnx_fold(uk_round *round);
void uk_onnx_drop_idle_loops(uk_round *round);
/* An If whose condition is known becomes its branch: the first renames what would clash, and the second moves it. */
void uk_onnx_rename_in_branches(uk_round *round);
void uk_onnx_inline_branches(uk_round *round);

#endif
