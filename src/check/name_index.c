#include "check/name_index.h"

enum { LONGEST_NAME = 1024 };

/* A node of a trie of the names in lower case. Node 0 is the root, so a link of 0 is none. */
typedef struct letter {
  uint32_t first_child, next_sibling;
  uk_name name; /* that ends here */
  char value;
} letter;

struct uk_name_index {
  const uk_visibility *names;
  UK_LIST(letter) trie;
  uk_name *same_but_case; /* by name: the next that ends at its letter */
  uk_pairs stems;         /* sorted: a name, and a defined one that adds to it */
  uk_ids found;
};

/* Adds to `found` the model's names that this one begins with, before a suffix, or ends with, after a name scope. */
static void find_stems(uk_name_index *self, uk_bytes text) {
  for (size_t i = 0; i < text.length && text.length <= LONGEST_NAME; i++) {
    char c = text.at[i];
    if (c != '/' && c != ':' && c != '_' && c != '.') continue;
    uk_name stem =
        uk_names_find(&self->names->model->names, c == '/' ? uk_bytes_from(text, i + 1) : (uk_bytes){text.at, i});
    if (stem && stem < self->names->name_count) UK_PUSH(self->names->arena, self->found, stem);
  }
}

static uint32_t child(const uk_name_index *self, uint32_t parent, char value) {
  uint32_t at = self->trie.at[parent].first_child;
  while (at && self->trie.at[at].value != uk_lower(value)) at = self->trie.at[at].next_sibling;
  return at;
}

static void insert(uk_name_index *self, uk_name name, uk_bytes text) {
  uint32_t at = 0;
  for (size_t i = 0; i < text.length; i++) {
    uint32_t next = child(self, at, text.at[i]);
    if (!next) {
      next = self->trie.count;
      UK_PUSH(self->names->arena, self->trie, (letter){0, self->trie.at[at].first_child, 0, uk_lower(text.at[i])});
      self->trie.at[at].first_child = next;
    }
    at = next;
  }
  self->same_but_case[name] = self->trie.at[at].name;
  self->trie.at[at].name = name;
}

uk_name_index *uk_name_index_new(const uk_visibility *names) {
  uk_name_index *self = UK_NEW(names->arena, uk_name_index, 1);
  *self = (uk_name_index){.names = names, .same_but_case = UK_NEW(names->arena, uk_name, names->name_count)};
  UK_PUSH(names->arena, self->trie, (letter){0});
  for (uk_name name = 1; name < names->name_count; name++) {
    uk_bytes text = uk_name_bytes(names->model, name);
    if (names->somewhere[name] == UK_NONE || text.length > LONGEST_NAME) continue;
    insert(self, name, text);
    self->found.count = 0;
    find_stems(self, text);
    for (uint32_t i = 0; i < self->found.count; i++)
      UK_PUSH(names->arena, self->stems, (uk_pair){self->found.at[i], name});
  }
  uk_pairs_sort(&self->stems);
  return self;
}

static void search(uk_name_index *self, uint32_t at, uk_bytes rest, uint32_t edits);

/* The next letter is one too many, one is missing before it, it is the wrong one, or it is swapped with the next. */
static void search_edited(uk_name_index *self, uint32_t at, uk_bytes rest, uint32_t edits) {
  if (rest.length > 0) search(self, at, uk_bytes_from(rest, 1), edits);
  for (uint32_t next = self->trie.at[at].first_child; next; next = self->trie.at[next].next_sibling) {
    if (rest.length > 0 && self->trie.at[next].value == uk_lower(rest.at[0])) continue;
    search(self, next, rest, edits);
    if (rest.length > 0) search(self, next, uk_bytes_from(rest, 1), edits);
  }
  uint32_t second = rest.length > 1 ? child(self, at, rest.at[1]) : 0;
  uint32_t first = second ? child(self, second, rest.at[0]) : 0;
  if (first) search(self, first, uk_bytes_from(rest, 2), edits);
}

static void search(uk_name_index *self, uint32_t at, uk_bytes rest, uint32_t edits) {
  for (;; rest = uk_bytes_from(rest, 1)) {
    if (edits > 0) search_edited(self, at, rest, edits - 1);
    if (rest.length == 0) break;
    at = child(self, at, rest.at[0]);
    if (!at) return;
  }
  for (uk_name name = self->trie.at[at].name; name; name = self->same_but_case[name])
    UK_PUSH(self->names->arena, self->found, name);
}

uk_ids uk_names_like(uk_name_index *self, uk_name name, uint32_t edits) {
  uk_bytes text = uk_name_bytes(self->names->model, name);
  self->found.count = 0;
  find_stems(self, text);
  uint32_t low = 0, high = self->stems.count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (self->stems.at[middle].key < name)
      low = middle + 1;
    else
      high = middle;
  }
  for (; low < self->stems.count && self->stems.at[low].key == name; low++)
    UK_PUSH(self->names->arena, self->found, self->stems.at[low].item);
  search(self, 0, text, edits);
  return self->found;
}
