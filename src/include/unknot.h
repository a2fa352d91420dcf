/* unknot: says why an ONNX or TensorFlow model is refused or fails, and repairs what is safe to repair.
 *
 * Conventions
 * - A call that can fail returns a status. Where it takes an `unknot_error`, which may be NULL, that gets the reason.
 *   A handle that the call would have returned is NULL after a failure.
 * - A broken or unreadable model is no failure: the call succeeds and its report says what is wrong.
 * - Option structs begin with `struct_size`. Zero the struct, set that to its sizeof, then set what you need.
 *   NULL options mean the defaults.
 * - There is no global state. Different handles may be used on different threads; one handle, by one thread at a time.
 * - Every `_free` and `_close` accepts NULL.
 */
#ifndef UNKNOT_H
#define UNKNOT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) && !defined(__EMSCRIPTEN__)
#define UNKNOT_API __attribute__((visibility("default")))
#else
#define UNKNOT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Basics ---- */

typedef enum unknot_status {
  UNKNOT_OK = 0,
  UNKNOT_CYCLE = 1, /* an integer graph has a cycle, or an edit would close one */
  UNKNOT_INVALID_ARGUMENT = 2,
  UNKNOT_OUT_OF_MEMORY = 3,
  UNKNOT_IO_ERROR = 4,
  UNKNOT_CANCELLED = 5,
  UNKNOT_UNREADABLE = 6,  /* the call needs a model and the bytes are none */
  UNKNOT_UNSUPPORTED = 7, /* the backend cannot do this */
  UNKNOT_NO_DEVICE = 8,   /* built without CUDA, or no driver or device */
  UNKNOT_DEVICE_ERROR = 9
} unknot_status;

typedef struct unknot_error {
  unknot_status status;
  char message[1020]; /* one line, safe to print on a terminal */
} unknot_error;

/* The release, such as "0.1.0". */
UNKNOT_API const char *unknot_version(void);
/* A few constant words for a status. */
UNKNOT_API const char *unknot_status_text(unknot_status status);
/* Frees text that the library returned through a `char **`. */
UNKNOT_API void unknot_text_free(char *text);

/* ---- Integer graphs: no model needed ---- */

/* Nodes are 0 to node_count - 1. Edge i makes to[i] wait for from[i]. Edges may repeat. */
typedef struct unknot_edges {
  uint32_t node_count;
  uint32_t edge_count;
  const uint32_t *from;
  const uint32_t *to;
} unknot_edges;

typedef enum unknot_order {
  UNKNOT_ORDER_STABLE = 0, /* keeps a sorted graph as it is; a late producer moves up to its first consumer */
  UNKNOT_ORDER_LEVELS = 1, /* by longest path from a source, then by index */
  UNKNOT_ORDER_KAHN = 2    /* first in, first out, with each node's consumers taken by index; CPU only */
} unknot_order;

typedef enum unknot_backend { UNKNOT_BACKEND_AUTO = 0, UNKNOT_BACKEND_CPU = 1, UNKNOT_BACKEND_CUDA = 2 } unknot_backend;

/* Sorts graphs on one backend, and keeps its buffers between calls. */
typedef struct unknot_sorter unknot_sorter;

/* CUDA fails here without a device. AUTO starts CUDA only once a call brings enough work, and falls back to the CPU. */
UNKNOT_API unknot_status unknot_sorter_new(unknot_backend backend, unknot_sorter **sorter, unknot_error *error);
UNKNOT_API void unknot_sorter_free(unknot_sorter *self);
/* CPU or CUDA: the backend that served the latest call, or before any call, the one asked for (CPU for AUTO). */
UNKNOT_API unknot_backend unknot_sorter_backend(const unknot_sorter *self);

/* One graph to sort. The caller sets `graph` and `nodes`, which has room for graph.node_count entries. */
typedef struct unknot_sort_task {
  unknot_edges graph;
  uint32_t *nodes; /* the order; if cyclic, the nodes on or between cycles, ascending */
  uint32_t count;  /* how many entries of `nodes` were written */
  bool cyclic;
} unknot_sort_task;

