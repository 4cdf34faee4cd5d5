"""How a file stores its tensors and declares its inputs, and what is refused."""

import os
import unittest
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from support import PATH, ModelTest, as_file, parse

NEGATE = "g (float[2] x) => (float[2] y) { y = Neg(x) }"
ADD_WEIGHTS = "g (float[4] x) => (float[4] y) { y = Add(x, w) }"
WEIGHTS = np.array([1, 2, 3, 4], np.float32)
SUMS = [({"x": np.ones(4, np.float32)}, {"y": WEIGHTS + 1})]


def graph_of(nodes, outputs, **more):
    results = [onnx.ValueInfoProto(name=name) for name in outputs]
    graph = helper.make_graph(nodes, "g", [], results, **more)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 25)])


class Encodings(ModelTest):
    def test_every_type_raw_and_in_its_field(self):
        """The narrow types with each of their values, in an odd number."""
        rng = np.random.default_rng(0)
        tensors, nodes, expected = [], [], {}
        for number in {*range(1, 27)} - {8, 14, 15}:
            dtype, name = helper.tensor_dtype_to_np_dtype(number), TensorProto.DataType.Name(number)
            bits = 2 if name.endswith("INT2") else 4 if "INT4" in name or "FLOAT4" in name else 8
            if number > TensorProto.BFLOAT16:
                values = (np.arange(2**bits + 1) % 2**bits).astype(np.uint8).view(dtype)
            else:
                values = (rng.standard_normal(9) * 2.0 ** (8 * dtype.itemsize - 4)).astype(dtype)
            raw = numpy_helper.from_array(values, f"{name} raw")
            typed = helper.make_tensor(f"{name} typed", number, values.shape, values)
            if number > TensorProto.BFLOAT16:
                typed.int32_data[:] = raw.raw_data
            for tensor in raw, typed:
                to = TensorProto.FLOAT if number > TensorProto.BFLOAT16 else number
                tensors.append(tensor)
                nodes.append(helper.make_node("Cast", [tensor.name], [f"{tensor.name} y"], to=to))
                expected[f"{tensor.name} y"] = values.astype(helper.tensor_dtype_to_np_dtype(to))
        self.gives(graph_of(nodes, expected, initializer=tensors), [({}, expected)])

    def test_sparse(self):
        def sparse(name, indices):
            values = numpy_helper.from_array(np.array([5, 7], np.int16), name)
            return helper.make_sparse_tensor(
                values, numpy_helper.from_array(np.array(indices)), [2, 3]
            )

        node = helper.make_node("Constant", [], ["a"], sparse_value=sparse("", [1, 5]))
        dense = np.array([[0, 5, 0], [0, 0, 7]], np.int16)
        model = graph_of([node], "ab", sparse_initializer=[sparse("b", [[0, 1], [1, 2]])])
        self.gives(model, [({}, {"a": dense, "b": dense})])
        model = graph_of([], "b", sparse_initializer=[sparse("b", [[0, 1], [0, 3]])])
        self.refuses(model, "initializer 'b': its sparse index 3 is out of range")

    def test_a_narrow_type_is_never_computed_as_its_wider_one(self):
        tensor = helper.make_tensor("w", TensorProto.INT4, [2], [7, -8])
        nodes = [helper.make_node("Transpose", "w", "t"), helper.make_node("Add", "tt", "y")]
        self.refuses(graph_of(nodes, "y", initializer=[tensor]), "Add 'y': .* of type int4")
        self.refuses(graph_of(nodes, "t", initializer=[tensor]), "a header has no int4 tensors")

    def test_contents_of_the_wrong_size(self):
        model = parse(ADD_WEIGHTS)
        model.graph.initializer.append(numpy_helper.from_array(WEIGHTS, "w"))
        model.graph.initializer[0].raw_data = bytes(15)
        self.refuses(model, "initializer 'w': it stores 15 bytes, but .* shape 4 take 16")


class ExternalData(ModelTest):
    def model(self, **entries):
        """In the folder `in`, whose file sub/w.data has the weights from byte 8 on."""
        Path("in/sub").mkdir(parents=True, exist_ok=True)
        for path in "in/sub/w.data", "outside.data":
            Path(path).write_bytes(bytes(8) + WEIGHTS.tobytes() + bytes(4))
        model = parse(ADD_WEIGHTS)
        tensor = model.graph.initializer.add(
            name="w", dims=[4], data_type=TensorProto.FLOAT, data_location=TensorProto.EXTERNAL
        )
        for key, value in ({"location": "sub/w.data", "offset": "8"} | entries).items():
            tensor.external_data.add(key=key, value=value)
        return as_file(model).rename("in/m.onnx")

    def test_is_read_and_is_a_dependency(self):
        self.gives(self.model(), SUMS)
        self.gives(self.model(length="16"), SUMS, "--depfile", "m.d")
        self.assertIn("in/sub/w.data", Path("m.d").read_text())

    def test_a_cache_of_links(self):
        self.model(location="w.data").rename("in/sub/blob")
        Path("links").mkdir()
        Path("links/m.onnx").symlink_to("../in/sub/blob")
        Path("links/w.data").symlink_to("../in/sub/w.data")
        self.gives(Path("links/m.onnx"), SUMS)

    def test_refusals(self):
        self.model()
        Path("in/link").symlink_to("../outside.data")
        os.mkfifo("in/pipe")
        for entries, message in [
            ({"location": "../outside.data"}, "must be a path inside the model's folder"),
            ({"location": "sub/../sub/w.data"}, "must be a path inside"),
            ({"location": str(Path("outside.data").resolve())}, "must be a path inside"),
            ({"location": "link"}, "is a link out of the model's folder"),
            ({"location": "pipe"}, "is not a file"),
            ({"location": "absent"}, "cannot open its external data, 'in/absent'"),
            ({"offset": "13"}, "past the end of 'sub/w.data', which has 28"),
            ({"offset": "9" * 30}, "past the end"),
            ({"offset": "-8"}, "not a number of bytes"),
            ({"length": "20"}, "it stores 20 bytes"),
        ]:
            with self.subTest(entries):
                self.refuses(self.model(**entries), f"initializer 'w': .*{message}")


