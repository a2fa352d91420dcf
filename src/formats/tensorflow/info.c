#include "formats/tensorflow/tensorflow.h"
#include "info/ops.h"

const uk_info_ops uk_tf_info = {0};