/* Sorts `count` graphs. A cyclic graph is marked in its task and fails neither the call nor the others.
 * Every backend gives the same result. `self` may be NULL for the CPU. */
UNKNOT_API unknot_status unknot_sorter_sort(unknot_sorter *self, unknot_order order, unknot_sort_task *tasks,
                                            size_t count, unknot_error *error);

/* Sorts one graph on the CPU. `nodes` has room for node_count entries, and `count` gets how many were written.
 * UNKNOT_OK: they are the order. UNKNOT_CYCLE: they are a cycle, each feeding the next and the last the first. */
UNKNOT_API unknot_status unknot_toposort(const unknot_edges *graph, unknot_order order, uint32_t *nodes,
                                         uint32_t *count);

/* ---- The editable graph ---- */

/* A graph that stays in topological order while it is edited. An edit that would close a cycle returns UNKNOT_CYCLE,
 * and unknot_graph_path gives that cycle. An edit that fails, for any reason, changes nothing.
 * Calls that list things return how many there are, and write them only if `capacity` has room for all. */
typedef struct unknot_graph unknot_graph;

typedef enum unknot_edge_kind {
  UNKNOT_EDGE_DATA = 0,
  UNKNOT_EDGE_CONTROL = 1,
  UNKNOT_EDGE_LOOP_BACK = 2 /* a loop's legal way back: stored and listed, but no part of the order or of a cycle */
} unknot_edge_kind;

/* Equal edges are counted: one that was added twice is listed twice, and has to be removed twice. */
typedef struct unknot_edge {
  uint32_t from;
  uint32_t to;
  uint32_t kind; /* an unknot_edge_kind */
} unknot_edge;

/* An empty graph, or NULL for lack of memory. */
UNKNOT_API unknot_graph *unknot_graph_new(void);
UNKNOT_API void unknot_graph_free(unknot_graph *self);

/* Adds `count` nodes at the end of the order. `first`, which may be NULL, gets the id of the first; the others follow.
 * Ids count up from 0 and are never used again. */
UNKNOT_API unknot_status unknot_graph_add_nodes(unknot_graph *self, uint32_t count, uint32_t *first,
                                                unknot_error *error);
/* Removes a node and all its edges. */
UNKNOT_API unknot_status unknot_graph_remove_node(unknot_graph *self, uint32_t node, unknot_error *error);
UNKNOT_API bool unknot_graph_has_node(const unknot_graph *self, uint32_t node);

UNKNOT_API unknot_status unknot_graph_add_edge(unknot_graph *self, uint32_t from, uint32_t to, unknot_edge_kind kind,
                                               unknot_error *error);
/* Adds all the edges or none, and sorts the whole graph once. This is the way to load a graph. */
UNKNOT_API unknot_status unknot_graph_add_edges(unknot_graph *self, const unknot_edge *edges, uint32_t count,
                                                unknot_error *error);
/* Removes one such edge. It is an invalid argument if there is none. */
UNKNOT_API unknot_status unknot_graph_remove_edge(unknot_graph *self, uint32_t from, uint32_t to, unknot_edge_kind kind,
                                                  unknot_error *error);
/* Makes one edge of this kind from `old_from` to `node` come from `new_from`. */
UNKNOT_API unknot_status unknot_graph_redirect_input(unknot_graph *self, uint32_t node, uint32_t old_from,
                                                     uint32_t new_from, unknot_edge_kind kind, unknot_error *error);
/* Makes the edges of every kind that leave `old_from` leave `new_from`. Those that lead to `new_from` stay as they
 * are, so a node that reads `old_from` can be put between it and its other consumers. */
UNKNOT_API unknot_status unknot_graph_redirect_consumers(unknot_graph *self, uint32_t old_from, uint32_t new_from,
                                                         unknot_error *error);

/* Asks whether these nodes could become one. UNKNOT_OK: they could. UNKNOT_CYCLE: a path leaves them and comes back. */
UNKNOT_API unknot_status unknot_graph_can_fuse(unknot_graph *self, const uint32_t *nodes, uint32_t count,
                                               unknot_error *error);
