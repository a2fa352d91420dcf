/* What the web page shows of a model beyond its report. Each answer is a report that holds only JSON, which
 * web/src/protocol.ts describes. A "scope" is an index into the model's scopes. An "item" is an index into its nodes,
 * or with UK_VALUE_BIT, into its values. */
#ifndef UK_VIEW_VIEW_H
#define UK_VIEW_VIEW_H

#include "unknot.h"

typedef struct uk_view uk_view;

/* Checks a model, which must outlive the view. */
unknot_status uk_view_new(unknot_model *model, const unknot_check_options *options, uk_view **view,
                          unknot_error *error);
void uk_view_free(uk_view *self);
/* Hands over the report of that check. Once only. */
unknot_report *uk_view_take_report(uk_view *self);

/* The rest fail with UNKNOT_UNREADABLE if that is the check's verdict. */

/* The inputs and the named dimensions that can be given a size, and what there is to say of a target that found
 * nothing. */
unknot_status uk_view_summarize(uk_view *self, unknot_report **answer, unknot_error *error);

/* Pictures. `reveal` counts up from 0, and each step folds less away, until the picture says `can_reveal: false`.
 * `added` holds the `from`, `to` and `value` of each edge of a diff that is to be marked. */

unknot_status uk_view_draw_finding(uk_view *self, uint32_t number, uint32_t reveal, const char *const *added,
                                   size_t label_count, unknot_report **answer, unknot_error *error);
/* All of a small scope with its subgraphs, or the start of a large one. */
unknot_status uk_view_draw_scope(uk_view *self, uint32_t scope, uint32_t reveal, unknot_report **answer,
                                 unknot_error *error);
/* The nodes nearest to an item. */
unknot_status uk_view_draw_item(uk_view *self, uint32_t item, uint32_t reveal, const char *const *added,
                                size_t label_count, unknot_report **answer, unknot_error *error);

/* An item's operator, attributes and source line, with the first page of each of its lists. */
unknot_status uk_view_describe(uk_view *self, uint32_t item, unknot_report **answer, unknot_error *error);

/* The item of the node that a report means by a `scope`, given as JSON, and an index. */
unknot_status uk_view_locate(uk_view *self, const char *scope, uint32_t index, unknot_report **answer,
                             unknot_error *error);

/* Lists. Each gives `total`, and up to `count` rows from `first` on. Searches ignore the case of ASCII letters. */

/* One of an item's lists, by its name in the description. */
unknot_status uk_view_list_details(uk_view *self, uint32_t item, const char *name, uint32_t first, uint32_t count,
                                   unknot_report **answer, unknot_error *error);
/* What reads one row of an item's outputs. */
unknot_status uk_view_list_readers(uk_view *self, uint32_t item, uint32_t output, uint32_t first, uint32_t count,
                                   unknot_report **answer, unknot_error *error);
/* The places of a finding: its cycle in order, its sites, and then its other nodes. */
unknot_status uk_view_list_places(uk_view *self, uint32_t number, uint32_t first, uint32_t count,
                                  unknot_report **answer, unknot_error *error);
unknot_status uk_view_list_scopes(uk_view *self, const char *search, uint32_t first, uint32_t count,
                                  unknot_report **answer, unknot_error *error);
/* A scope's nodes in their stable order, or if it has a cycle, as the file lists them. */
unknot_status uk_view_list_order(uk_view *self, uint32_t scope, uint32_t first, uint32_t count, unknot_report **answer,
                                 unknot_error *error);
/* The items of any scope that have `search` in their name, their operator or the name of one of their values. First
 * come those that it names exactly, in any way that a report does: "split:0", "^init", "#148" or "add (Add)". */
unknot_status uk_view_search(uk_view *self, const char *search, uint32_t first, uint32_t count, unknot_report **answer,
                             unknot_error *error);

#endif
