/* What the caller will feed to the model's inputs. */
#ifndef UK_INFER_FEEDS_FEEDS_H
#define UK_INFER_FEEDS_FEEDS_H

#include "infer/context.h"
#include "infer/table.h"

typedef struct uk_feed {
  uk_ref definition;
  uk_type type;      /* its element type may be unknown */
  bool is_no_tensor; /* a sequence or a map, of which nothing more is said */
  bool is_list;      /* a nested list, which serves as a tensor of its shape and as a sequence */
  /* The elements of a tensor of integers, if they were given: their range, and perhaps each of them. */
  bool has_range;
  int64_t least, most;
  UK_LIST(uk_size) content;
} uk_feed;

typedef struct uk_feeds {
  uk_feed *at;
  uint32_t count, capacity;
  uk_table table;
} uk_feeds;

/* "2x5", "[2,5]", "int64[2,5]", "int64[2,5] = 0..99" or "int64[2] = [1,6]". Fails on anything else. */
uk_feed uk_parse_feed(uk_arena *arena, const unknot_input *input);
/* Reads the settings' inputs. Fails if the model lacks one, unless they are a whole feed. */
void uk_read_feeds(uk_inference *self);
/* NULL if nothing is said of that input. */
const uk_feed *uk_feed_of(const uk_inference *self, uk_ref definition);
/* The main graph's inputs, and with `with_placeholders`, the nodes that stand for inputs. */
uk_ids uk_list_inputs(uk_arena *arena, const uk_model *model, bool with_placeholders);

/* Returns false, after a finding if `reports`, if a feed contradicts what its input declares. */
bool uk_feed_fits(uk_inference *self, const uk_feed *feed, uk_type declared, bool reports);
/* For a whole feed: the names that it lacks, and those that are no input. */
void uk_check_feed_names(uk_inference *self);

#endif