/* The nodes behind the latest UNKNOT_CYCLE, each feeding the next. After an edit, the last would have fed the first.
 * After unknot_graph_can_fuse, the first and the last are in the set and the others are not. */
UNKNOT_API uint32_t unknot_graph_path(const unknot_graph *self, uint32_t *nodes, uint32_t capacity);

/* Every node, producers before their consumers. */
UNKNOT_API uint32_t unknot_graph_order(const unknot_graph *self, uint32_t *nodes, uint32_t capacity);
/* The edges into, or out of, a node, sorted by their other end and then by kind. An id that is no node has none. */
UNKNOT_API uint32_t unknot_graph_fan_in(const unknot_graph *self, uint32_t node, unknot_edge *edges, uint32_t capacity);
UNKNOT_API uint32_t unknot_graph_fan_out(const unknot_graph *self, uint32_t node, unknot_edge *edges,
                                         uint32_t capacity);
/* How many edges there are, of every kind. */
UNKNOT_API uint32_t unknot_graph_edge_count(const unknot_graph *self);

/* ---- Sources and models ---- */

typedef enum unknot_side_file_kind {
  UNKNOT_SIDE_FILE_UNKNOWN = 0, /* cannot be looked at: reported as not checked */
  UNKNOT_SIDE_FILE_MISSING = 1,
  UNKNOT_SIDE_FILE_REGULAR = 2,
  UNKNOT_SIDE_FILE_LINKED = 3,      /* a regular file behind a symbolic link */
  UNKNOT_SIDE_FILE_OTHER = 4,       /* a folder, a device or a pipe */
  UNKNOT_SIDE_FILE_LINKED_OUT = 5,  /* as LINKED, and the link leads out of the model's folder */
  UNKNOT_SIDE_FILE_HARD_LINKED = 6, /* a regular file with more than one name */
  UNKNOT_SIDE_FILE_LINKED_ALONG = 7 /* as LINKED_OUT, into the folder that the model's own link leads to */
} unknot_side_file_kind;

/* Where a model's bytes come from. The library does no I/O of its own, and asks for weights only to
 * compare them, or when an option says so. */
typedef struct unknot_source {
  size_t struct_size;
  const char *name; /* what reports call the file; may be NULL */
  uint64_t length;
  const void *bytes; /* the whole file if it is in memory, else NULL and `read` is called */
  void *context;
  /* Copies exactly `length` bytes from `offset`. Returns false on failure. */
  bool (*read)(void *context, uint64_t offset, void *buffer, size_t length);
  /* Optional. Called as reading advances, and now and then during long work; returning false cancels the call. */
  bool (*progress)(void *context, uint64_t done, uint64_t total);
  /* Optional. Looks at a file that the model needs beside it, and sets `size` if it is regular or linked.
   * `location` is relative to the model's folder, with '/' between its parts, and never climbs out of it. */
  unknot_side_file_kind (*side_file)(void *context, const char *location, uint64_t *size);
  /* Optional. Copies exactly `length` bytes of a side file, such as the index of a SavedModel's variables. Returns
   * false on failure. */
  bool (*read_side_file)(void *context, const char *location, uint64_t offset, void *buffer, size_t length);
  const char *file_name; /* Optional. What the file is called in its folder, which `name` may be the path of. */
  /* Optional, to read many weights faster. Calls `work` for each index below `count`, and returns when all are done.
   * It may use several threads, if `read` and `read_side_file` can be called from several at once. */
  void (*for_each)(const struct unknot_source *source, size_t count, void (*work)(void *argument, size_t index),
                   void *argument);
} unknot_source;

/* A file on disk as a source. */
typedef struct unknot_file unknot_file;

/* Opens a model file, or the folder of a SavedModel or a TensorFlow.js model. A pipe is read whole. */
UNKNOT_API unknot_status unknot_file_open(const char *path, unknot_file **file, unknot_error *error);
/* Valid until the file is closed. */
UNKNOT_API const unknot_source *unknot_file_source(const unknot_file *self);
UNKNOT_API void unknot_file_close(unknot_file *self);

typedef struct unknot_model unknot_model;

