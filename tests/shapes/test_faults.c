/* Shapes and constants that an operator cannot take: each gives one finding, and its sound twin none. */
#include "infer/typed_sketch.h"

typedef struct fault {
  const char *sketch;         /* with one %s, */
  const char *wrong, *sound;  /* for each of these */
  const char *code, *message; /* a warning's code ends in ? */
} fault;

static const char *model_of(const fault *row, const char *part) {
  return uk_format(sketch_arena(), "%s y = Shape z; output y int64[?];", uk_format(sketch_arena(), row->sketch, part));
}

static void expect_faults(const fault *rows, size_t count) {
  for (const fault *row = rows; row < rows + count; row++) {
    assert_holds(sketch_text(model_of(row, row->wrong), ""), row->message);
    assert_string_equal(sketch_codes(model_of(row, row->wrong), ""), row->code);
    assert_string_equal(sketch_codes(model_of(row, row->sound), ""), "");
  }
}

#define SHAPE "shape-mismatch"
#define CONSTANT "invalid-constant"
#define MATRIX "input x float32[2,6]; "
#define IMAGE "input x float32[n,4,8,8]; "

static void operands_must_fit_each_other(void **state) {
  (void)state;
  static const fault rows[] = {
      {MATRIX "init w float32[%s]; z = Add x,w;", "4", "2,1", SHAPE, "cannot broadcast [2,6] with [4]: 6 is not 4"},
      {MATRIX "init w float32[%s]; z = MatMul x,w;", "3,6", "6,3", SHAPE, "probably transposed"},
      {MATRIX "init w float32[%s]; z = Gemm x,w transB=1;", "6,3", "3,6", SHAPE, "[2,6] by [3,6] (after transposing)"},
      {MATRIX "init w float32[6,3]; init b float32[%s]; z = Gemm x,w,b;", "4", "3", SHAPE,
       "a bias that broadcasts to [2,3]"},
      {MATRIX "init w float32[%s]; z = Concat x,w axis=1;", "3,6", "2,9", SHAPE,
       "cannot join [2,6] and [3,6] along axis 1"},
      {MATRIX "init w float32[%s]; z = Concat x,w axis=0;", "6", "1,6", SHAPE, "their ranks differ"},
      {MATRIX "init s float32[%s]; z = LayerNormalization x,s;", "7", "6", SHAPE,
       "needs a scale that broadcasts to [2,6]"},
      {MATRIX "init s float32[%s]; z = QuantizeLinear x,s;", "2", "6", SHAPE,
       "needs a scale of shape [6], and gets [2]"},
      {MATRIX "init s float32[%s]; z = QuantizeLinear x,s;", "1,1", "1", SHAPE, "needs a scale of"},
      {MATRIX "init i int64[3,1]; init u float32[%s]; z = ScatterND x,i,u;", "3", "3,6", SHAPE,
       "needs updates of rank 2"},
      {IMAGE "init s float32[4]; init m float32[%s]; z = BatchNormalization x,s,s,m,s;", "3", "4", SHAPE,
       "a mean of shape [4]"},
      {"input x float32[5,2,3]; init w float32[1,12,%s]; init r float32[1,12,4]; z = GRU x,w,r hidden_size=4;", "2",
       "3", SHAPE, "needs a weight of shape [1,12,3]"},
  };
  expect_faults(rows, UK_COUNT(rows));
}

