#include "api/options.h"

#include <stddef.h>

/* An option that fills one field of uk_options, one that fills two, and one that is among `names`. */
#define ONE(name, type, first, help)                                                                                   \
  { name, UK_OPTION_##type, help, offsetof(uk_options, first), 0, 0, NULL }
#define TWO(name, type, first, second, help)                                                                           \
  { name, UK_OPTION_##type, help, offsetof(uk_options, first), offsetof(uk_options, second), 0, NULL }
#define CHOICE(name, names, first, help)                                                                               \
  { name, UK_OPTION_CHOICE, help, offsetof(uk_options, first), 0, UK_COUNT(names), names }

static const char *const levels[] = {[UNKNOT_LEVEL_STRUCTURE] = "structure",
                                     [UNKNOT_LEVEL_OPERATORS] = "operators",
                                     [UNKNOT_LEVEL_TYPES] = "types",
                                     [UNKNOT_LEVEL_SHAPES] = "shapes",
                                     [UNKNOT_LEVEL_VALUES] = "values"};
static const char *const orders[] = {
    [UNKNOT_ORDER_STABLE] = "stable", [UNKNOT_ORDER_LEVELS] = "levels", [UNKNOT_ORDER_KAHN] = "kahn"};

/* The options that several structs have, for the one that is `of`. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define TARGET(of)                                                                                                     \
  TWO("target", TARGET, of.target, of.target_version,                                                                  \
      "The tool that is to load the model, with a version after \"@\" if you like. What it refuses is an error."),     \
      ONE("provider", TEXT, of.provider, "The runtime's execution provider: \"cpu\", \"cuda\" or \"webgpu\".")
#define SIZES(of)                                                                                                      \
  TWO("inputs", SHAPE_BY_NAME, of.inputs, of.input_count, "The shapes that will be fed, by the name of their input."), \
      TWO("dims", SIZE_BY_NAME, of.dims, of.dim_count, "The sizes that will be fed, by the name of their dimension.")
#define SETTINGS(of) TARGET(of), SIZES(of), CHOICE("only", levels, of.only, "Stop after this level.")
/* NOLINTEND(bugprone-macro-parentheses) */
#define FEED                                                                                                           \
  TWO("feed", FEED, check.inputs, check.input_count, "All that will be passed to a session's run: its tensors by name.")
#define IGNORE                                                                                                         \
  TWO("ignore", CODES, check.ignore, check.ignore_count, "Codes to leave out. The other findings keep their numbers.")
#define ORDER CHOICE("order", orders, sort.order, "The default is \"stable\", which leaves a sorted graph as it is.")
#define REWRITE ONE("rewrite", FLAG, sort.rewrite, "Make the reordered model too.")

static const uk_option check[] = {
    SETTINGS(check),
    FEED,
    IGNORE,
    TWO("baseline", FINGERPRINTS, check.baseline, check.baseline_count,
        "Findings to leave out: those of an earlier report or several, or their fingerprints."),
    ONE("weights", FLAG, check.weights, "Read every weight too, for NaNs, infinities and lost data."),
    ONE("strict", FLAG, check.strict, "Let a warning fail the check."),
};

static const uk_option info[] = {
    TARGET(info),
    SIZES(info),
    ONE("weights", FLAG, info.weights, "Read every weight, and list each tensor with its range."),
    ONE("values", FLAG, info.values, "List every value, with its type and shape."),
};

static const uk_option sort[] = {
    ORDER,
    TWO("after", NODE_PAIRS, sort.dependencies, sort.dependency_count,
        "Extra dependencies: the first node of each pair comes after the second."),
    REWRITE,
};

static const uk_option sort_edges[] = {
    ORDER,
    ONE("nodes", NUMBER, sort.node_count, "The graph has at least this many nodes."),
    REWRITE,
};

static const uk_option fix[] = {
    SETTINGS(fix),
    TWO("guess", CODES, fix.guesses, fix.guess_count,
        "Codes whose repairs to make too, though they rest on what was meant."),
    TWO("rename", TEXT_BY_NAME, fix.renames, fix.rename_count, "Whatever reads a key is to read its value instead."),
};

static const uk_option convert[] = {
    ONE("opset", NUMBER, convert.opset, "The opset of the standard operators, from 9."),
    TARGET(check),
    TWO("inputs", SHAPE_BY_NAME, check.inputs, check.input_count,
        "The shapes to declare, by the name of their input. A number fixes a size, and a name frees it."),
    TWO("dims", SIZE_BY_NAME, check.dims, check.dim_count, "The sizes to fix, by the name of their dimension."),
    ONE("embed_data", FLAG, convert.embed_data, "Take the data of the side files into the model's own."),
    ONE("external_data", TEXT, convert.external_data,
        "Move the weights to this one side file, by its path from the written model's folder."),
};

static const uk_option extract[] = {
    SETTINGS(check),
    FEED,
    ONE("finding", NUMBER, extract.finding, "The number of a finding of check with the same settings, from 1."),
    TWO("nodes", NODES, extract.nodes, extract.node_count, "The nodes to keep, each by its name or its index."),
    TWO("from", NAMES, extract.from, extract.from_count, "The values that become inputs."),
    TWO("to", NAMES, extract.to, extract.to_count, "The values that become outputs."),
    TWO("types", TEXT_BY_NAME, extract.types, extract.type_count,
        "Types, such as \"float32[1,3]\", for cut values whose type is neither declared nor inferred."),
    ONE("weights", NEGATED_FLAG, extract.no_weights, "Without weights, their shapes and types are kept, and no data."),
    ONE("anonymize", FLAG, extract.anonymize, "Replace every name and keep only the structure."),
};

static const uk_option diff[] = {
    ONE("weights", NEGATED_FLAG, diff.no_weights, "Without weights, only the graphs are compared."),
};

static const uk_option blame[] = {
    SETTINGS(check),
    FEED,
    IGNORE,
    ONE("weights", FLAG, check.weights, "Read every weight, and blame numbers that give NaN too."),
};

static const uk_option explain[] = {SETTINGS(check), FEED};

#define TABLE(command)                                                                                                 \
  { #command, command, UK_COUNT(command) }

const uk_option_table uk_option_tables[] = {
    TABLE(check),   TABLE(info),  TABLE(sort),    TABLE(sort_edges), TABLE(fix),      TABLE(convert),
    TABLE(extract), TABLE(blame), TABLE(explain), TABLE(diff),       {NULL, NULL, 0},
};