/* Reads a model's structure, telling its format by content. Bytes that are no model still give a handle, whose
 * report says what they are. The struct is copied; its bytes and context must outlive the model. */
UNKNOT_API unknot_status unknot_model_read(const unknot_source *source, unknot_model **model, unknot_error *error);
UNKNOT_API void unknot_model_free(unknot_model *self);

/* ---- Reports ---- */

/* The result of any command. It does not refer to the model, which may be freed first. */
typedef struct unknot_report unknot_report;

typedef enum unknot_verdict {
  UNKNOT_VERDICT_OK = 0,       /* no error */
  UNKNOT_VERDICT_UNSORTED = 1, /* order is the only error */
  UNKNOT_VERDICT_INVALID = 2,
  UNKNOT_VERDICT_UNREADABLE = 3
} unknot_verdict;

typedef enum unknot_severity { UNKNOT_ERROR = 0, UNKNOT_WARNING = 1, UNKNOT_NOTE = 2 } unknot_severity;

typedef enum unknot_format {
  UNKNOT_FORMAT_TEXT = 0,
  UNKNOT_FORMAT_COLOR_TEXT = 1, /* with ANSI colours */
  UNKNOT_FORMAT_JSON = 2,       /* one line, with every detail */
  UNKNOT_FORMAT_DOT = 3,
  UNKNOT_FORMAT_MARKDOWN = 4,
  UNKNOT_FORMAT_GITHUB = 5, /* workflow commands for GitHub Actions */
  UNKNOT_FORMAT_SARIF = 6,
  UNKNOT_FORMAT_CONCISE = 7, /* one line a finding */
  UNKNOT_FORMAT_JUNIT = 8
} unknot_format;

UNKNOT_API unknot_verdict unknot_report_verdict(const unknot_report *self);
/* What the command line would exit with: 0, 1 for errors found or left or a difference, 2 for unreadable input. */
UNKNOT_API int unknot_report_exit_status(const unknot_report *self);
/* How many findings have this severity, including any that the report is too long to list. */
UNKNOT_API size_t unknot_report_count(const unknot_report *self, unknot_severity severity);
/* Gives NUL-terminated UTF-8, to be freed with unknot_text_free. */
UNKNOT_API unknot_status unknot_report_render(const unknot_report *self, unknot_format format, char **text,
                                              unknot_error *error);
/* Gives the same text to `write` a part at a time, and never holds all of it. `write` returns false on failure. */
UNKNOT_API unknot_status unknot_report_write(const unknot_report *self, unknot_format format,
                                             bool (*write)(void *context, const char *bytes, size_t length),
                                             void *context, unknot_error *error);
/* As unknot_report_render, for a report that was saved as JSON. */
UNKNOT_API unknot_status unknot_json_render(const char *json, size_t length, unknot_format format, char **text,
                                            unknot_error *error);
UNKNOT_API void unknot_report_free(unknot_report *self);

/* A stretch of a written model: `length` new bytes, or where `bytes` is NULL, the source's own from `offset`. */
typedef struct unknot_piece {
  const void *bytes;
  uint64_t offset;
  uint64_t length;
} unknot_piece;

/* The model that sort, fix, convert or extract made, as pieces to write in order; NULL if there is nothing to write.
 * The report owns them. After embed_data some lie past the source's end, in its side files: use the calls below. */
UNKNOT_API const unknot_piece *unknot_report_pieces(const unknot_report *self, size_t *count);
/* The length of that model in bytes; 0 if there is nothing to write. */
UNKNOT_API uint64_t unknot_report_size(const unknot_report *self);
/* Copies that model to `buffer`, which has room for unknot_report_size bytes. `source` is what it was made from. */
UNKNOT_API unknot_status unknot_report_copy(const unknot_report *self, const unknot_source *source, void *buffer,
                                            size_t capacity, unknot_error *error);
/* The same two for the side file that convert made for external_data. Its size is 0 if there is none. */
UNKNOT_API uint64_t unknot_report_data_size(const unknot_report *self);
UNKNOT_API unknot_status unknot_report_copy_data(const unknot_report *self, const unknot_source *source, void *buffer,
                                                 size_t capacity, unknot_error *error);
