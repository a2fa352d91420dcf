#include "model/files.h"
#include "formats/tfjs/tfjs.h"
#include "wire/text_format.h"

static const char *const extensions[] = {".json", NULL};

/* Other tools call their JSON model.json too. One that is no JSON at all, such as a Git LFS pointer, has gone wrong. */
static bool claims(uk_bytes head, bool has_usual_name) {
  if (uk_tfjs_claims(head)) return true;
  if (uk_bytes_start(head, UK_BYTE_ORDER_MARK)) head = uk_bytes_from(head, strlen(UK_BYTE_ORDER_MARK));
  while (head.length > 0 && uk_is_space(head.at[0])) head = uk_bytes_from(head, 1);
  return has_usual_name && !uk_bytes_start(head, "{") && !uk_bytes_start(head, "[") && !uk_bytes_start(head, "\"");
}

const uk_file_ops uk_tfjs_files = {.extensions = extensions, .claims = claims, .usual_name = "model.json"};
