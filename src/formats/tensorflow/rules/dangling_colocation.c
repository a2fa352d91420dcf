#include "formats/tensorflow/rules/rules.h"

uk_finding *uk_add_dangling_colocation(uk_diagnosis *self, const uk_ids *colocations, uint32_t scope) {
  bool in_function = self->model->scopes.at[scope].kind == UK_SCOPE_FUNCTION;
  for (uint32_t i = 0; i < colocations->count; i++)
    uk_add_repair(self, &uk_repair_drop_colocation, UK_CODE_DANGLING_COLOCATION, colocations->at[i]);
  unknot_severity severity = in_function ? UNKNOT_NOTE : UNKNOT_ERROR;
  if (!in_function && uk_tf_is_dump(self->model)) severity = uk_tf_severity_in_dump(self);
  uk_finding *finding = uk_add_finding(self, UK_CODE_DANGLING_COLOCATION, severity, scope);
  if (!finding) return NULL;
  finding->fixable = true;
  finding->message = uk_format(self->arena, "a _class attribute names %s, which is no node",
                               uk_quote(self, self->model->node_references.at[colocations->at[0]].name));
  finding->help = "Pruning a graph leaves these behind. The repair drops the entry, which only constrains placement.";
  uk_add_note(self, finding,
              in_function ? "TensorFlow's importer refuses this in a main graph, but not in a function body."
                          : "TensorFlow's importer refuses this: \"expects to be colocated with unknown node\".");
  return finding;
}

const uk_rule uk_rule_dangling_colocation = {
    .name = "dangling-colocation",
    .summary = "A node is to be placed with a node that does not exist.",
    .meaning = "Each `loc:@name` in a node's `_class` attribute must name a node. Freezing or pruning a graph can "
               "remove that node. In a function's body, and in a dump of Grappler or the runtime, this is a note.",
    .example = "attr { key: \"_class\" value { list { s: \"loc:@weights/Adam\" } } }    # pruned",
    .cure = "`unknot fix` drops the entry. It only ever guided the choice of a device.",
    .level = UNKNOT_LEVEL_STRUCTURE,
    .format = &uk_tensorflow,
};
