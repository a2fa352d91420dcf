#include "support.h"

#define IF(body) " = If(x) then_branch{" body "};"

static void assert_repair(const unknot_source *broken, const unknot_source *expected) {
  assert_same_bytes(written(broken, fix(broken)), bytes_of(expected));
  assert_false(uk_json_bool(sketch_json(fix(expected)), "changed"));
}
#define assert_onnx(broken, expected) assert_repair(sketch_onnx("input x;" broken), sketch_onnx("input x;" expected))
#define assert_text(broken, expected) assert_repair(sketch_bytes(broken), sketch_bytes(expected))

static void assert_sorted_copy(const unknot_source *sound, uk_bytes result) {
  assert_codes(source_of(result), "");
  assert_int_equal(result.length, sound->length);
  unknot_report *difference = NULL;
  assert_int_equal(unknot_diff(sketch_read(sound), sketch_read(source_of(result)), &difference, NULL), UNKNOT_OK);
  assert_int_equal(unknot_report_exit_status(kept(difference)), 0);
}

TEST(a_late_producer_moves_up_and_nothing_else_moves) {
  assert_onnx("a = Neg(x); b = Add(a, c); d = Neg(x); c = Neg(x)", "a = Neg(x); c = Neg(x); b = Add(a, c); d = Neg(x)");
  assert_onnx("y" IF("u = Neg(t); t = Neg(h); output u") "h = Neg(x)",
              "h = Neg(x); y" IF("t = Neg(h); u = Neg(t); output u"));
}

TEST(a_rename_takes_its_readers_and_no_others) {
  assert_onnx("h = Neg(x); init h_1; y" IF("h = Abs(x); z" IF("t = Neg(h); output t") "output h") "k = Neg(h)",
              "h = Neg(x); init h_1; y" IF("h_2 = Abs(x); z" IF("t = Neg(h_2); output t") "output h_2") "k = Neg(h)");
  assert_onnx("y = Loop(x) body{ input x; t = Neg(x); output t }",
              "y = Loop(x) body{ input x_1; t = Neg(x_1); output t }");
  assert_onnx("n: a = Neg(x); n: b = Neg(a); n: c = Neg(b)", "n: a = Neg(x); n_1: b = Neg(a); n_2: c = Neg(b)");
}

TEST(repairs_that_others_uncover_are_made_too) {
  assert_onnx("b = Neg(c); n: c = Constant(); n: c = Constant()", "n: c = Constant(); b = Neg(c)");
  assert_onnx("h = Neg(x); y" IF("h" IF("h = Abs(x); output h") "output h"),
              "h = Neg(x); y" IF("h_1" IF("h_2 = Abs(x); output h_2") "output h_1"));
  const unknot_source *outer = sketch_onnx("input x; y" IF("output h; output h") "h = Neg(x)");
  assert_sorted_copy(
      sketch_onnx("input x; h = Neg(x); y" IF("h_1 = Identity(h); h_2 = Identity(h); output h_1; output h_2")),
      written(outer, fix(outer)));
}

TEST(what_cannot_be_repaired_is_left_beside_what_can) {
  assert_onnx("a = Neg(b); b = Neg(a); y" IF("u = Neg(t); t = Neg(x); output u"),
              "a = Neg(b); b = Neg(a); y" IF("t = Neg(x); u = Neg(t); output u"));
  assert_onnx("y" IF("init x; output x"), "y" IF("init x; output x"));
  assert_onnx("y" IF("t = Neg(x); x = Constant(); output t"), "y" IF("t = Neg(x); x = Constant(); output t"));
  assert_int_equal(unknot_report_exit_status(fix(sketch_onnx("a = Neg(a)"))), 1);
  assert_null(unknot_report_pieces(fix(sketch_bytes("no model")), NULL));
}

TEST(different_constants_keep_their_order) {
  uk_bytes other = JOIN(string(ONNX_NODE_OUTPUT, "c"), string(ONNX_NODE_OP, "Constant"),
                        field(ONNX_NODE_ATTRIBUTE, string(ONNX_ATTRIBUTE_NAME, "value_int")));
  assert_codes(onnx_with("a = Neg(c); c = Constant()", field(ONNX_MODEL_GRAPH, field(ONNX_GRAPH_NODE, other))),
               "duplicate-definition out-of-order");
}

TEST(lengths_grow_and_shrink_at_every_level) {
  for (int length = 1; length < 140; length++) {
    const char *form = "input x; %0*d = Neg(x); y" IF("z" IF("%0*d%s = Neg(x); init w; %s output w") "output z");
    assert_repair(sketch_onnx(uk_format(sketch_arena(), form, length, 0, length, 0, "", "init w;")),
                  sketch_onnx(uk_format(sketch_arena(), form, length, 0, length, 0, "_1", "")));
  }
}

