"""What ONNX Runtime cannot judge: which kernels run, what is refused, and where it leaves ONNX."""

import re
import subprocess
import unittest
from pathlib import Path

import numpy as np
from compare import judged_case
from onnx import numpy_helper
from sketch import ML, Sketch
from support import ModelTest, as_file
from targets import GCC
from verdicts import PASSED, judge

STUMP = {
    "nodes_treeids": [0, 0, 0],
    "nodes_nodeids": [0, 1, 2],
    "nodes_featureids": [0, 0, 0],
    "nodes_values": [0.0, 0.0, 0.0],
    "nodes_modes": ["BRANCH_LEQ", "LEAF", "LEAF"],
    "nodes_truenodeids": [1, 0, 0],
    "nodes_falsenodeids": [2, 0, 0],
}
TWO_ROWS = {"x0": np.float32([[-1], [1]])}


def one_node(kind, shape, *inputs, outputs=1, ml=3, **attributes):
    s = Sketch(kind, "plain")
    s.opsets[ML] = ml
    results = s.op(kind, s.input(*shape), *inputs, outputs=outputs, **attributes)
    return s.model([results] if outputs == 1 else results)


def regressor(**changes):
    votes = {"target_treeids": [0, 0], "target_nodeids": [1, 2], "target_ids": [0, 0]}
    attributes = STUMP | votes | {"target_weights": [0.0, 2.0], "n_targets": 1} | changes
    return one_node("TreeEnsembleRegressor", (2, 1), domain=ML, **attributes)


def classifier(**labels):
    votes = {"class_treeids": [0] * 4, "class_nodeids": [1, 1, 2, 2], "class_ids": [0, 1, 0, 1]}
    attributes = STUMP | votes | {"class_weights": [0.75, 0.25, 0.0, 1.0]} | labels
    return one_node("TreeEnsembleClassifier", (2, 1), outputs=2, domain=ML, **attributes)


def steps_of(model):
    report = subprocess.check_output(["mlgoc", "inspect", as_file(model)], text=True)
    return re.findall(r"^ +\d+ +[\d,]* +([a-z]\w*)", report, re.MULTILINE)


class Kernels(ModelTest):
    def test_qdq_layers_have_nothing_between_them(self):
        for dtype in np.int8, np.uint8:
            s = Sketch("qdq", "plain")
            x, step = s.given(lambda: s.whole(dtype, 1, 8, 1, 1)), (np.float32(0.1), dtype(3))  # noqa: B023
            for kind, shape, clamp in [
                ("Conv", (8, 8, 1, 1), ()),
                ("Conv", (8, 8, 1, 1), ("Relu",)),
                ("ConvTranspose", (8, 8, 1, 1), ("Clip", np.float32(0), np.float32(6))),
                ("Gemm", (8, 8), ()),
            ]:
                scales, axis = s.uniform(0.01, 0.02, 8), int(kind != "Conv")
                x = s.op("DequantizeLinear", x, *step)
                y = s.op(
                    kind,
                    s.op("Flatten", x) if kind == "Gemm" else x,
                    s.op("DequantizeLinear", s.whole(np.int8, *shape), scales, axis=axis),
                    s.op("DequantizeLinear", np.int32(range(8)), scales * step[0], axis=0),
                )
                x = s.op("QuantizeLinear", s.op(clamp[0], y, *clamp[1:]) if clamp else y, *step)
            ends = ["loop"] * (dtype == np.uint8)
            self.assertEqual(steps_of(s.model([x])), ends + ["tiled_conv"] * 4 + ends)

    def test_a_batch_normalization_joins_a_convolution_with_no_other_user(self):
        for is_shared, steps in (False, ["tiled_conv"]), (True, ["tiled_conv", "loop"]):
            s = Sketch("folded", "plain")
            sums = s.op("Conv", s.input(1, 8, 1, 1), s.floats(8, 8, 1, 1))
            y = s.op("BatchNormalization", sums, *s.uniform(1, 2, 4, 8))
            self.assertEqual(steps_of(s.model([s.op("Add", y, sums) if is_shared else y])), steps)

    def test_a_recurrent_layer_does_not_grow_with_its_steps(self):
        weights = [np.ones((1, 16, 4), np.float32)] * 2
        short, long = (one_node("LSTM", (steps, 1, 4), *weights) for steps in (3, 3000))
        self.assertEqual(self.tosa(short).count("tosa."), self.tosa(long).count("tosa."))

    def test_gcc_keeps_a_step_of_many_strides(self):
        """It rewrites such a loop to count from a null pointer, and may then take it for dead."""
        s, shape = Sketch("unpool", "plain"), (2, 3, 6, 3, 10)
        window = {"kernel_shape": [2, 2, 3], "strides": [2, 2, 3]}
        maxima, indices = s.op("MaxPool", s.input(*shape), outputs=2, **window)
        model = s.model([s.op("MaxUnpool", maxima, indices, np.array(shape), **window)])
        case = judged_case(s, model, as_file(model))
        [(_, verdict, message)] = judge([case], Path("c"), GCC.flags("-O1").isa("PLAIN"))
        self.assertEqual(verdict, PASSED, message)


