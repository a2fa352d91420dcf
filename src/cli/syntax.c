#include "cli/syntax.h"

#include "unknot.h"

#define ANY UINT32_MAX

const uk_command_syntax uk_commands[UK_COMMAND_COUNT] = {
    [UK_COMMAND_CHECK] = {"check", "PATH...", "Report why models are refused, or fail when they run",
                          "Reports what is wrong with each model: its structure (order, names, cycles),\n"
                          "its operators, its types and its shapes. It needs no runtime.\n"
                          "\n"
                          "A PATH is a file, a SavedModel folder, - for standard input, or a folder to\n"
                          "search for .onnx, .pb, .pbtxt and .meta files, SavedModels and TensorFlow.js\n"
                          "models. Settings come from the nearest unknot.json, and flags win over them.\n"
                          "\n"
                          "Exits 0 with no error, 1 with errors, and 2 if an input could not be read.\n",
                          "  unknot check model.onnx\n"
                          "  unknot check model.onnx --target onnxruntime@1.20 --input x '[2,5]'\n"
                          "  unknot check models/ --strict --format sarif > unknot.sarif\n",
                          0, ANY},
    [UK_COMMAND_INFO] = {"info", "PATH", "Say what a model is, and what it takes to run it",
                         "Shows a model's producer, versions, inputs and outputs, operators and weights,\n"
                         "the oldest runtime that loads it, and the conditions on its inputs' sizes.\n",
                         "  unknot info model.onnx\n"
                         "  unknot info model.onnx --values --input x '[2,5]'\n",
                         1, 1},
    [UK_COMMAND_SORT] = {"sort", "PATH [-o OUT]", "Print a model's nodes in order, or write it reordered",
                         "Prints the main graph's node names in topological order, one a line. With -o,\n"
                         "writes the model with every graph reordered and nothing else changed.\n"
                         "\n"
                         "The order stable moves only the producers that are listed late, levels goes by\n"
                         "distance from the inputs, and kahn is TensorFlow's own. #12 means node 12.\n",
                         "  unknot sort model.onnx -o sorted.onnx\n"
                         "  unknot sort graph.pb --after train save --order kahn\n"
                         "  unknot sort --edges pairs.txt\n"
                         "  unknot sort --edges pairs.npy --nodes 1000 -o order.npy\n",
                         1, 1},
    [UK_COMMAND_FIX] = {"fix", "(PATH -o OUT | PATH... --in-place | PATH... --dry-run)",
                        "Apply every repair that cannot change what a model computes",
                        "Applies every safe repair, lists each, and checks the result again. It never\n"
                        "cuts a cycle or chooses between two definitions that differ. Repairs that rest\n"
                        "on what you meant are made only with --guess or --rename.\n"
                        "\n"
                        "If errors are left, -o still gets the partly repaired model, and --in-place\n"
                        "changes nothing. A SavedModel folder is written as a folder. Any other folder\n"
                        "is searched, as by check.\n",
                        "  unknot fix model.onnx -o fixed.onnx\n"
                        "  unknot fix model.onnx --guess type-mismatch -o fixed.onnx\n"
                        "  unknot fix models/ --in-place\n",
                        0, ANY},
    [UK_COMMAND_CONVERT] = {"convert", "PATH -o OUT",
                            "Give an ONNX model another opset, other sizes or another packing",
                            "Makes a sound ONNX model into the one that is asked for, and lists each change.\n"
                            "If that cannot be done, it writes nothing, and names what prevents it.\n"
                            "\n"
                            "--opset goes up or down, and writes out the operators that the opset lacks.\n"
                            "--target chooses the opset if none is given, and checks the result.\n",
                            "  unknot convert model.onnx --opset 13 -o older.onnx\n"
                            "  unknot convert model.onnx --target onnxruntime@1.17 -o older.onnx\n",
                            1, 1},
    [UK_COMMAND_DIFF] = {"diff", "A B", "Show how two models differ, in their graphs and their weights",
                         "Shows the nodes and edges that were added, removed or changed from A to B,\n"
                         "whatever their order in the files, and the tensors whose data differs.\n"
                         "Exits 1 if there is a difference.\n",
                         "  unknot diff before.onnx after.onnx\n", 2, 2},
    [UK_COMMAND_BLAME] = {"blame", "(STAGE... | DIR)", "Name the stage of a pipeline that broke a model",
                          "Names the first stage that brings a new error, and the edges that it added.\n"
                          "A folder's files go by name if every name starts with a digit, and otherwise\n"
                          "by modification time, as TensorFlow's optimizer dumps need.\n",
                          "  unknot blame exported.onnx simplified.onnx quantized.onnx\n"
                          "  unknot blame grappler_dumps/\n",
                          1, ANY},
    [UK_COMMAND_EXTRACT] = {"extract", "PATH (--finding N | --node A | --from V --to W) -o OUT",
                            "Write a part of a model as a model of its own",
                            "Writes a part of the model as a model: a small one that still shows a finding,\n"
                            "the given nodes, or all that lies between given values. #12 means node 12.\n",
                            "  unknot extract model.onnx --finding 1 --anonymize -o report.onnx\n"
                            "  unknot extract model.onnx --node conv1 --node relu1 -o part.onnx\n"
                            "  unknot extract model.onnx --from h --type h 'float32[1,3]' --to y -o p.onnx\n",
                            1, 1},
    [UK_COMMAND_EXPLAIN] = {"explain", "[CODE | MESSAGE | --model PATH -- MESSAGE]",
                            "Explain a code, or another tool's error message",
                            "Explains one of unknot's codes, or says what another tool's error message\n"
                            "means and what to run next. A whole log may come on standard input.\n"
                            "With nothing to explain, it lists the codes. With --model, it also shows the\n"
                            "findings of that model that cause the message.\n",
                            "  unknot explain cycle\n"
                            "  unknot explain \"Nodes in a graph must be topologically sorted\"\n"
                            "  unknot explain --model model.onnx < build.log\n",
                            0, ANY},
};