/* Saves that model as the command line does: `path` gets the whole of it or stays as it was, and the report gains its
 * `output` and any notices about side files. If `source` is an unknot_file_source or a copy of one, `path` may be the
 * file itself, which is replaced as by fix --in-place. */
UNKNOT_API unknot_status unknot_report_save(unknot_report *self, const unknot_source *source, const char *path,
                                            unknot_error *error);

/* ---- check, sort and fix ---- */

/* The tool that is to load the model. What it refuses is an error, and its known hazards are looked for. */
typedef enum unknot_target {
  UNKNOT_TARGET_NONE = 0,
  UNKNOT_TARGET_TENSORFLOW = 1,
  UNKNOT_TARGET_TENSORRT = 2,
  UNKNOT_TARGET_ONNX = 3,        /* onnx.checker, with full_check */
  UNKNOT_TARGET_ONNXRUNTIME = 4, /* the native library */
  UNKNOT_TARGET_TFJS = 5,
  UNKNOT_TARGET_ONNXRUNTIME_NODE = 6, /* the npm packages, by their default import */
  UNKNOT_TARGET_ONNXRUNTIME_WEB = 7,
  UNKNOT_TARGET_ONNXRUNTIME_WEB_WEBGPU = 8, /* the import onnxruntime-web/webgpu, which is another build */
  UNKNOT_TARGET_TRANSFORMERS_JS = 9         /* the onnxruntime-web that it uses */
} unknot_target;

/* Reads "onnxruntime", "onnxruntime@1.24" or "ORT==1.24". `version` gets the version within `text`, or NULL. */
UNKNOT_API unknot_status unknot_target_parse(const char *text, unknot_target *target, const char **version,
                                             unknot_error *error);

/* How far a check goes. Each level includes those before it. */
typedef enum unknot_level {
  UNKNOT_LEVEL_ALL = 0,
  UNKNOT_LEVEL_STRUCTURE = 1, /* names, order, cycles, scopes, frames, functions, side files */
  UNKNOT_LEVEL_OPERATORS = 2, /* operators, versions, attributes, counts, the size of a tensor's data */
  UNKNOT_LEVEL_TYPES = 3,
  UNKNOT_LEVEL_SHAPES = 4,
  UNKNOT_LEVEL_VALUES = 5 /* numbers that give NaN: in small constants, and with `weights` in every tensor */
} unknot_level;

/* The shape that an input will be fed with: "[2,5]", "2,5" or "2x5". A type may stand before it, and the range of its
 * integers or a list of them after it: "int64[2,5] = 0..99", "int64[2] = [1,6]". "sequence" and "map" are no tensors.
 * "list[2,5]" is a nested list, which serves as a tensor of any type, or as a sequence. */
typedef struct unknot_input {
  const char *name;
  const char *shape;
} unknot_input;

/* The size of a named dimension, in every input that has it. */
typedef struct unknot_dim {
  const char *name;
  int64_t size;
} unknot_dim;

typedef struct unknot_check_options {
  size_t struct_size;
  unknot_target target;
  bool strict;               /* warnings make the exit status 1 */
  const char *const *ignore; /* codes to leave out; the other findings keep their numbers */
  size_t ignore_count;
  unknot_sorter *sorter;      /* NULL for the CPU */
  const char *target_version; /* such as "1.24"; NULL for the newest that is known */
  const unknot_input *inputs;
  size_t input_count;
  const char *const *baseline; /* fingerprints of findings to leave out, as an earlier report gave them */
  size_t baseline_count;
  unknot_level only;    /* the last level to run */
  const char *provider; /* ONNX Runtime's execution provider: "cpu", "cuda" or "webgpu"; NULL for the CPU */
  const unknot_dim *dims;
  size_t dim_count;
  bool whole_feed; /* `inputs` are all that is fed, so a missing or an unknown name is a finding */
  bool weights;    /* read every tensor, side files included; needs the level of values */
} unknot_check_options;

/* Reports every fault. */
UNKNOT_API unknot_status unknot_check(unknot_model *model, const unknot_check_options *options, unknot_report **report,
                                      unknot_error *error);
