"""If, Loop, Scan, sequences and functions."""

import unittest

from support import ModelTest, function, parse

LOOP = "tosa.while_loop"


def loop(body, results="float[2] v2", trips="n", condition="yes", outputs="y", inputs=""):
    """A Loop that carries v, from x[0], to v2. Its body gives the condition c2."""
    declared = ", ".join(f"float[] {name}" for name in outputs.split(", "))
    return f"""g (float[10, 2] x{inputs}) => ({declared})
      <int64 n = {{3}}, int64 huge = {{9223372036854775807}}, bool yes = {{1}}, int64 zero = {{0}},
       int64[1] axis = {{0}}, int64 one = {{1}}, int64 three = {{3}}, int64 four = {{4}},
       float top = {{50}}, float two = {{2}}> {{
      first = Gather(x, zero)
      {outputs} = Loop({trips}, {condition}, first)
          <body = b (int64 i, bool c, float[] v) => (bool c2, {results}) {{ {body} }}> }}"""


def window(size):
    return f"""c2 = Identity(c)
      start = Mul(i, {size})
      next = Add(i, one)
      end = Mul({size}, next)
      starts = Unsqueeze(start, axis)
      ends = Unsqueeze(end, axis)
      rows = Slice(x, starts, ends, axis)
      sum = ReduceSum <keepdims = 0> (rows, axis)
      v2 = Add(v, sum)"""


ADD_ROW = "c2 = Identity(c) row = Gather(x, i) v2 = Add(v, row)"
DOUBLE = """a = Abs(v) v2 = Mul(a, two) m = ReduceMax <keepdims = 0> (v2) c2 = Less(m, top)"""
GROW = "c2 = Identity(c) v2 = Concat <axis = 0> (v, first)"
WITH_STEPS = {"results": "float[] v2, float[] s", "outputs": "y, steps"}


class If(ModelTest):
    def test_nested_and_with_outer_values(self):
        model = """g (float[2] x, bool a, bool b) => (float[2] y, float[2] z) {
          e = Exp(x)
          y, z = If(a) <
            then_branch = t () => (float[2] p, float[2] q) {
              q = Neg(e)
              p = If(b) <then_branch = u () => (float[2] r) { r = Add(q, x) },
                         else_branch = v () => (float[2] r) <float[2] r = {1, 2}> {}> },
            else_branch = f () => (float[2] p, float[2] q) { p = Identity(x) q = Abs(x) }> }"""
        self.agrees(model, *({"a": a, "b": b} for a in (0, 1) for b in (0, 1)))

    def test_only_the_taken_side_of_a_constant_condition_is_read(self):
        model = """g (float[2] x) => (float[] y) <int64 two = {2}> {
          n = Size(x)
          c = Equal(n, two)
          y = If(c) <then_branch = t () => (float[2] p) { p = Neg(x) },
                     else_branch = f () => (float[] p) { p = Unique(x) }> }"""
        self.agrees(model)
        self.assertNotIn("cond_if", self.tosa())

    def test_sides_of_different_shapes_need_a_pinned_condition(self):
        model = """g (float[2] x, bool c) => (float[] y) {
          y = If(c) <then_branch = t () => (float[2] p) { p = Neg(x) },
                     else_branch = f () => (float[4] p) { p = Concat <axis = 0> (x, x) }> }"""
        self.refuses(model, "If 'y': .*--input-value")
        self.agrees(model, {"c": 0}, options=["--input-value", "c=0"])

    def test_a_sequence_is_not_chosen_at_run_time(self):
        model = """g (float[2] x, bool c) => (float[] y) {
          s = If(c) <then_branch = t () => (seq(float[2]) p) { p = SequenceConstruct(x) },
                     else_branch = f () => (seq(float[2]) p) { p = SequenceConstruct(x, x) }>
          y = ConcatFromSequence <axis = 0> (s) }"""
        self.refuses(model, "If 's': it passes on a sequence")


