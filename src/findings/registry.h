/* The registry: a line for each rule, which its own file defines. Findings of one severity are listed in this order,
 * and hazards come last. Include it with UK_RULE(code, rule) defined. */

/* structure */
UK_RULE(UNREADABLE, unreadable)
UK_RULE(CYCLE, cycle)
UK_RULE(UNDEFINED_INPUT, undefined_input)
UK_RULE(UNDEFINED_OUTPUT, undefined_output)
UK_RULE(DUPLICATE_DEFINITION, duplicate_definition)
UK_RULE(OUT_OF_ORDER, out_of_order)
UK_RULE(SHADOWED_NAME, shadowed_name)
UK_RULE(DUPLICATE_NODE_NAME, duplicate_node_name)
UK_RULE(DUPLICATE_FUNCTION, duplicate_function)
UK_RULE(RECURSIVE_FUNCTION, recursive_function)
UK_RULE(UNDEFINED_FUNCTION, undefined_function)
UK_RULE(MISSING_OPSET, missing_opset)
UK_RULE(MALFORMED, malformed)
UK_RULE(MALFORMED_INPUT, malformed_input)
UK_RULE(INVALID_NAME, invalid_name)
UK_RULE(CONTROL_BEFORE_DATA, control_before_data)
UK_RULE(FRAME_MISMATCH, frame_mismatch)
UK_RULE(DANGLING_COLOCATION, dangling_colocation)
UK_RULE(EXTERNAL_DATA, external_data)
UK_RULE(BYTE_ORDER_MARK, byte_order_mark)
UK_RULE(DOMAIN_ALIAS, domain_alias)

/* clang-format off */
#include "findings/registry_ops.h"
#include "findings/registry_tf.h"
#include "findings/registry_infer.h"
#include "findings/registry_repairs.h"
/* clang-format on */

/* hazards */
UK_RULE(GRAPPLER_SPLIT_HOIST, grappler_split_hoist)
UK_RULE(GRAPPLER_CONCAT_HOIST, grappler_concat_hoist)
UK_RULE(TENSORRT_LOOP_GROWING_VALUE, tensorrt_loop_growing_value)
UK_RULE(TENSORRT_LOOP_DYNAMIC_SHAPE, tensorrt_loop_dynamic_shape)
UK_RULE(TENSORRT_LOOP_SCAN_LENGTH, tensorrt_loop_scan_length)
UK_RULE(TENSORRT_SEQUENCE_OP, tensorrt_sequence_op)
UK_RULE(TENSORRT_BRANCH_SHAPES, tensorrt_branch_shapes)
UK_RULE(TENSORRT_EMPTY_OUTPUTS, tensorrt_empty_outputs)
