/* The multiply-adds of ONNX's and ONNX Runtime's operators. */
#include "info/work.h"

#include "formats/onnx/onnx.h"

/* Each step of each sequence meets all of W and of R, for every direction. */
static double count_recurrence(const uk_worker *self) {
  uk_type data = uk_input_type(self, 0);
  return uk_size_along(data, 0) * uk_size_along(data, 1) *
         (uk_elements_of(uk_input_type(self, 1)) + uk_elements_of(uk_input_type(self, 2)));
}

/* How many keys a query meets: those of the cache that the node gives out, or else those that it takes. */
static double count_keys(const uk_worker *self, uk_type keys) {
  uk_type cache = uk_output_type(self, 1);
  return cache.kind ? uk_size_along(cache, -2) : uk_size_along(keys, keys.rank == 4 ? 2 : 1);
}

/* Queries times keys, and scores times values. No credit is given for a causal mask. */
static double count_attention(const uk_worker *self) {
  uk_type queries = uk_input_type(self, 0), keys = uk_input_type(self, 1);
  double result = uk_elements_of(uk_output_type(self, 0));
  if (!keys.kind) return 2 * result * count_keys(self, queries); /* all three are packed in one input */
  return (uk_elements_of(queries) + result) * count_keys(self, keys);
}

/* ONNX Runtime's operator of that name projects its input first. */
static double count_any_attention(const uk_worker *self) {
  if (!self->model->nodes.at[self->node].domain) return count_attention(self);
  uk_type data = uk_input_type(self, 0);
  return uk_size_along(data, 0) * uk_size_along(data, 1) * uk_elements_of(uk_input_type(self, 1)) +
         2 * uk_elements_of(uk_output_type(self, 0)) * count_keys(self, data);
}

static const uk_work_row rows[] = {
    {"MatMul MatMulInteger QLinearMatMul MatMulNBits MatMulBnb4 DynamicQuantizeMatMul MatMulIntegerToFloat",
     .count = uk_count_product},
    {"Gemm FusedGemm QGemm FusedMatMul", uk_count_product, .transposes = "transA"},
    {"Conv FusedConv NhwcConv ConvInteger DeformConv", uk_count_convolution, .weight = 1},
    {"QLinearConv", uk_count_convolution, .weight = 3},
    {"ConvTranspose", uk_count_transposed_convolution, .weight = 1},
    {"Einsum", .count = uk_count_einsum},
    {"RNN GRU LSTM DynamicQuantizeLSTM", .count = count_recurrence},
    {"MultiHeadAttention GroupQueryAttention", .count = count_attention},
    {"Attention QAttention", .count = count_any_attention},
    {0},
};

const uk_work_ops uk_onnx_work = {rows, .loops = "Loop Scan SequenceMap", .weights = ""};
