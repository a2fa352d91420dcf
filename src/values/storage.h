/* Where a stored tensor's elements lie, in terms that every format shares. Nothing here reads them: see pass.h. */
#ifndef UK_VALUES_STORAGE_H
#define UK_VALUES_STORAGE_H

#include "model/attribute.h"

/* A run of bytes in one file. */
typedef struct uk_extent {
  const char *side_file; /* NULL for the model's own file */
  uint64_t offset, length;
} uk_extent;

typedef enum uk_storage_form {
  UK_IN_EXTENTS, /* little-endian, with the first of a byte's elements in its low bits */
  UK_IN_NUMBERS, /* a number for each element, or for each byte of smaller ones, in the fields with `tag` */
  UK_IN_STRINGS  /* the bytes of the fields with `tag`. A tensor of strings has four bytes of length before each */
} uk_storage_form;

typedef struct uk_storage {
  uk_model *model;
  const char *obstacle; /* why it cannot be read, as shown: "its side file is missing". Otherwise NULL */
  uk_element element;   /* as stored. A complex number is two floats, and strings are bytes */
  uint64_t count;
  bool holds_strings;

  uk_storage_form form;
  UK_LIST(uk_extent) extents;
  uk_cursor fields;
  uint32_t tag;
  bool repeats_last; /* a list that is too short goes on with its last number, and an empty one with zeros */

  bool is_affine; /* a stored integer stands for the float32 nearest to `offset + scale * integer`, */
  bool rounds;    /* or for the nearest integer */
  double scale, offset;
} uk_storage;

typedef struct uk_stored_file {
  const char *location;
  const char *obstacle; /* to reading a tensor from it, or NULL */
  uint64_t size;
} uk_stored_file;

/* Finds the data of one model's tensors, and remembers what it has learnt of the side files. */
typedef struct uk_store {
  uk_arena *arena;
  uk_model *model;
  void *state;                   /* the format's */
  uk_names paths;                /* of the side files */
  UK_LIST(uk_stored_file) files; /* by path, from 1 */
} uk_store;

uk_store *uk_store_new(uk_arena *arena, uk_model *model);
/* Looks at a side file once. One behind a link out of the model's folder is never read. */
uk_stored_file uk_store_file(uk_store *self, uk_bytes location);

/* The rest is for formats. This starts the storage of a dense tensor, which has no data yet. */
uk_storage uk_storage_of(uk_model *model, uk_element element, uint64_t count);
/* How many bytes its elements take. */
uint64_t uk_storage_size(const uk_storage *self);
/* Each of these says where the data is, or sets the obstacle if that does not fit. */
void uk_store_in_field(uk_storage *self, uk_arena *arena, uk_cursor fields, uint32_t tag);
void uk_store_in_list(uk_storage *self, uk_arena *arena, uk_cursor fields, uint32_t tag);
void uk_store_in_side_file(uk_storage *self, uk_arena *arena, uk_stored_file file, uint64_t offset);

#define UK_VIOLATION_DATA "its data does not fit its shape"

/* Whether a field holds items of the repeated field `tag`: packed, one by one or as text. */
bool uk_field_lists(const uk_source *source, const uk_field *field, uint32_t tag);

#endif