TEST(text_keeps_its_comments_and_valid_commas) {
#define CONST "node { name: 'c' op: 'Const' }"
#define PLACED(attr) CONST "node { name: 'a' op: 'NoOp' " attr "}"
#define CLASS(strings) "attr { key: '_class' value { list { s: [" strings "] } } }"
  assert_text(CONST "\r\n# why\r\n" CONST "  # again\r\n", CONST "\r\n# why\r\n# again\r\n");
  assert_text("node: [{ name: 'c' op: 'Const' }, <op: \"Const\", name: 'c'>]", "node: [{ name: 'c' op: 'Const' } ]");
  assert_text(CONST "node { name: 'a' op: 'Neg' input: ['^c', 'c:1', \"c\"] }",
              CONST "node { name: 'a' op: 'Neg' input: ['c:1', \"c\", '^c'] }");
  assert_text(PLACED(CLASS("'loc:@p','loc:@c','loc:@q','loc:@r'")), PLACED(CLASS("'loc:@c'")));
  assert_text(PLACED(CLASS("'loc:@c'") CLASS("'loc:@p'")), PLACED(""));
  assert_text("\xef\xbb\xbf" CONST "\n" CONST "\n", CONST "\n");
  assert_text("node { name: 'a' op: 'Neg' input: 'c' }" CONST, "node { name: 'a' op: 'Neg' input: 'c' }" CONST);
}

static uint32_t random_below(uint64_t *state, uint32_t bound) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(*state >> 33) % bound;
}

/* A sound graph whose values are v0 up to v(*count - 1), with those in `visible` in reach. Shuffled by `disorder`. */
static const char *random_graph(uint64_t *shape, uint64_t *disorder, uint32_t *count, uk_ids visible, int depth) {
  uk_arena *arena = sketch_arena();
  const char *nodes[12];
  uint32_t size = 1 + random_below(shape, UK_COUNT(nodes));
  visible.capacity = visible.count; /* so that a push copies it */
  for (uint32_t i = 0; i < size; i++) {
    uint32_t a = visible.at[random_below(shape, visible.count)], b = visible.at[random_below(shape, visible.count)];
    bool nests = depth < 3 && random_below(shape, 5) == 0;
    const char *body =
        nests ? uk_format(arena, " body{%s}", random_graph(shape, disorder, count, visible, depth + 1)) : "";
    nodes[i] = uk_format(arena, "v%u = Op(v%u, v%u)%s;", *count, a, b, body);
    UK_PUSH(arena, visible, (*count)++);
  }
  uk_text text = {.arena = arena};
  for (uint32_t i = 0; i < size; i++) {
    uint32_t pick = disorder ? i + random_below(disorder, size - i) : i;
    uk_put(&text, nodes[pick]);
    nodes[pick] = nodes[i];
  }
  uk_print(&text, "output v%u", *count - 1);
  return uk_text_string(&text);
}

static const unknot_source *random_model(uint64_t seed, uint64_t *disorder) {
  uint32_t count = 1, input = 0;
  return sketch_onnx(
      uk_format(sketch_arena(), "input v0; %s", random_graph(&seed, disorder, &count, (uk_ids){&input, 1, 1}, 0)));
}

TEST(any_shuffle_of_every_scope_is_cured) {
  uint32_t unsorted = 0;
  for (uint64_t seed = 1; seed <= 200; seed++) {
    uint64_t disorder = ~seed;
    const unknot_source *sound = random_model(seed, NULL), *shuffled = random_model(seed, &disorder);
    unsorted += unknot_report_verdict(check(shuffled)) == UNKNOT_VERDICT_UNSORTED;
    assert_repair(sound, sound);
    uk_bytes fixed = written(shuffled, fix(shuffled));
    assert_sorted_copy(sound, fixed);
    for (unknot_order order = UNKNOT_ORDER_STABLE; order <= UNKNOT_ORDER_KAHN; order++) {
      unknot_report *report = NULL;
      unknot_sort_options options = {.struct_size = sizeof options, .order = order, .rewrite = true};
      assert_int_equal(unknot_sort(sketch_read(shuffled), &options, &report, NULL), UNKNOT_OK);
      assert_sorted_copy(sound, written(shuffled, kept(report)));
      if (order == UNKNOT_ORDER_STABLE) assert_true(uk_bytes_equal(written(shuffled, report), fixed));
    }
  }
  assert_true(unsorted > 100);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SKETCH_TEST(a_late_producer_moves_up_and_nothing_else_moves),
      SKETCH_TEST(a_rename_takes_its_readers_and_no_others),
      SKETCH_TEST(repairs_that_others_uncover_are_made_too),
      SKETCH_TEST(what_cannot_be_repaired_is_left_beside_what_can),
      SKETCH_TEST(different_constants_keep_their_order),
      SKETCH_TEST(lengths_grow_and_shrink_at_every_level),
      SKETCH_TEST(text_keeps_its_comments_and_valid_commas),
      SKETCH_TEST(any_shuffle_of_every_scope_is_cured),

  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