class Loop(ModelTest):
    def test_a_counted_loop_stays_a_loop(self):
        self.agrees(loop(f"{ADD_ROW} s = Neg(v2)", **WITH_STEPS))
        self.assertIn(LOOP, self.tosa())

    def test_trip_count_from_an_input(self):
        model = loop(ADD_ROW, trips="k", condition='""', inputs=", int64 k")
        self.agrees(model, *({"k": k} for k in (4, 0, -1, 10)))

    def test_until_a_condition(self):
        for trips in ('""', "huge", "n"):
            self.agrees(loop(DOUBLE, trips=trips))
        self.agrees(loop(DOUBLE, condition="go", inputs=", bool go"), {"go": 0}, {"go": 1})

    def test_windows_that_fit_stay_a_loop(self):
        self.agrees(loop(window("three")))
        self.assertIn(LOOP, self.tosa())

    def test_a_last_window_that_is_cut_short(self):
        self.agrees(loop(window("four")))

    def test_a_growing_value_is_unrolled(self):
        self.agrees(loop(GROW, results="float[] v2"))
        self.refuses(loop(GROW, results="float[] v2", trips="huge"), "limit of 2048 steps")

    def test_a_condition_on_the_step_settles_the_length(self):
        body = "c2 = Less(i, four) v2 = Mul(v, two) s = Neg(v)"
        self.agrees(loop(body, trips="huge", **WITH_STEPS))

    def test_steps_of_unknown_number(self):
        model = loop(f"{DOUBLE} s = Neg(v)", **WITH_STEPS)
        self.refuses(model, "Loop 'y': the length of its scan outputs depends on the data")
        self.assertIn(LOOP, self.tosa(loop(f"{DOUBLE} s = Neg(v)", "float[] v2, float[] s")))

    def test_a_fault_in_the_body_is_named(self):
        self.refuses(loop("c2 = Identity(c) v2 = Bernoulli(v)"), "Bernoulli 'v2'")

    def test_working_out_a_shape(self):
        self.agrees("""g (float[1] x) => (float[] y) <int64 n = {3}, int64[1] one = {1}> {
          size = Loop(n, "", one) <body = b (int64 i, bool c, int64[1] v) => (bool c2, int64[1] w) {
            c2 = Identity(c)
            w = Add(v, v) }>
          y = Expand(x, size) }""")

    def test_building_a_sequence(self):
        self.agrees("""g (float[3, 2] x) => (float[] y) <bool yes = {1}> {
          rows = SplitToSequence <keepdims = 0> (x)
          n = SequenceLength(rows)
          none = SequenceEmpty()
          all = Loop(n, yes, none) <body = b (int64 i, bool c, seq(float[]) s)
              => (bool c2, seq(float[]) s2) {
            c2 = Identity(c)
            row = SequenceAt(rows, i)
            e = Exp(row)
            s2 = SequenceInsert(s, e) }>
          y = ConcatFromSequence <axis = -1, new_axis = 1> (all) }""")


class Scan(ModelTest):
    def test_axes_and_directions(self):
        self.agrees("""g (float[2] v, float[2, 4] a, float[4, 2] b)
            => (float[2] last, float[] p, float[] q) {
          last, p, q = Scan(v, a, b) <num_scan_inputs = 2, scan_input_axes = [-1, 0],
              scan_input_directions = [1, 0], scan_output_axes = [0, 1],
              scan_output_directions = [0, 1],
              body = s (float[2] v1, float[2] a1, float[2] b1)
                  => (float[2] v2, float[2] p1, float[2] q1) {
                p1 = Mul(v1, a1)
                v2 = Add(p1, b1)
                q1 = Neg(v2) }> }""")


