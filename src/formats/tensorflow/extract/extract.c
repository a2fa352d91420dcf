#include "extract/ops.h"
#include "formats/tensorflow/tensorflow.h"

const uk_extract_ops uk_tf_extract = {0};
