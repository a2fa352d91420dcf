/* Sizes past which input is refused. docs/limits.md states them for users. */
#ifndef UK_BASE_LIMITS_H
#define UK_BASE_LIMITS_H

enum {
  UK_MAX_NODES = 20000000,
  UK_MAX_GRAPHS = 1000000,   /* subgraphs and functions */
  UK_MAX_FIELDS = 200000000, /* inputs, outputs, attributes and the like */
  UK_MAX_EDGE_PAIRS = 1000000000,
  UK_MAX_NESTING = 256,        /* subgraph levels, and levels of other messages */
  UK_MAX_CONTENT = 1024,       /* elements of a constant or a list whose values are read */
  UK_MAX_NAME = 1024 * 1024,   /* bytes */
  UK_MAX_PROTOBUF = 2147483647 /* bytes: protobuf's own limit, and ours for text */
};

#endif