static const uk_choice formats[] = {{"text", UNKNOT_FORMAT_TEXT, false},      {"json", UNKNOT_FORMAT_JSON, false},
                                    {"concise", UNKNOT_FORMAT_CONCISE, true}, {"junit", UNKNOT_FORMAT_JUNIT, true},
                                    {"sarif", UNKNOT_FORMAT_SARIF, true},     {"github", UNKNOT_FORMAT_GITHUB, true},
                                    {"dot", UNKNOT_FORMAT_DOT, true},         {0}};
static const uk_choice levels[] = {
    {"structure", UNKNOT_LEVEL_STRUCTURE, false}, {"operators", UNKNOT_LEVEL_OPERATORS, false},
    {"types", UNKNOT_LEVEL_TYPES, false},         {"shapes", UNKNOT_LEVEL_SHAPES, false},
    {"values", UNKNOT_LEVEL_VALUES, false},       {0}};
static const uk_choice orders[] = {{"stable", UNKNOT_ORDER_STABLE, false},
                                   {"levels", UNKNOT_ORDER_LEVELS, false},
                                   {"kahn", UNKNOT_ORDER_KAHN, false},
                                   {0}};
static const uk_choice backends[] = {{"auto", UNKNOT_BACKEND_AUTO, false},
                                     {"cpu", UNKNOT_BACKEND_CPU, false},
                                     {"cuda", UNKNOT_BACKEND_CUDA, false},
                                     {0}};
static const uk_choice colors[] = {
    {"auto", UK_COLOR_AUTO, false}, {"always", UK_COLOR_ALWAYS, false}, {"never", UK_COLOR_NEVER, false}, {0}};

enum {
  CHECK = 1 << UK_COMMAND_CHECK,
  INFO = 1 << UK_COMMAND_INFO,
  SORT = 1 << UK_COMMAND_SORT,
  FIX = 1 << UK_COMMAND_FIX,
  CONVERT = 1 << UK_COMMAND_CONVERT,
  DIFF = 1 << UK_COMMAND_DIFF,
  BLAME = 1 << UK_COMMAND_BLAME,
  EXTRACT = 1 << UK_COMMAND_EXTRACT,
  EXPLAIN = 1 << UK_COMMAND_EXPLAIN,
  CHECKING = CHECK | FIX | BLAME | EXTRACT | EXPLAIN, /* the commands that check a model on their way */
  ALL = (1 << UK_COMMAND_COUNT) - 1
};

#define SWITCH .value_count = 0
#define VALUE(name) .value_count = 1, .values = (name)
#define CHOICE(name, list) VALUE(name), .choices = (list)
#define LIST(name) VALUE(name), .repeats = true
#define PAIRS(names) .value_count = 2, .values = (names), .repeats = true

