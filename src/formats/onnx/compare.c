/* What diff and blame know of ONNX. */
#include "compare/ops.h"
#include "formats/onnx/onnx.h"
#include "model/describe.h"

static uk_versions versions_of(uk_arena *arena, uk_model *model, uint32_t s) {
  const uk_scope *scope = &model->scopes.at[s];
  uk_versions versions = {0};
  if (scope->kind == UK_SCOPE_MAIN) UK_PUSH(arena, versions, (uk_version){"ir_version", uk_onnx_ir_version(model)});
  UK_EACH(i, scope->first_opset, scope->opset_count) {
    const uk_opset *opset = &model->opsets.at[i];
    const char *domain = opset->domain ? uk_show_name(arena, model, opset->domain) : "ai.onnx";
    UK_PUSH(arena, versions, (uk_version){uk_format(arena, "opset %s", domain), opset->version});
  }
  return versions;
}

const uk_compare_ops uk_onnx_compare = {.versions = versions_of};
