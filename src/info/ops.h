/* What info needs to know of a format. */
#ifndef UK_INFO_OPS_H
#define UK_INFO_OPS_H

#include "findings/diagnosis.h"
#include "info/deployment.h"

/* Two texts that belong together, as they stand in the file. */
typedef struct uk_property {
  uk_bytes name, value;
} uk_property;
typedef UK_LIST(uk_property) uk_properties;

/* An input or an output of the model. */
typedef struct uk_terminal {
  uk_bytes name;
  uk_bytes signature; /* the one that it belongs to, or empty */
  uk_type type;
  bool has_default; /* an input that need not be fed */
} uk_terminal;
typedef UK_LIST(uk_terminal) uk_terminals;

/* It lies in the diagnosis's arena. */
typedef struct uk_description {
  uk_bytes producer;            /* with its version; may be empty */
  uk_properties versions;       /* of the format and of each set of operators: {"IR", "8"} */
  uk_properties metadata;       /* whatever else the file says of itself */
  uk_terminals inputs, outputs; /* at first, those that the main graph declares */
  /* At first, those of every initializer and constant node, by element type. */
  struct uk_weight_total {
    uint64_t tensors, elements, bytes;
  } weights[UK_ELEMENT_COUNT];
  /* The oldest release of the format's runtime that loads the model, as --target takes it; NULL if there is none, */
  const char *oldest_runtime;
  const char *runtime_remark; /* and a sentence that goes with that, as shown, or NULL */
  uk_runtime_rows runtimes;
  const uk_placement *placement; /* with the settings' provider, or NULL */
} uk_description;

typedef struct uk_info_ops {
  /* Completes the description. Every level has run. */
  void (*describe)(uk_diagnosis *diagnosis, uk_description *description);
  const struct uk_work_ops *work;
} uk_info_ops;

#endif
