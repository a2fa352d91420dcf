/* What each code means, with an example and the cure. */
#include "explain/explain.h"

static const uk_code_entry entries[UK_CODE_COUNT] = {
    [UK_CODE_UNREADABLE] =
        {.meaning =
             "The finding says what the file is instead. It is usually a Git LFS pointer, a web page, a download that "
             "was cut off, or a file that lies beside a model, such as `fingerprint.pb`.",
         .example = "version https://git-lfs.github.com/spec/v1    # all that the file holds\n"
                    "oid sha256:4d7a21...\n"
                    "size 102442450",
         .cure = "Follow the finding's help: run `git lfs pull`, fetch the file again, or name the model itself."},
    [UK_CODE_CYCLE] =
        {.meaning =
             "One finding stands for one group of nodes that all depend on each other, and draws a closed path through "
             "it. Control inputs count as edges, and so does a subgraph's read of an outer value. The way back of a "
             "TensorFlow v1 while loop, from NextIteration to Merge, is legal.",
         .example = "a = Add(x, b)    # needs b\n"
                    "b = Relu(a)      # needs a",
         .cure =
             "No order cures a cycle, and unknot never cuts one. Correct the edge that the finding names as the likely "
             "fault. If a tool made the file, `unknot blame` on its input and output shows the edge that it added."},
    [UK_CODE_UNDEFINED_INPUT] =
        {.meaning =
             "No node, input or initializer of the node's graph, or of a graph around it, has that name. A rewrite has "
             "usually removed or renamed the producer and missed a reader. onnx.checker reports this as \"must be "
             "topologically sorted\", but sorting does not help.",
         .example = "h = Relu(x)\n"
                    "y = Add(h_old, bias)    # nothing makes h_old",
         .cure = "Point the input at the right value, or restore its producer. The finding suggests similar names."},
    [UK_CODE_UNDEFINED_OUTPUT] =
        {.meaning =
             "An ONNX graph must define each of its outputs itself: a value of an enclosing graph will not do, and a "
             "function's output must come from one of its nodes. In TensorFlow, each entry of a function's `ret` and "
             "`control_ret`, and of a signature, must name something that exists.",
         .example = "logits = MatMul(x, w)\n"
                    "output scores    # nothing makes scores",
         .cure =
             "Correct the name, or restore its producer. Where a subgraph returns an outer value, `unknot fix` adds an "
             "Identity node."},
    [UK_CODE_DUPLICATE_DEFINITION] =
        {.meaning =
             "A reader cannot tell which one is meant. In ONNX the name is a value's, and the twin may be an input or "
             "an "
             "initializer; an input with an initializer as its default value is legal. In TensorFlow it is a node's, "
             "an argument's or a function's.",
         .example = "h = Relu(x)\n"
                    "h = Tanh(x)    # h again\n"
                    "y = Neg(h)",
         .cure = "`unknot fix` drops a copy where the two are sure to be the same. Otherwise rename one, with the "
                 "readers that "
                 "mean it."},
    [UK_CODE_OUT_OF_ORDER] =
        {.meaning =
             "The graph has no cycle, so a valid order exists. ONNX requires one, and float16 and quantization tools "
             "often break it by appending nodes. TensorFlow takes nodes in any order, so there this is only a note.",
         .example = "y = Relu(h)    # h comes later\n"
                    "h = MatMul(x, w)",
         .cure = "`unknot fix` or `unknot sort -o` moves each late producer up to its first reader, and changes "
                 "nothing else."},
    [UK_CODE_SHADOWED_NAME] =
        {.meaning =
             "It is an error if the outer value exists by the time the subgraph runs. It is a warning if that depends "
             "on the order that a runtime picks, or if the inner name is an input or an initializer, which "
             "onnx.checker "
             "and ONNX Runtime let pass.",
         .example = "h = Relu(x)\n"
                    "y = If(flag) then { h = Tanh(x) }    # h again",
         .cure = "`unknot fix` renames the inner value. It leaves alone an initializer, a Constant inside a function, "
                 "and a name that the subgraph reads "
                 "before defining it, because a new name could change the result."},
    [UK_CODE_DUPLICATE_NODE_NAME] = {.meaning = "A node's name is only a label, and onnx.checker accepts a repeated "
                                                "one. ONNX Runtime refuses it unless the "
                                                "nodes are Constants, for which this is a warning.",
                                     .example = "act: h = Relu(x)\n"
                                                "act: y = Relu(h)    # act again",
                                     .cure = "`unknot fix` gives the later nodes new names."},
    [UK_CODE_DUPLICATE_FUNCTION] =
        {.meaning = "Tools disagree on which one a call means: ONNX Runtime takes the last, and TensorRT the first.",
         .example = "function local.Gelu(x) { ... }\n"
                    "function local.Gelu(x) { ... }    # again",
         .cure =
             "`unknot fix` drops an identical copy. If they differ, rename one or give it an overload, and update its "
             "callers."},
    [UK_CODE_RECURSIVE_FUNCTION] =
        {.meaning = "ONNX forbids recursion, and ONNX Runtime crashes on it. TensorFlow can run recursion that is "
                    "behind an If, "
                    "a Case or a While, so that is a warning, except in a TF2 SavedModel, whose loader refuses it.",
         .example = "function F(x) { y = G(x) }\n"
                    "function G(x) { y = F(x) }    # back to F",
         .cure = "Write the recursion as a loop, or correct the call that names the wrong function."},
    [UK_CODE_UNDEFINED_FUNCTION] =
        {.meaning =
             "Nodes were usually copied into a TensorFlow graph without their functions. `tf.saved_model.load` reports "
             "this as a \"cyclic dependency\".",
         .example = "node { op: \"PartitionedCall\" attr { key: \"f\" value { func { name: \"block\" } } } }\n"
                    "library { }    # no block",
         .cure = "Copy the function library along with the nodes, or export the model again."},
    [UK_CODE_MISSING_OPSET] =
        {.meaning =
             "An ONNX model, and each of its functions, must list every domain that its nodes use in `opset_import`.",
         .example = "opset_import: [\"\" 17]\n"
                    "y = com.microsoft.Gelu(x)    # com.microsoft is not imported",
         .cure = "Add the domain to `opset_import`. unknot cannot know the version, so it does not."},
    [UK_CODE_MALFORMED] =
        {.meaning =
             "An ONNX model needs an `ir_version`, and a name for each graph, graph input and initializer. Up to IR "
             "version 3, each initializer must be an input too. Protobuf parses no file of 2 GiB or more, and no more "
             "than 32 levels of subgraphs.",
         .example = "graph { name: \"\" ... }    # a graph needs a name",
         .cure = "Set the field that the finding names. Save a large model with its weights as external data."},
    [UK_CODE_MALFORMED_INPUT] =
        {.meaning =
             "In a graph, an input is `name`, `name:1` or `^name`. In a function it is `argument`, `node:output:1` or "
             "`^node`. A Const or a Placeholder takes no data input, and a loop's Merge has just one entry.",
         .example = "node { name: \"relu\" input: \"^x:0\" }    # a control input has no port",
         .cure = "Correct the input. A data input on a Const has usually lost its `^`."},
    [UK_CODE_INVALID_NAME] =
        {.meaning =
             "A name starts with a letter, a digit or a dot, and goes on with those, `_`, `/` and `-`. Several such "
             "names may be joined by `>`.",
         .example = "node { name: \"final output\" }    # a space",
         .cure = "Rename the node, and every input that reads it."},
    [UK_CODE_CONTROL_BEFORE_DATA] =
        {.meaning = "TensorFlow's importer wants control inputs last. A rewrite has usually appended a data input.",
         .example = "node { name: \"add\" input: \"^init\" input: \"a\" input: \"b\" }",
         .cure = "`unknot fix` moves the control inputs to the end, and keeps the order of the others."},
    [UK_CODE_FRAME_MISMATCH] =
        {.meaning =
             "A TensorFlow v1 while loop runs in a frame of its own, and all inputs of a node, control inputs too, "
             "must "
             "be in one frame. Importing does not check this. Running fails with \"inputs from different frames\".",
         .example = "limit = Const()\n"
                    "loop/Less = Less(loop/Merge, limit)    # limit has no Enter",
         .cure = "Bring the value into the loop through an Enter, or out of it through an Exit."},
    [UK_CODE_DANGLING_COLOCATION] =
        {.meaning =
             "Each `loc:@name` in a node's `_class` attribute must name a node. Freezing or pruning a graph can remove "
             "that node. In a function's body this is a warning.",
         .example = "attr { key: \"_class\" value { list { s: \"loc:@weights/Adam\" } } }    # pruned",
         .cure = "`unknot fix` drops the entry. It only ever guided the choice of a device."},
    [UK_CODE_EXTERNAL_DATA] =
        {.meaning =
             "An ONNX tensor with external data needs a `location` inside the model's folder, which names a regular "
             "file "
             "long enough for the tensor's offset and size. unknot asks for the file's size and reads none of it. A "
             "symbolic link is a warning: ONNX Runtime follows it, and onnx.checker refuses it.",
         .example = "initializer w: location \"model.onnx.data\"    # not beside model.onnx",
         .cure = "Copy the side file next to the model, under the name that the model gives it, or export the model "
                 "again."},
    [UK_CODE_BYTE_ORDER_MARK] =
        {.meaning =
             "Some editors on Windows add one. unknot reads past it, but TensorFlow's text parser refuses the file.",
         .example = "EF BB BF 6E 6F 64 65    # the mark, then \"node\"",
         .cure = "`unknot fix` drops the mark. Save the file as UTF-8 without one."},
    [UK_CODE_GRAPPLER_SPLIT_HOIST] =
        {.meaning =
             "Every output of a Split or SplitV goes only to the same unary op, each of those has one consumer, and "
             "they "
             "have a control input that waits on the split. Training a concat of more than 16 activations builds this. "
             "In TensorFlow 1.11 to 1.14 and 2.0, the arithmetic optimizer moves the op ahead of the split with its "
             "control input. TensorFlow logs \"The graph couldn't be sorted in topological order\", and falls back "
             "to the unoptimized graph.",
         .example = "split = SplitV(gradient, sizes, axis)\n"
                    "gate = NoOp(^split)\n"
                    "a = Identity(split:0, ^gate)\n"
                    "b = Identity(split:1, ^gate)",
         .cure = "Upgrade to 1.15, or to 2.1 or later. Or apply the activation after the concat, pass "
                 "`gate_gradients=GATE_NONE` to `minimize()`, or turn arithmetic optimization off."},
    [UK_CODE_GRAPPLER_CONCAT_HOIST] =
        {.meaning =
             "All inputs of a concat come from one kind of unary op that nothing else reads, and the first is read "
             "again. "
             "In TensorFlow 1.11 to 2.1, the arithmetic optimizer moves the op behind the concat, which ends up as its "
             "own input. TensorFlow logs \"The graph couldn't be sorted in topological order\", and falls back to the "
             "unoptimized graph.",
         .example = "e = Exp(a)\n"
                    "c = ConcatV2(e, e, axis)",
         .cure = "Upgrade to 2.2 or later, repeat the value with `tf.tile`, or turn arithmetic optimization off."},
    [UK_CODE_TENSORRT_LOOP_GROWING_VALUE] =
        {.meaning = "The value comes back through a Concat with itself, or the Loop's body declares different static "
                    "shapes for "
                    "it going in and coming out. TensorRT 10.1 documents this as unsupported. Users report \"inputs to "
                    "IRecurrenceLayer have different dimensions\".",
         .example = "Loop body(i, go, kept) {\n"
                    "  next_kept = Concat(kept, boxes)    # longer on each round\n"
                    "}",
         .cure = "Carry a buffer of the full size and write into it, unroll the loop, or run it outside TensorRT."},
    [UK_CODE_TENSORRT_LOOP_DYNAMIC_SHAPE] =
        {.meaning =
             "A NonZero or a NonMaxSuppression stands inside a Loop or a Scan, at any depth. Users report failed "
             "builds "
             "with this pattern (NVIDIA/TensorRT#3372 and #4579). No version documents a ban, so the model may build.",
         .example = "Loop body(i, go) {\n"
                    "  hits = NonZero(mask)    # as from scores[scores > 0.25]\n"
                    "}",
         .cure = "If the build fails, move the operator out of the loop, use a mask or a TopK of fixed size instead, "
                 "or run "
                 "that part outside TensorRT."},
    [UK_CODE_TENSORRT_LOOP_SCAN_LENGTH] =
        {.meaning = "A scan output stacks one value from each round. TensorRT 10.1 documents that its length cannot be "
                    "dynamic, "
                    "and its parser assumes 1,024 when it has no usable count.",
         .example = "last, all = Loop(n, \"\", x)    # n is an input; all is a scan output",
         .cure = "Give the loop a constant trip count: export with fixed shapes, and fold constants."},
    [UK_CODE_TENSORRT_SEQUENCE_OP] = {.meaning = "TensorRT 10.1 lists them as unsupported. They usually come from a "
                                                 "Python list of tensors in scripted code.",
                                      .example = "s = SequenceConstruct(a, b)\n"
                                                 "y = ConcatFromSequence(s)",
                                      .cure = "Keep the values in one tensor instead of a list, or unroll the loop "
                                              "that builds the list, and export again."},
    [UK_CODE_TENSORRT_BRANCH_SHAPES] =
        {.meaning =
             "TensorRT required equal shapes until 10.11, and has required equal ranks since. unknot compares only the "
             "static shapes that the branches declare.",
         .example = "y = If(flag) then { a: float[4] } else { b: float[8] }",
         .cure = "Pad or reshape both results to one shape, or fold the If away if its condition is constant. Where "
                 "only the "
                 "sizes differ, upgrading helps too."},
    [UK_CODE_TENSORRT_EMPTY_OUTPUTS] =
        {.meaning =
             "ONNX lets a node omit an optional output by giving it an empty name. The parser of TensorRT 8.6 to 10.1 "
             "reports \"Output name is not unique:\", then \"Failed to sort the model topologically\".",
         .example = "h, \"\", s1 = LayerNormalization(x, gain)\n"
                    "y, \"\", s2 = LayerNormalization(h, gain)    # \"\" again",
         .cure =
             "`unknot fix --target tensorrt` names the omitted outputs of Dropout, GRU, If, LSTM, LayerNormalization, "
             "Loop, "
             "MaxPool, RNN, Scan, SoftmaxCrossEntropyLoss, Split and Unique. It leaves other operators alone, because "
             "asking for an output can change what they compute."},
};

const uk_code_entry *uk_code_entry_of(uk_code code) { return &entries[code]; }