static void reshapes_must_keep_every_element(void **state) {
  (void)state;
  static const fault rows[] = {
      {MATRIX "init s int64[2] %s; z = Reshape x,s;", "5,2", "4,3", SHAPE,
       "it has 12 elements, and that shape holds 10"},
      {MATRIX "init s int64[2] %s; z = Reshape x,s;", "5,-1", "4,-1", SHAPE, "its 12 elements are not a multiple of 5"},
      {MATRIX "init s int64[2] %s; z = Reshape x,s;", "-1,-1", "0,-1", CONSTANT, "only one size may be -1"},
      {MATRIX "init s int64[3] %s; z = Reshape x,s;", "2,6,0", "2,0,1", CONSTANT, "whose 0 copies axis 2"},
      {IMAGE "init s int64[2] %s; z = Reshape x,s;", "0,255", "0,256", SHAPE, "cannot reshape [n,4,8,8] to [0,255]"},
      {IMAGE "init s int64[2] %s; z = Reshape x,s;", "1,256", "-1,256", "fixed-size?", "runs only when n is 1"},
      {"input x float32[seq,n,32]; n = Shape x start=1 end=2; init heads int64[1] 4; init traced int64[1] %s; init "
       "width "
       "int64[1] 8; rows = Mul n,heads; s = Concat traced,rows,width axis=0; z = Reshape x,s;",
       "7", "-1", "fixed-size?", "runs only when seq is 7"},
      {IMAGE "i = GlobalMaxPool x; init b int64[1] %s; z = Squeeze i,b;", "1", "-1", SHAPE, "cannot remove axis 1"},
      {IMAGE "z = DepthToSpace x blocksize=%s;", "3", "2", SHAPE, "cannot divide 4 channels evenly into 9"},
      {MATRIX "init s int64[2] %s; z = Expand x,s;", "4,6", "1,6", SHAPE, "cannot broadcast [2,6] with [4,6]"},
      {MATRIX "init s int64[2] %s; z,r = Split x,s axis=1;", "3,4", "2,4", SHAPE, "into [3,4], which add up to 7"},
      {MATRIX "z,r,%s = Split x axis=1;", "s,t", "s", SHAPE, "cannot divide 6 elements evenly into 4 outputs"},
  };
  expect_faults(rows, UK_COUNT(rows));
}

static void constants_must_be_in_range(void **state) {
  (void)state;
  static const fault rows[] = {
      {MATRIX "z = Softmax x axis=%s;", "2", "-2", CONSTANT,
       "has axis 2, which is out of range for [2,6]: it must be from -2 to 1"},
      {MATRIX "z = ReduceMean x axes=[0,%s];", "-3", "-1", CONSTANT, "has axis -3"},
      {MATRIX "z = Flatten x axis=%s;", "3", "2", CONSTANT, "has axis 3"},
      {MATRIX "z = Transpose x perm=[%s];", "1,1", "1,0", CONSTANT, "has perm [1,1], which names one axis twice"},
      {MATRIX "z = Transpose x perm=[%s];", "0,2,1", "0,1", CONSTANT, "which is for rank 3, and gets [2,6]"},
      {MATRIX "init a int64[2] %s; z = Unsqueeze x,a;", "3,-1", "3,0", CONSTANT, "names one axis twice"},
      {MATRIX "init i int64[3] 0,%s,1; z = Gather x,i axis=1;", "6", "-6", CONSTANT,
       "has index 6, which is out of range for axis 1"},
      {"input x float32[2,%s]; init i int64[1,1] 5; z = GatherND x,i;", "3", "0", CONSTANT, "has index 5"},
      {MATRIX "init a int64[1] 1; init s int64[1] %s; z = Slice x,a,a,a,s;", "0", "-1", CONSTANT, "no step may be 0"},
      {MATRIX "init k int64[1] %s; z,i = TopK x,k;", "7", "6", SHAPE, "cannot take the top 7 along axis 1"},
      {MATRIX "init p int64[%s]; z = Pad x,p;", "2", "4", CONSTANT, "has 2 values in pads, and needs 4"},
      {MATRIX "init r int64[%s]; z = Tile x,r;", "3", "2", CONSTANT, "has 3 values in repeats, and needs 2"},
      {"input a int64[]; init d int64[] %s; z = Range a,a,d;", "0", "1", CONSTANT, "has delta 0"},
      {MATRIX "s = SequenceConstruct x,x; init p int64[] %s; z = SequenceAt s,p;", "2", "-2", CONSTANT,
       "a sequence of 2 tensors"},
      {MATRIX "init e %s[1]; s = SequenceConstruct e; t = SequenceInsert s,x; z = SequenceLength t;", "int64",
       "float32", "type-mismatch", "cannot put float32 into a sequence of int64"},
  };
  expect_faults(rows, UK_COUNT(rows));
}

