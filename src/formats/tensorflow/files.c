#include "model/files.h"
#include "formats/tensorflow/tensorflow.h"

const uk_file_ops uk_tf_files = {0};
