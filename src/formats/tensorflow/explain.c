#include "explain/ops.h"
#include "formats/tensorflow/tensorflow.h"

const uk_explain_ops uk_tf_explain = {0};
