#include "model/files.h"
#include "formats/tfjs/tfjs.h"

static const char *const extensions[] = {".json", NULL};

const uk_file_ops uk_tfjs_files = {.extensions = extensions, .claims = uk_tfjs_claims, .usual_name = "model.json"};