class Specification(ModelTest):
    def test_a_lone_target_is_transformed(self):
        expected = {"y0_0": np.float32([[0.5], [0.880797]])}
        self.gives(regressor(post_transform="LOGISTIC"), [(TWO_ROWS, expected)], tolerance=1e-6)

    def test_of_two_scored_classes_the_top_one_wins(self):
        expected = {"y0_0": np.int64([5, 9]), "y0_1": np.float32([[0.75, 0.25], [0, 1]])}
        self.gives(classifier(classlabels_int64s=[5, 9]), [(TWO_ROWS, expected)])

    def test_members_are_exact_and_transform_2_is_logistic(self):
        lists = {"featureids": 0, "trueleafs": 1, "falseleafs": 1, "truenodeids": 0}
        model = one_node(
            "TreeEnsemble",
            (3, 1),
            domain=ML,
            ml=5,
            tree_roots=[0],
            post_transform=2,
            nodes_falsenodeids=[1],
            nodes_modes=numpy_helper.from_array(np.uint8([6])),
            nodes_splits=numpy_helper.from_array(np.float32([0])),
            membership_values=numpy_helper.from_array(np.float32([1, 2.5, np.nan])),
            leaf_targetids=[0, 0],
            leaf_weights=numpy_helper.from_array(np.float32([0, np.inf])),
            **{"nodes_" + name: [value] for name, value in lists.items()},
        )
        run = {"x0": np.float32([[1], [1.5], [2.5]])}, {"y0_0": np.float32([[0.5], [1], [0.5]])}
        self.gives(model, [run])

    def test_a_double_threshold_is_not_rounded(self):
        below_one = numpy_helper.from_array(np.float64([1 - 1e-12, 0, 0]))
        model = regressor(nodes_values=None, nodes_values_as_tensor=below_one)
        self.gives(model, [(TWO_ROWS, {"y0_0": np.float32([[0], [2]])})])


class Refusals(ModelTest):
    def test_string_labels_leave_the_scores(self):
        model = classifier(classlabels_strings=["no", "yes"])
        self.refuses(model, "labels are strings.*--output-tensor")
        scores = {"y0_1": np.float32([[0.75, 0.25], [0, 1]])}
        self.gives(model, [(TWO_ROWS, scores)], "--output-tensor=y0_1")

    def test_damaged_trees(self):
        doubles = numpy_helper.from_array(np.float64([0.1, 0.2]))
        branches = ["BRANCH_LT", "BRANCH_LT", "LEAF"]
        for changes, message in [
            ({"nodes_truenodeids": [7, 0, 0]}, "tree 0 has no node 7"),
            (
                {
                    "nodes_truenodeids": [1, 1, 0],
                    "nodes_falsenodeids": [2, 2, 0],
                    "nodes_modes": branches,
                },
                "cycle",
            ),
            ({"nodes_modes": branches}, "cycle"),
            ({"nodes_nodeids": [0, 1, 1], "nodes_falsenodeids": [1, 0, 0]}, "two nodes numbered 1"),
            ({"nodes_featureids": [1, 0, 0]}, "tests feature 1, and its input has 1"),
            ({"nodes_featureids": [0, 0]}, "`nodes_featureids` has 2 values"),
            ({"target_ids": [0, 1]}, "votes for target 1"),
            ({"target_weights": None, "target_weights_as_tensor": doubles}, "weights are doubles"),
        ]:
            self.refuses(regressor(**changes), message)

    def test_gates_past_the_range_of_exp(self):
        """Softplus gates make this state grow, until ONNX Runtime's own formula overflows."""
        rng = np.random.default_rng(3)
        x, w, r = (np.float32(rng.normal(size=s)) for s in [(5, 2, 1), (1, 15, 1), (1, 15, 5)])
        h, states, largest = np.zeros((2, 5)), [], 0
        for inputs in np.float64(x) @ w[0].T:
            sums = inputs[:, :10] + h @ r[0, :10].T
            update, reset = np.hsplit(np.logaddexp(0, sums), 2)
            candidate = np.tanh(inputs[:, 10:] + (reset * h) @ r[0, 10:].T)
            h = (1 - update) * candidate + update * h
            states.append([h])
            largest = max(largest, sums.max())
        self.assertGreater(largest, 100)
        model = one_node("GRU", x.shape, w, r, activations=["Softplus", "Tanh"])
        self.gives(model, [({"x0": x}, {"y0_0": np.float32(states)})], tolerance=1e-4)

    def test_attributes(self):
        image, weights = (1, 2, 6, 6), np.ones((2, 2, 3, 3), np.float32)
        ambiguous = {"ceil_mode": 1, "count_include_pad": 1, "dilations": [2, 2], "strides": [2, 2]}
        for model, message in [
            (one_node("Conv", image, weights, kernel_shape=[2, 2]), "not the weights' shape"),
            (one_node("Conv", image, weights, strides=[0, 1]), "`strides` has the value 0"),
            (one_node("AveragePool", image, kernel_shape=[2, 2], **ambiguous), "set `pads`"),
            (one_node("Resize", image), "either scales or sizes"),
            (one_node("Einsum", image, equation="ij->k"), "does not fit an input of rank 4"),
            (one_node("DFT", (1, 2053, 1)), "prime factor above 2048"),
            (one_node("RNN", (1, 1, 3), *weights[:, :1], activations=["Step"]), "called 'Step'"),
        ]:
            self.refuses(model, message)


if __name__ == "__main__":
    unittest.main()
