/* What the web page shows of a model beyond its report. Each answer is a report that holds only JSON, which
 * web/src/protocol.ts describes. A "node" is an index into the model's nodes, and a "scope" one into its scopes. */
#ifndef UK_VIEW_VIEW_H
#define UK_VIEW_VIEW_H

#include "unknot.h"

typedef struct uk_view uk_view;

/* The model must be readable and outlive the view. Findings are numbered as a check with `target` numbers them. */
unknot_status uk_view_new(unknot_model *model, unknot_target target, uk_view **view, unknot_error *error);
void uk_view_free(uk_view *self);

/* Pictures. `reveal` counts up from 0, and each step folds less away, until the picture says `can_reveal: false`.
 * `added` holds the `from`, `to` and `value` of each edge of a diff that is to be marked. */

unknot_status uk_view_draw_finding(uk_view *self, uint32_t number, uint32_t reveal, const char *const *added,
                                   size_t label_count, unknot_report **answer, unknot_error *error);
/* All of a small scope with its subgraphs, or the start of a large one. */
unknot_status uk_view_draw_scope(uk_view *self, uint32_t scope, uint32_t reveal, unknot_report **answer,
                                 unknot_error *error);
/* The nodes nearest to one. */
unknot_status uk_view_draw_node(uk_view *self, uint32_t node, uint32_t reveal, const char *const *added,
                                size_t label_count, unknot_report **answer, unknot_error *error);

/* A node's operator, inputs, outputs, subgraphs and source line. */
unknot_status uk_view_describe(uk_view *self, uint32_t node, unknot_report **answer, unknot_error *error);

/* The `node` that a report means by a `scope`, given as JSON, and an index. */
unknot_status uk_view_locate(uk_view *self, const char *scope, uint32_t index, unknot_report **answer,
                             unknot_error *error);

/* Lists. Each gives `total`, and up to `count` rows from `first` on. Searches ignore the case of ASCII letters. */

unknot_status uk_view_list_scopes(uk_view *self, const char *search, uint32_t first, uint32_t count,
                                  unknot_report **answer, unknot_error *error);
/* A scope's nodes in their stable order, or if it has a cycle, as the file lists them. */
unknot_status uk_view_list_order(uk_view *self, uint32_t scope, uint32_t first, uint32_t count, unknot_report **answer,
                                 unknot_error *error);
/* The nodes of any scope whose label, operator or output holds `search`. */
unknot_status uk_view_find_nodes(uk_view *self, const char *search, uint32_t first, uint32_t count,
                                 unknot_report **answer, unknot_error *error);

#endif
