#include "formats/tensorflow/tensorflow.h"
#include "infer/ops.h"

const uk_infer_ops uk_tf_infer = {0};
