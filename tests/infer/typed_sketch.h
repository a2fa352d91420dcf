/* ONNX models with types, constants and attributes, at opset 17 unless they begin with "opset 20;".
 * Statements end with ';', and words with a space:
 *
 *   input x float32[batch,?,3]; output y float32; info h float16[2];     without brackets, the rank is unknown
 *   init s int64[2] 1,-1; init w float32[3,4];                           without values, zeros
 *   y,z = Op x,_ axis=1 perm=[1,0] to=@kind body={ ... };                `_` is omitted; a node is called as its output
 *   y = Pad x,pads mode='edge;                                           a string starts with an apostrophe
 *   y = local.F x; function F kind=1 { input a; ...; output b; };
 */
#ifndef UK_TESTS_INFER_TYPED_SKETCH_H
#define UK_TESTS_INFER_TYPED_SKETCH_H

#include "core/support.h"

const unknot_source *typed_sketch(const char *sketch);

/* `flags` is as "x=2x5 y=[3] target=onnx only=types #batch=2 feed=whole", where # marks a dimension. */
const cJSON *check_sketch(const char *sketch, const char *flags);
/* "stale-type fixed-size?": each code, with ? for a warning. */
const char *sketch_codes(const char *sketch, const char *flags);
/* The check's text. */
const char *sketch_text(const char *sketch, const char *flags);
/* The fact of the last value of that name, as shown. */
const char *sketch_fact(const char *sketch, const char *flags, const char *name);
/* Joined by "; ". */
const char *sketch_conditions(const char *sketch);
unknot_check_options sketch_options(const char *flags);

#endif
