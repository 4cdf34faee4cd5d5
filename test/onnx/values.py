"""What a value keeps from one operator to the next, and operators with few node tests."""

import unittest

import numpy as np
from support import ModelTest, parse

BYTES = {"x": np.arange(256).reshape(16, 16)}


def quantized(nodes, scale="float s = {0.25}", zero="uint8 z = {100}", product=""):
    return f"""g (uint8[16, 16] x) => (float[] y)
        <{scale}, {zero}, int64[1] two = {{2}}, int64[1] nine = {{9}}, float low = {{-1.5}},
         float high = {{6}}, float odd = {{0.3}}, float far = {{1000}}, float t = {{0.5}},
         uint8[16, 1] w = {{1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3, 4, 5, 6, 7}}> {{
      d = DequantizeLinear(x, s, z)
      {nodes} {product} }}"""


class Quantized(ModelTest):
    KEEPING = (
        "y = Relu(d)",
        "y = Clip(d, low, high)",
        "y = Clip(d, low, far)",
        "y = Transpose(d)",
        "y = Slice(d, two, nine)",
        "a, y = Split <num_outputs = 2> (d)",
        "a = Gather(d, two) b = Relu(a) y = Flatten(b)",
    )

    def test_results_are_those_of_floats(self):
        for nodes in (*self.KEEPING, "y = Clip(d, odd, high)", "y = Clip(d, far)"):
            with self.subTest(nodes):
                self.agrees(quantized(nodes), BYTES)
        self.agrees(quantized("y = Relu(d)", scale="float s = {-0.25}"), BYTES)

    def test_a_scale_for_each_channel(self):
        sizes = ", ".join(str(i + 1) for i in range(16))
        settings = f"float[16] s = {{{sizes}}}", f"uint8[16] z = {{{sizes}}}"
        self.agrees(quantized("a = Transpose(d) y = Relu(a)", *settings), BYTES)

    def test_a_later_product_is_of_integers(self):
        product = "v = DequantizeLinear(w, t) p = MatMul(kept, v) q = QuantizeLinear(p, far, z)"
        product += " y = DequantizeLinear(q, far, z)"
        for nodes in self.KEEPING:
            with self.subTest(nodes):
                text = self.tosa(quantized(nodes.replace("y =", "kept ="), product=product))
                self.assertRegex(text, r"tosa\.(conv2d|matmul) .*xi8>")


class Halves(ModelTest):
    def test_only_a_cast_and_an_output_round(self):
        model = """g (float16[1] x, float16[1] e) => (float16[1] sum, float16[1] y, float[1] z) {
          sum = Add(x, e)
          y = Sub(sum, x)
          z = Cast <to = 1> (sum) }"""
        one, tiny = np.float16([1]), np.float16([2**-14])
        self.gives(model, [({"x": one, "e": tiny}, {"sum": one, "y": tiny, "z": np.float32([1])})])

    def test_a_result_has_the_type_of_the_first_input(self):
        self.agrees(
            "g (float[4] x, float16[4] e) => (float[4] y) { y = Pow(x, e) }", {"e": [2] * 4}
        )


class Operators(ModelTest):
    def test_infinite_doubles(self):
        model = "g (double[6] x) => (bool[6] y) { y = IsInf(x) }"
        self.agrees(model, {"x": [np.inf, -np.inf, 1e300, -1e300, np.nan, 0]})

    def test_weighted_ngrams(self):
        for mode in "IDF", "TFIDF":
            model = f"""g (int32[2, 6] x) => (float[] y) {{
              y = TfIdfVectorizer <mode = "{mode}", min_gram_length = 1, max_gram_length = 3,
                max_skip_count = 1, ngram_counts = [0, 2, 4], ngram_indexes = [2, 0, 3, 1],
                pool_int64s = [1, 2, 1, 2, 1, 1, 2], weights = [0.5, 2.0, 3.0, 5.0]> (x) }}"""
            self.agrees(model, {"x": [[1, 1, 2, 1, 2, 2], [1, 0, 1, 3, 2, 1]]})

    def test_the_widest_groups_are_unpacked_as_they_were_packed(self):
        model = """g (uint8[41, 2] x) => (uint8[41, 2] y) <int64 n = {41}> {
          words = Pack <radix = 3, group_size = 39, axis = 0, output_type = 12> (x)
          y = Unpack <radix = 3, group_size = 39, axis = 0> (words, n) }"""
        codes = np.random.default_rng(0).integers(0, 3, (41, 2), np.uint8)
        self.gives(parse(model, 29), [({"x": codes}, {"y": codes})])


unittest.main()