class Sequences(ModelTest):
    def test_editing(self):
        self.agrees("""g (float[7, 2] x, float[1, 2] z) => (float[] y, float[] last)
            <int64 three = {3}, int64 back = {-1}, int64[2] sizes = {1, 1}> {
          a = SplitToSequence(x, three)
          b = SequenceInsert(a, z, back)
          c = SequenceErase(b)
          d = SequenceMap(c, z) <body = m (float[] p, float[] q) => (float[] r) { r = Sub(p, q) }>
          y = ConcatFromSequence <axis = 0> (d)
          e = SplitToSequence <axis = 1> (x, sizes)
          last = SequenceAt(e, back) }""")

    def test_a_position_at_run_time(self):
        model = """g (float[2] a, float[2] b, int64 i) => (float[2] y) {
          s = SequenceConstruct(a, b, a)
          y = SequenceAt(s, i) }"""
        self.agrees(model, {"i": 0}, {"i": 1}, {"i": -2})

    def test_optionals(self):
        self.agrees("""g (float[2] x) => (float[2] y, bool full, bool empty) {
          some = Optional(x)
          none = Optional <type = float[2]> ()
          full = OptionalHasElement(some)
          empty = OptionalHasElement(none)
          y = OptionalGetElement(some) }""")

    def test_misuse(self):
        start = "g (float[2] x) => (float[] y) <int64 i = {1}> { s = SequenceConstruct(x) "
        self.refuses(start + "y = SequenceAt(s, i) }", "position, 1, is outside a sequence of 1")
        self.refuses(start + "y = Neg(s) }", "input 's' is not a tensor")
        self.refuses(start + "y = Identity(s) }", "output 'y': it is a sequence")


class Offsets(ModelTest):
    def test_a_slice_and_a_range_from_a_run_time_start(self):
        model = """g (float[9, 4] x, int64[1] i) => (float[] y, int64[] positions)
            <int64[1] five = {5}, int64[1] a = {1}, int64[1] b = {-1}, int64[2] axes = {0, 1},
             int64[2] steps = {2, 1}, int64 one = {1}> {
          j = Add(five, i)
          starts = Concat <axis = 0> (i, a)
          ends = Concat <axis = 0> (j, b)
          y = Slice(x, starts, ends, axes, steps)
          from = Squeeze(i)
          to = Squeeze(j)
          positions = Range(from, to, one) }"""
        self.agrees(model, {"i": [0]}, {"i": [4]}, {"i": [-8]})

    def test_unrelated_bounds(self):
        model = "g (float[9] x, int64[1] i, int64[1] j) => (float[] y) { y = Slice(x, i, j) }"
        self.refuses(model, "Slice 'y': its size depends on the model's inputs")


class Functions(ModelTest):
    def test_references_defaults_and_absent_inputs(self):
        self.agrees(
            """g (float[8] x) => (float[8] a, float[8] b, float[8] c) <float top = {0.5}> {
              a = local.Outer <slope = 0.5> (x, top)
              b = local.Outer(x, "")
              c = local.Inner(x) }"""
            + function("""Outer <slope: float = 3.0> (x, top) => (y) {
              t = local.Inner <alpha: float = @slope> (x)
              y = Clip(t, "", top) }""")
            + function("Inner <alpha> (t) => (x) { x = LeakyRelu <alpha: float = @alpha> (t) }")
        )

    def test_overloads(self):
        model = parse(
            "g (float[2] x) => (float[2] a, float[2] b) { a = local.F(x) b = local.F(x) }"
            + function("F (x) => (y) { y = Neg(x) }")
            + function("F (x) => (y) { y = Exp(x) }")
        )
        model.functions[1].overload = model.graph.node[1].overload = "other"
        self.agrees(model)

    def test_a_fault_is_named_by_its_call(self):
        model = "g (float[2] x) => (float[2] y) { y = local.F(x) }"
        self.refuses(model + function("F (x) => (z) { z = Unique(x) }"), "Unique 'y/z'")
        self.refuses(model + function("F (x) => (z) { z = local.F(x) }"), "calls itself")

    def test_expansion_is_bounded(self):
        model = "g (float[2] x) => (float[2] y) { y = local.F40(x) }"
        model += function("F0 (x) => (y) { y = Identity(x) }")
        for i in range(40):
            model += function(f"F{i + 1} (x) => (y) {{ t = local.F{i}(x) y = local.F{i}(t) }}")
        self.refuses(model, "functions inlined .* past the limit")


unittest.main()
