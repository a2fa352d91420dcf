/* Faults of the file as a whole, which protobuf itself refuses. */
#include "base/limits.h"
#include "check/rules.h"

enum { MAX_PROTOBUF_SUBGRAPH_DEPTH = 32 };

static void check_size(uk_diagnosis *self) {
  const uk_model *model = self->model;
  if (model->source.from.length <= UK_MAX_PROTOBUF) return;
  uk_finding *finding = uk_add_finding(self, UK_CODE_MALFORMED, UNKNOT_ERROR, 0);
  finding->message = uk_format(self->arena, "the file has %s, and protobuf stops at 2 GiB",
                               uk_counted(self->arena, model->source.from.length, "byte"));
  finding->help = model->format->check->too_large_help;
}

static void check_depth(uk_diagnosis *self) {
  const uk_model *model = self->model;
  for (uint32_t s = 0; s < model->scopes.count; s++) {
    if (model->scopes.at[s].depth <= MAX_PROTOBUF_SUBGRAPH_DEPTH) continue;
    /* Not even a training graph may be this deep, since the file does not parse. */
    uk_finding *finding =
        uk_add_finding(self, UK_CODE_MALFORMED, UNKNOT_ERROR, model->scopes.at[s].is_training ? 0 : s);
    finding->message = "subgraphs nest more than 32 levels deep, which protobuf does not parse";
    finding->help = "Flatten the control flow, or move the inner levels into functions.";
    return;
  }
}

static void check_file(uk_diagnosis *self) {
  check_size(self);
  check_depth(self);
}

const uk_rule uk_rule_unreadable = {
    .name = "unreadable",
    .summary = "The file is not a model that unknot can read.",
    .meaning = "The finding says what the file is instead. It is usually a Git LFS pointer, a web page, a download "
               "that was cut off, or a file that lies beside a model, such as `fingerprint.pb`.",
    .example = "version https://git-lfs.github.com/spec/v1    # all that the file holds\n"
               "oid sha256:4d7a21...\n"
               "size 102442450",
    .cure = "Follow the finding's help: run `git lfs pull`, fetch the file again, or name the model itself.",
    .level = UNKNOT_LEVEL_STRUCTURE,
};

const uk_rule uk_rule_malformed = {
    .name = "malformed",
    .summary = "The model lacks a required field, is damaged inside, or is past one of protobuf's limits.",
    .meaning = "Protobuf parses no file of 2 GiB or more, and no more than 32 levels of subgraphs. An attribute, a "
               "type or a tensor whose bytes do not parse is reported here too.",
    .example = "graph { name: \"\" ... }    # a graph needs a name",
    .cure = "Set the field that the finding names; `unknot fix` names a graph. Save a large model with its weights as "
            "external data.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .stage = UK_STAGE_SYNTAX,
    .check = check_file,
};
