/* Whether the numbers of a value keep their meaning in another element type. */
#ifndef UK_FORMATS_ONNX_REPAIRS_RANGES_H
#define UK_FORMATS_ONNX_REPAIRS_RANGES_H

#include "formats/onnx/repairs/repairs.h"

/* Of the numbers of a stored tensor. All zero if they are not known. */
typedef struct uk_onnx_range {
  bool is_known;
  bool has_fraction;      /* or a number that is not finite */
  double lowest, highest; /* of the finite ones, and 0 */
  double finest;          /* the least magnitude but 0, or else 0 */
} uk_onnx_range;

/* Reads a tensor of more than UK_MAX_CONTENT elements only with `reads_weights`. */
uk_onnx_range uk_onnx_range_of(uk_onnx_survey *survey, const uk_tensor *tensor, bool reads_weights);
/* Whether a Cast keeps the numbers, but for rounding. An unknown range fits. */
bool uk_onnx_range_fits(uk_onnx_range range, uk_element element);
/* The same for an input of an operator, which may divide by it. With `is_rewritten` the numbers go through
 * uk_onnx_nearest, which keeps an epsilon, a bound and a mask what they are, though not a factor. */
bool uk_onnx_keeps_role(uk_onnx_range range, uk_element element, uk_bytes op, uint32_t input, bool is_rewritten);

/* The nearest number of a float type that is neither 0 nor infinite, unless `number` is. */
double uk_onnx_nearest(uk_element element, double number);
/* What becomes of the numbers that a float type cannot hold: ": 1e-12 became 5.96046e-08". Empty if it holds all. */
const char *uk_onnx_show_changed_numbers(uk_arena *arena, uk_content content, uk_element element);

#endif