class Interface(ModelTest):
    PAIR = "g (float[n, 2] a, float[2, n] b) => (float[] y) { t = Transpose(b) y = Add(a, t) }"

    def test_a_named_dimension_has_one_size(self):
        for n, options in (1, []), (3, ["--shape", "b=2x3"]):
            self.agrees(self.PAIR, {"a": np.ones((n, 2)), "b": np.ones((2, n))}, options=options)
        message = "'n' is 3 in input 'b', but 4 in 'a'"
        self.refuses(self.PAIR, message, "--shape", "a=4x2", "--shape", "b=2x3")

    def test_shapes_that_do_not_fit(self):
        self.refuses(self.PAIR, "'c'.* a, b", "--shape", "c=1x2")
        self.refuses(self.PAIR, r"does not fit its shape \?x2", "--shape", "a=1x3")
        self.refuses("g (float[n, m] x) => (float[] y) { y = Neg(x) }", "--shape x=")

    def test_weights_among_the_inputs(self):
        model = parse(ADD_WEIGHTS.replace("x)", "x, float[4] w)", 1), opset=7, version=3)
        model.graph.initializer.append(numpy_helper.from_array(WEIGHTS, "w"))
        self.gives(model, SUMS)

    def test_an_inner_tensor_before_what_is_refused(self):
        model = "g (float[4] x) => (int64[] z) <float[4] w = {1, 2, 3, 4}> "
        self.gives(model + "{ y = Add(x, w) z = NonZero(y) }", SUMS, "--output-tensor", "y")


class Refusals(ModelTest):
    def test_one_error_lists_every_operator_that_matters(self):
        messages = self.refuses(
            """g (float[4] x) => (float[] a, float[] b, float[] c) {
              unused = Multinomial(x)
              [find] found = NonZero(x)
              a = Cast <to = 1> (found)
              b = RandomNormalLike(a)
              c = local.Mystery(x) }""",
            "(?s)NonZero 'find': the shape of its result depends on the data.*--output-tensor"
            ".*RandomNormalLike 'b': it draws random numbers"
            ".*local.Mystery 'c': mlgoc does not implement this operator",
        )
        self.assertNotRegex(messages, "Multinomial|Cast")

    def test_operators(self):
        for nodes, message in [
            ("y = Neg <fast = 1> (x)", "does not implement its attribute 'fast'"),
            ("y = Neg(x, x)", "does not implement its input number 2, 'x'"),
            ("y, z = Neg(x)", "does not implement its output number 2, 'z'"),
            ("y = Add(x)", "its input number 2 is missing"),
            ("y = Concat(x)", "its attribute 'axis' is missing"),
            ("y = Elu <alpha = 1> (x)", "'alpha' must be of type FLOAT"),
            ("y = Mod <fmod = 2> (x, x)", "'fmod' is 2, and must be 0 or 1"),
            ('y = Pad <mode = "odd"> (x, s)', "is 'odd', and must be one of: constant, reflect"),
            ("y = Reshape(x, s)", "its shape depends on the model's inputs"),
            ("y = Cast <to = 8> (x)", "mlgoc has no strings"),
            ("y = Cast <to = 17> (x)", "float8e4m3fn is only supported for stored weights"),
            ("d = Cast <to = 11> (x) y = Add(d, d)", "Add 'y': .*double"),
            ('t = Constant <value = bool {1}> () y = Dropout(x, "", t)', "evaluation mode"),
            ("y = Neg(t) t = Neg(x)", "uses 't' before anything defines it"),
            ("y = Neg(x) y = Abs(x)", "defines 'y' twice"),
            ("t = Neg(x)", "uses 'y' before anything defines it"),
        ]:
            with self.subTest(nodes):
                self.refuses(f"g (float[2] x, int64[2] s) => (float[] y) {{ {nodes} }}", message)

    def test_inputs(self):
        for kind, message in ("string[2]", "no strings"), ("seq(float[2])", "not a tensor"):
            self.refuses(f"g ({kind} x) => (float[] y) {{ y = Identity(x) }}", f"'x': .*{message}")

    def test_opsets(self):
        self.refuses(parse(NEGATE, onnx.defs.onnx_opset_version() + 1), "newest that mlgoc knows")
        self.refuses(parse(NEGATE.replace("Neg", "Sin"), 6), "from opset 7 on")

    def test_every_cut_of_a_file(self):
        whole = parse(NEGATE).SerializeToString()
        for size in range(1, whole.index(b"local") - 12, 7):
            PATH.write_bytes(whole[:size])
            self.refuses(PATH, "^m.onnx: error")

    def test_deep_nesting(self):
        def length(size):
            return bytes([size & 127 | 128, size >> 7 & 127 | 128, size >> 14])

        # model.graph, and then node.attribute.g over and over.
        tags = [b"\x3a"] + [b"\x0a", b"\x2a", b"\x32"] * 100_000
        fields = (tag + length(4 * (len(tags) - 1 - i)) for i, tag in enumerate(tags))
        PATH.write_bytes(b"\x08\x08" + b"".join(fields))
        self.refuses(PATH, "nested too deeply")


unittest.main()
