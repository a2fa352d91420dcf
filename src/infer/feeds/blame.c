#include "infer/inference.h"

void uk_check_feeds(uk_inference *self) {
  if (self->diagnosis->settings.is_whole_feed && self->diagnosis->settings.level >= UNKNOT_LEVEL_TYPES)
    uk_check_feed_names(self);
}