/* Optional, ahead of unknot_check: sorts those graphs of `count` models that are not in order, in one batch. */
UNKNOT_API unknot_status unknot_check_prepare(unknot_model *const *models, size_t count, unknot_sorter *sorter,
                                              unknot_error *error);

typedef struct unknot_info_options {
  size_t struct_size;
  const unknot_input *inputs;
  size_t input_count;
  bool values; /* list every value, with its type and shape */
  unknot_target target;
  const char *target_version;
  const char *provider; /* with one, the report says where the nodes are placed */
  const unknot_dim *dims;
  size_t dim_count;
  bool weights; /* read every tensor, and list its range and its zeros */
} unknot_info_options;

/* Says what a model is: its versions, inputs, outputs, operators and weights, and what it takes to run it. */
UNKNOT_API unknot_status unknot_info(unknot_model *model, const unknot_info_options *options, unknot_report **report,
                                     unknot_error *error);

/* `node` must come after `after`. Each is a node's name, or '#' and its index, in the main graph. */
typedef struct unknot_dependency {
  const char *node;
  const char *after;
} unknot_dependency;

typedef struct unknot_sort_options {
  size_t struct_size;
  unknot_order order;
  bool rewrite; /* make the reordered model too, and check it */
  const unknot_dependency *dependencies;
  size_t dependency_count;
  unknot_sorter *sorter; /* NULL for the CPU */
  uint32_t node_count;   /* an edge list of numbers has at least this many nodes */
} unknot_sort_options;

/* Sorts every graph of a model. A cycle, or an error that the new order would make, gives findings and no pieces. */
UNKNOT_API unknot_status unknot_sort(unknot_model *model, const unknot_sort_options *options, unknot_report **report,
                                     unknot_error *error);
/* Sorts a text of whitespace-separated pairs of names, as tsort reads, or a NumPy array (.npy) of pairs of numbers.
 * With `rewrite`, which only an array takes, the report's pieces are the order as such an array. */
UNKNOT_API unknot_status unknot_sort_edge_list(const unknot_source *source, const unknot_sort_options *options,
                                               unknot_report **report, unknot_error *error);
/* After a sort, the main graph's node indices in their new order; NULL if it has none. The report owns them. */
UNKNOT_API const uint32_t *unknot_report_order(const unknot_report *self, size_t *count);

/* Whatever reads the name `from` is to read `to`. */
typedef struct unknot_rename {
  const char *from;
  const char *to;
} unknot_rename;

typedef struct unknot_fix_options {
  size_t struct_size;
  unknot_target target;
  const char *target_version;
  const unknot_input *inputs;
  size_t input_count;
  const char *const *guesses; /* codes whose repairs to make too, though they rest on what was meant */
  size_t guess_count;
  const unknot_rename *renames;
  size_t rename_count;
  unknot_level only;
  const char *provider;
  const unknot_dim *dims;
  size_t dim_count;
} unknot_fix_options;

/* Applies every safe repair. The report lists the changes, and its findings are those of the repaired model. */
UNKNOT_API unknot_status unknot_fix(unknot_model *model, const unknot_fix_options *options, unknot_report **report,
                                    unknot_error *error);

/* ---- convert ---- */

typedef struct unknot_convert_options {
  size_t struct_size;
  uint32_t opset; /* of the standard domain, from 9; 0 for the model's own, or the nearest that the target takes */
  /* May be NULL. The result is made for its target, and checked against it. Its sizes are those to declare. */
  const unknot_check_options *check;
  bool embed_data;           /* take the data of the side files into the model's own */
  const char *external_data; /* move the weights to this one side file, by its path from the written model's folder */
} unknot_convert_options;

/* Makes a sound ONNX model into the one that is asked for, and lists the changes. If it cannot, the report has no
 * pieces, and its findings say why. */
UNKNOT_API unknot_status unknot_convert(unknot_model *model, const unknot_convert_options *options,
                                        unknot_report **report, unknot_error *error);

/* ---- diff, blame and explain ---- */

typedef struct unknot_diff_options {
  size_t struct_size;
  bool no_weights; /* compare the graphs alone, and read no weights */
} unknot_diff_options;