const uk_flag_syntax uk_flags[UK_FLAG_COUNT] = {
    [UK_FLAG_OUTPUT] = {"--output", "Write the model here; - is standard output", SORT | FIX | CONVERT | EXTRACT,
                        VALUE("OUT"), .letter = 'o'},
    [UK_FLAG_IN_PLACE] = {"--in-place", "Replace the input, if no error is left", FIX, SWITCH},
    [UK_FLAG_DRY_RUN] = {"--dry-run", "List the repairs and write nothing", FIX, SWITCH},
    [UK_FLAG_STRICT] = {"--strict", "Exit 1 on warnings too", CHECK, SWITCH},
    [UK_FLAG_IGNORE] = {"--ignore", "Leave out the findings with this code", CHECK, LIST("CODE")},
    [UK_FLAG_VALUES] = {"--values", "List every value, with its type and shape", INFO, SWITCH},
    [UK_FLAG_WEIGHTS] = {"--weights", "Read every weight too, for NaNs, infinities and lost data", CHECK | INFO | BLAME,
                         SWITCH},
    [UK_FLAG_MODEL] = {"--model", "Find the message's cause in this model", EXPLAIN, VALUE("PATH")},
    [UK_FLAG_TARGET] = {"--target", "The tool that is to load the model, as TOOL or TOOL@VERSION:",
                        CHECKING | CONVERT | INFO, VALUE("TOOL")},
    [UK_FLAG_PROVIDER] = {"--provider", "ONNX Runtime's execution provider: cpu, cuda or webgpu",
                          CHECKING | INFO | CONVERT, VALUE("NAME")},
    [UK_FLAG_ONLY] = {"--only", "Stop after", CHECKING, CHOICE("LEVEL", levels)},
    [UK_FLAG_DIM] = {"--dim", "The size of a named dimension, in every input that has it", CHECKING | INFO | CONVERT,
                     LIST("NAME=N")},
    [UK_FLAG_INPUT] = {"--input", "What an input will be fed: 2x5, 'int64[2,5]' or a .npy file",
                       CHECKING | INFO | CONVERT, PAIRS("NAME SHAPE")},
    [UK_FLAG_GUESS] = {"--guess", "Also make the likely repair of this code's findings", FIX, LIST("CODE")},
    [UK_FLAG_RENAME] = {"--rename", "Make whatever reads OLD read NEW", FIX, PAIRS("OLD NEW")},
    [UK_FLAG_OPSET] = {"--opset", "The opset to convert to, from 9", CONVERT, VALUE("N")},
    [UK_FLAG_EMBED_DATA] = {"--embed-data", "Make one file of the model and its side files", CONVERT, SWITCH},
    [UK_FLAG_EXTERNAL_DATA] = {"--external-data", "Move the weights to FILE, in the folder of OUT", CONVERT,
                               VALUE("FILE")},
    [UK_FLAG_BASELINE] = {"--baseline", "Leave out the findings that FILE has accepted", CHECK, VALUE("FILE")},
    [UK_FLAG_WRITE_BASELINE] = {"--write-baseline", "Accept the present findings, by writing them to FILE", CHECK,
                                VALUE("FILE")},
    [UK_FLAG_EXCLUDE] = {"--exclude", "Keep a search from the files and folders that match", CHECK | FIX,
                         LIST("PATTERN")},
    [UK_FLAG_FORCE_EXCLUDE] = {"--force-exclude",
                               "Skip even a named file that is excluded, or that a search would not take", CHECK | FIX,
                               SWITCH},
    [UK_FLAG_JOBS] = {"--jobs", "Check N models at once (default: one a core)", CHECK, VALUE("N"), .letter = 'j'},
    [UK_FLAG_FILES_FROM] = {"--files-from", "Read paths from FILE, or from - for standard input", CHECK | FIX,
                            VALUE("FILE")},
    [UK_FLAG_ORDER] = {"--order", "Use the order", SORT, CHOICE("ORDER", orders)},
    [UK_FLAG_AFTER] = {"--after", "Put node A after node B", SORT, PAIRS("A B")},
    [UK_FLAG_EDGES] = {"--edges", "Read PATH as pairs of names, as tsort does, or as a NumPy array of pairs", SORT,
                       SWITCH},
    [UK_FLAG_NODES] = {"--nodes", "With --edges and an array: there are at least N nodes", SORT, VALUE("N")},
    [UK_FLAG_BACKEND] = {"--backend", "Sort on", CHECK | SORT, CHOICE("BACKEND", backends)},
    [UK_FLAG_FINDING] = {"--finding", "Keep what shows finding N of unknot check", EXTRACT, VALUE("N")},
    [UK_FLAG_NODE] = {"--node", "Keep this node", EXTRACT, LIST("NAME")},
    [UK_FLAG_FROM] = {"--from", "Make this value an input", EXTRACT, LIST("VALUE")},
    [UK_FLAG_TO] = {"--to", "Make this value an output", EXTRACT, LIST("VALUE")},
    [UK_FLAG_TYPE] = {"--type", "Give a cut value its type", EXTRACT, PAIRS("VALUE TYPE")},
    [UK_FLAG_NO_WEIGHTS] = {"--no-weights", "Leave out the data of weights, but not their shapes and types",
                            DIFF | EXTRACT, SWITCH},
    [UK_FLAG_ANONYMIZE] = {"--anonymize", "Replace every name, and keep only the structure", EXTRACT, SWITCH},
    [UK_FLAG_CONFIG] = {"--config", "Read the settings from FILE, not from the nearest unknot.json", CHECKING | INFO,
                        VALUE("FILE")},
    [UK_FLAG_NO_CONFIG] = {"--no-config", "Read no settings file", CHECKING | INFO, SWITCH},
    [UK_FLAG_FORMAT] = {"--format", "Report as", ALL, CHOICE("FORMAT", formats)},
    [UK_FLAG_COLOR] = {"--color", "Use colour:", ALL, CHOICE("WHEN", colors)},
    [UK_FLAG_HELP] = {"--help", "Show this help", ALL, SWITCH, .letter = 'h'},
};
