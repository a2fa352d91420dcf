/* The multiply-adds of TensorFlow's operators. */
#include "info/work.h"

#include "formats/tensorflow/tensorflow.h"

static double count_depthwise(const uk_worker *self) {
  uk_type weight = uk_input_type(self, 1);
  return uk_elements_of(uk_output_type(self, 0)) * uk_size_along(weight, 0) * uk_size_along(weight, 1);
}

static const uk_work_row rows[] = {
    {"MatMul _FusedMatMul QuantizedMatMul", uk_count_product, .transposes = "transpose_a"},
    {"BatchMatMul BatchMatMulV2 BatchMatMulV3", uk_count_product, .transposes = "adj_x"},
    {"Conv2D Conv3D _FusedConv2D QuantizedConv2D", uk_count_convolution, .weight = 1, .axis = -1},
    {"DepthwiseConv2dNative DepthwiseConv2d FusedDepthwiseConv2dNative", .count = count_depthwise},
    {"Conv2DBackpropInput Conv3DBackpropInputV2", uk_count_transposed_convolution, .data = 2, .weight = 1, .axis = -1},
    {"Einsum", .count = uk_count_einsum},
    {0},
};

const uk_work_ops uk_tf_work = {rows, .loops = "While StatelessWhile NextIteration",
                                .weights = "Variable VariableV2 VarHandleOp ReadVariableOp"};
