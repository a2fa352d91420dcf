/* What onnx.checker and ONNX Runtime say of shapes, and of a run that fails. */
#include "formats/onnx/messages/messages.h"

const uk_known_message uk_onnx_shape_messages[] = {
    {.id = "onnx-broadcast",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "Attempting to broadcast an axis by a dimension other than 1|cannot broadcast on dim|Incompatible "
                "dimensions|invalid expand shape|should be unidirectional broadcastable to|Invalid bias shape for "
                "broadcast|Can broadcast 0 by 0 or 1",
     .meaning = "Two operands have sizes that are neither equal nor 1. One is often a constant that kept the size of "
                "the example that the exporter traced.",
     .codes = "shape-mismatch fixed-size invalid-constant input-shape",
     .commands = "unknot check model.onnx\nunknot check model.onnx --input NAME '[2,5]'",
     .suspect =
         "Suspect the shapes or values that are fed. Give the shapes with --input, and unknot decides it for those."},
    {.id = "onnx-matmul",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "Incompatible dimensions for matrix multiplication|MatMul dimension mismatch|GEMM: Dimension "
                "mismatch|input does not have rank 2",
     .meaning = "The inner sizes of a matrix product differ. A weight is transposed or from another layer, or the "
                "input has another size than the one that the model was exported with.",
     .codes = "shape-mismatch fixed-size invalid-constant input-shape",
     .commands = "unknot check model.onnx\nunknot check model.onnx --input NAME '[2,5]'",
     .suspect =
         "Suspect the shapes or values that are fed. Give the shapes with --input, and unknot decides it for those."},
    {.id = "onnx-reshape",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "cannot be reshaped to the requested shape|Dimension could not be inferred: incompatible "
                "shapes|Invalid Target shape product of 0|may not have multiple -1 dimensions|At most one dimension "
                "can be -1|Invalid position of 0|Invalid dimension value|The dimension with value zero exceeds",
     .meaning = "A Reshape's target has another number of elements than its input. The exporter has usually built the "
                "traced batch size or length into it.",
     .codes = "shape-mismatch fixed-size invalid-constant input-shape",
     .commands = "unknot check model.onnx\nunknot check model.onnx --input NAME '[2,5]'\nunknot fix model.onnx --guess "
                 "fixed-size -o fixed.onnx",
     .suspect =
         "Suspect the shapes or values that are fed. Give the shapes with --input, and unknot decides it for those."},
    {.id = "onnx-conv",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "Input channels C is not equal to kernel channels|num_dims does not match|is not divisible by group|is "
                "not compatible with W shape|Invalid input shape|filter number not equal to input channel number|Pad "
                "should be smaller than kernel",
     .meaning = "A convolution or a pooling does not fit its input: the channels, the groups or the rank differ, or "
                "the image is smaller than the kernel. Feeding NHWC for NCHW does this. The node that is named may be "
                "a fused one that the file does not have.",
     .codes = "shape-mismatch fixed-size invalid-constant input-shape attribute-value no-kernel",
     .commands = "unknot check model.onnx\nunknot check model.onnx --input NAME '[2,5]'",
     .suspect =
         "Suspect the shapes or values that are fed. Give the shapes with --input, and unknot decides it for those."},
    {.id = "onnx-concat",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "Non concat axis dimensions must match|All inputs to Concat must have same rank|Ranks of input data "
                "are different",
     .meaning = "The inputs of a Concat differ outside its axis. In a U-Net or a detector, the image is often no "
                "multiple of the total stride.",
     .codes = "shape-mismatch fixed-size invalid-constant input-shape",
     .commands = "unknot check model.onnx\nunknot check model.onnx --input NAME '[2,5]'",
     .suspect =
         "Suspect the shapes or values that are fed. Give the shapes with --input, and unknot decides it for those."},
    {.id = "onnx-split",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases =
         "Cannot split using values in|Mismatch between the sum of 'split'|The input is not evenly splittable|Input "
         "cannot be split evenly|Mismatch between number of splits|Sum of split values not equal",
     .meaning = "A Split's sizes do not add up to its input's.",
     .codes = "shape-mismatch fixed-size invalid-constant input-shape",
     .commands = "unknot check model.onnx\nunknot check model.onnx --input NAME '[2,5]'",
     .suspect =
         "Suspect the shapes or values that are fed. Give the shapes with --input, and unknot decides it for those."},
    {.id = "onnx-axis",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "is not in valid range|axis must be in [|Invalid value of attribute|Invalid value for "
                "attribute|Unexpected axis value|Invalid attribute perm|is invalid for a tensor of rank|rank must be "
                "greater than axis|Input axes has|does not align with rank|must be 1 instead of|Pads has incorrect "
                "number of values|Pads tensor size should be equal to twice|has a duplicate axis|should not be greater "
                "than specified axis dim value|Axis has less than the requested k elements",
     .meaning = "An axis, a permutation or another constant does not fit its input's rank or size. The rank usually "
                "changed further up.",
     .codes = "invalid-constant shape-mismatch attribute-value fixed-size",
     .commands = "unknot check model.onnx\nunknot check model.onnx --input NAME '[2,5]'",
     .suspect =
         "Suspect the shapes or values that are fed. Give the shapes with --input, and unknot decides it for those."},
    {.id = "onnx-index",
     .tool = "ONNX Runtime",
     .phrases = "indices element out of data bounds|invalid index found|Out of range value in index tensor|invalid "
                "indice found",
     .meaning = "An index is past the end of what it looks up: a token outside the vocabulary, or a sequence longer "
                "than the table of positions.",
     .codes = "shape-mismatch fixed-size invalid-constant input-shape input-value",
     .commands = "unknot info model.onnx\nunknot check model.onnx --input NAME '[2,5]'",
     .suspect = "Suspect the values that are fed: token ids, token types or positions. 'unknot info' lists the "
                "conditions on the inputs' sizes."},
    {.id = "onnx-rank",
     .tool = "onnx.checker or ONNX Runtime",
     .phrases = "expected to have rank|Input tensor must have|Input tensor must be|Dimension mismatch in "
                "unification|must be same as rank of input|shape input must be 1D tensor|should be scalars|must have "
                "rank >=|Either `sizes` or `scales` must be provided|Only one of scales or sizes must be provided|is "
                "expected to have 3 dimensions|Size of X.shape|A shape tensor must be a vector tensor",
     .meaning = "An input has a rank or a size that the operator does not take.",
     .codes = "shape-mismatch fixed-size invalid-constant input-shape input-count",
     .commands = "unknot check model.onnx\nunknot check model.onnx --input NAME '[2,5]'",
     .suspect =
         "Suspect the shapes or values that are fed. Give the shapes with --input, and unknot decides it for those."},
    {.id = "ort-fed-shape",
     .tool = "ONNX Runtime",
     .phrases = "Got invalid dimensions for|Invalid rank for",
     .meaning = "What was fed has another shape than the model declares. Resize or batch it to fit, or export with "
                "that dimension dynamic.",
     .codes = "input-shape",
     .commands = "unknot info model.onnx\nunknot check model.onnx --input NAME '[2,5]'",
     .suspect = "The fault is in what is fed. 'unknot info' shows the shapes that the model takes."},
    {.id = "ort-fed-type",
     .tool = "ONNX Runtime",
     .phrases = "Unexpected input data type",
     .meaning = "What was fed has another type than the model declares. NumPy makes float64 by default, and on Windows "
                "before NumPy 2, int32: convert with `astype`.",
     .codes = "input-type",
     .commands = "unknot info model.onnx",
     .suspect = "The fault is in what is fed. 'unknot info' shows the types that the model takes.",
     .is_about_feed = true},
    {.id = "ort-fed-name",
     .tool = "ONNX Runtime",
     .phrases = "Invalid Feed Input Name|Invalid input name|Invalid Output Name|are missing from input feed|Missing "
                "Input:|Input Feed contains|is missing in 'feeds'|Missing the following inputs",
     .meaning =
         "The names that were fed or asked for are not the model's. An export has just the inputs that the traced "
         "code used, which may be more or fewer than the calling code expects.",
     .codes = "input-name",
     .commands = "unknot info model.onnx",
     .suspect = "The fault is in the call. 'unknot info' shows the model's inputs and outputs.",
     .is_about_feed = true},
    {.id = "ort-initializer-as-input",
     .tool = "ONNX Runtime",
     .phrases =
         "appears in graph inputs and will not be treated as constant|It is not used by any node and should be removed",
     .meaning = "This is only a warning. An initializer that is also an input cannot be folded, and one that nothing "
                "reads is dropped.",
     .commands = "unknot info model.onnx",
     .suspect = "The model runs as it is."},
    {.id = "ort-allocation",
     .tool = "ONNX Runtime",
     .phrases = "Failed to allocate memory for requested buffer",
     .meaning = "The runtime ran out of memory. A size that is absurdly large points to a shape that was computed "
                "wrongly, as by a broadcast that was not meant.",
     .codes = "shape-mismatch fixed-size invalid-constant input-shape",
     .commands = "unknot info model.onnx --values --input NAME SHAPE",
     .suspect = "Suspect the batch size, or the memory of the device."},
    {.id = "ort-provider",
     .tool = "ONNX Runtime",
     .phrases = "is not in available provider names|Failed to create CUDAExecutionProvider|Failed to load "
                "library|LoadLibrary failed with error",
     .meaning = "An execution provider or one of its libraries is not installed. The model plays no part.",
     .commands = "unknot check --target onnxruntime model.onnx",
     .suspect = "Suspect the installation: the package, and the versions of CUDA and cuDNN that it was built for."},
    {.id = "ort-no-file",
     .tool = "ONNX Runtime",
     .phrases = "failed. File doesn't exist",
     .meaning = "There is no file at that path.",
     .codes = "unreadable",
     .commands = "unknot check model.onnx",
     .suspect = "Suspect the path, and the working directory that it is relative to."},
    {0},
};