/* Reports the nodes, edges and weights that differ, whatever their order in the files. */
UNKNOT_API unknot_status unknot_diff_with(unknot_model *before, unknot_model *after, const unknot_diff_options *options,
                                          unknot_report **report, unknot_error *error);
/* The same with the default options. */
UNKNOT_API unknot_status unknot_diff(unknot_model *before, unknot_model *after, unknot_report **report,
                                     unknot_error *error);

/* One file of a pipeline. */
typedef struct unknot_stage {
  const char *name;    /* its path */
  int64_t modified_ns; /* its modification time since 1970; 0 if unknown */
} unknot_stage;

typedef struct unknot_blame_options {
  size_t struct_size;
  const unknot_stage *stages;
  size_t stage_count;
  /* False: the stages are in order. True: they are a folder's files, to be ordered by name or by time,
   * and those that are a model's companions are skipped. */
  bool from_folder;
  void *context;
  /* Gives the source of stages[index], or NULL on failure. At most two are open at once. */
  const unknot_source *(*open)(void *context, size_t index);
  void (*close)(void *context, size_t index);
  const unknot_check_options *check; /* the target, inputs and level that each stage is checked with; may be NULL */
} unknot_blame_options;

/* Names the first stage that brings a new error, and the edges that it added. */
UNKNOT_API unknot_status unknot_blame(const unknot_blame_options *options, unknot_report **report, unknot_error *error);

/* Explains one of unknot's codes, or the error messages of other tools found in `text`. Empty text lists the codes. */
UNKNOT_API unknot_status unknot_explain(const char *text, size_t length, unknot_report **report, unknot_error *error);

/* The same, and the report's findings are those of `model` that cause the messages. */
UNKNOT_API unknot_status unknot_explain_model(const char *text, size_t length, unknot_model *model,
                                              const unknot_check_options *options, unknot_report **report,
                                              unknot_error *error);

/* ---- extract ---- */

typedef struct unknot_value_type {
  const char *value;
  const char *type; /* such as "float32[1,3]" */
} unknot_value_type;

/* Choose the part by `finding`, by `nodes`, or by `from` and `to`. */
typedef struct unknot_extract_options {
  size_t struct_size;
  uint32_t finding;         /* as check numbers them, from 1 */
  bool no_weights;          /* keep shapes and types, but no weight data */
  bool anonymize;           /* replace every name and keep only structure; implies no_weights */
  const char *const *nodes; /* names, or '#' and an index */
  size_t node_count;
  const char *const *from; /* values that become inputs */
  size_t from_count;
  const char *const *to; /* values that become outputs */
  size_t to_count;
  const unknot_value_type *types; /* for cut values whose type is neither declared nor inferred */
  size_t type_count;
  const unknot_check_options *check; /* the target, inputs and level that `finding` was found with; may be NULL */
} unknot_extract_options;

/* Makes a part of a model into a model of its own. */
UNKNOT_API unknot_status unknot_extract(unknot_model *model, const unknot_extract_options *options,
                                        unknot_report **report, unknot_error *error);

/* ---- Any command, for a binding to another language ---- */

/* What a request works on. Each command reads only its own. */
typedef struct unknot_operands {
  size_t struct_size;
  unknot_model *model;
  unknot_model *later_model;  /* diff */
  const unknot_source *edges; /* sort_edges */
  const char *text;           /* explain */
  size_t text_length;
  /* blame: as in unknot_blame_options. Without `open`, the stages' names are paths, or that of their folder. */
  void *context;
  const unknot_source *(*open)(void *context, size_t index);
  void (*close)(void *context, size_t index);
} unknot_operands;

/* Runs a request such as {"command": "check", "options": {"inputs": {"x": [2, 5]}}}, whose options are those of the
 * npm package, in snake case. One for blame has "stages" too, each a {"name", "modified_ms"}, and may set
 * "from_folder". */
UNKNOT_API unknot_status unknot_request(const char *json, const unknot_operands *operands, unknot_report **report,
                                        unknot_error *error);

#ifdef __cplusplus
}
#endif

#endif