static void windows_must_fit_their_image(void **state) {
  (void)state;
  static const fault rows[] = {
      {IMAGE "init w float32[6,%s,3,3]; z = Conv x,w;", "3", "4", SHAPE,
       "gets an input with 4 channels, [n,4,8,8], and its weight [6,3,3,3] takes 3"},
      {"input x float32[n,%s]; init w float32[6,3,1,1]; z = Conv x,w;", "8,8,3", "3,8,8", SHAPE, "channels last"},
      {IMAGE "init w float32[6,2,3,3]; z = Conv x,w group=%s;", "0", "2", CONSTANT,
       "has group 0, which must be at least 1"},
      {IMAGE "init w float32[%s,2,3,3]; z = Conv x,w group=2;", "5", "6", SHAPE,
       "5 output channels evenly into 2 groups"},
      {IMAGE "init w float32[6,4,3,3]; z = Conv x,w kernel_shape=[3,%s];", "5", "3", SHAPE, "has kernel_shape [3,5]"},
      {IMAGE "init w float32[6,4,3,3]; z = Conv x,w dilations=[1,%s];", "4", "3", SHAPE,
       "a window of 9, which is larger than its padded input of 8"},
      {IMAGE "init w float32[%s,6,3,3]; z = ConvTranspose x,w;", "6", "4", SHAPE, "takes 6"},
      {IMAGE "z = MaxPool x kernel_shape=[2,2] strides=[%s];", "2", "2,2", CONSTANT,
       "has 1 value in strides, and needs 2"},
  };
  expect_faults(rows, UK_COUNT(rows));
}

static void what_the_runtime_tolerates_is_a_warning(void **state) {
  (void)state;
  static const fault rows[] = {
      {IMAGE "init w float32[6,4,3,3]; init b float32[%s]; z = Conv x,w,b;", "5", "6", SHAPE "?",
       "reads past the end of the bias"},
      {"input x float32[5,2,3]; init w float32[1,16,%s]; init r float32[1,16,4]; z = LSTM x,w,r hidden_size=4;", "4",
       "3", SHAPE "?", "needs a weight of shape [1,16,3]"},
      {IMAGE "z = MaxPool x kernel_shape=[2,2] pads=[%s,0,0,0];", "-1", "1", SHAPE "?",
       "takes a negative one for a cut"},
      {MATRIX "init s int64[%s] 2,6; z = Expand x,s;", "2,1", "2", SHAPE "?", "takes all its elements"},
      {MATRIX "init k int64[] %s; r = Cast k to=1; z = Dropout x,r;", "1", "0", CONSTANT "?", "has the ratio 1"},
      {MATRIX "n = Size x; init at %s; s = Unsqueeze n,at; z = ConstantOfShape s;", "int64[2] 0,1", "int64[1] 0",
       SHAPE "?", "takes all its elements"},
      {MATRIX "init w float32[12,3]; n = Size x; init k %s; s = Min n,k; v = Reshape x,s; z = Gemm v,w;", "int64[1] 12",
       "int64[2] 1,12", SHAPE "?", "takes it for one row"},
  };
  expect_faults(rows, UK_COUNT(rows));
  assert_string_equal(sketch_codes(model_of(&rows[0], rows[0].wrong), "target=onnxruntime"), SHAPE "?");
}

static void a_sequence_longer_than_the_position_table_is_found(void **state) {
  (void)state;
  const char *sketch =
      "input ids int64[batch,seq]; init zero int64[] 0; init one int64[] 1; init table float32[512,4];"
      "s = Shape ids; n = Gather s,one; p = Range zero,n,one; y = Gather table,p; output y float32[?,4];";
  assert_string_equal(sketch_codes(sketch, "ids=1x512"), "");
  assert_holds(sketch_text(sketch, "ids=1x600"), "has index 599, which is out of range for axis 0 of [512,4]");
}

static void a_reshape_shows_the_constant_inside_its_target(void **state) {
  (void)state;
  const char *sketch = "input x float32[seq,10]; init traced int64[1] 480; init rest int64[2] 2,5;"
                       "target = Concat traced,rest axis=0; y = Reshape x,target; output y float32[?,2,5];";
  assert_holds(sketch_text(sketch, "x=144x10"), "int64[1] = [480]");
}

int main(void) {
  const struct CMUnitTest tests[] = {SKETCH_TEST(operands_must_fit_each_other),
                                     SKETCH_TEST(reshapes_must_keep_every_element),
                                     SKETCH_TEST(a_reshape_shows_the_constant_inside_its_target),
                                     SKETCH_TEST(constants_must_be_in_range),
                                     SKETCH_TEST(windows_must_fit_their_image),
                                     SKETCH_TEST(what_the_runtime_tolerates_is_a_warning),
                                     SKETCH_TEST(a_sequence_longer_than_the_position_table_is_found)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
