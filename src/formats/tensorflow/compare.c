#include "compare/ops.h"
#include "formats/tensorflow/tensorflow.h"

const uk_compare_ops uk_tf_compare = {0};
