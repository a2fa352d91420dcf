#include "findings/action.h"

void uk_map_action(uk_mapper *m, void *record) {
  uk_action *self = record;
  UK_MAP(m, self, command);
  UK_MAP_IF_SET(m, self, target);
  UK_MAP_IF_SET(m, self, provider);
  UK_MAP_IF_SET(m, self, guess);
  UK_MAP_IF_SET(m, self, opset);
  UK_MAP_IF_SET(m, self, with_feed);
}

static void map_given(uk_mapper *m, void *record) {
  uk_given_record *self = record;
  UK_MAP(m, self, name);
  UK_MAP(m, self, value);
}

void uk_map_feed(uk_mapper *m, void *record) {
  uk_feed_record *self = record;
  UK_MAP_LIST(m, self, inputs, map_given);
  UK_MAP_LIST(m, self, dims, map_given);
}
