"""`mlgoc inspect` against sums done by hand, the header's banner, and Graphviz.

usage: reports.py MODEL...
"""

import json
import re
import subprocess
import sys
import unittest
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
from graph import Graph

MODELS = [Path(path) for path in sys.argv[1:]]


def mlgoc(text, *words):
    done = subprocess.run(["mlgoc", *words, "-", "-o", "-"], input=text.encode(), stdout=-1)
    assert done.returncode == 0
    return done.stdout.decode()


def report(text, *options):
    return json.loads(mlgoc(text, "inspect", "--format=json", *options))


def picture(text):
    """The text that Graphviz draws in each node, and the edges."""
    source = mlgoc(text, "inspect", "--format=dot").encode()
    graph = json.loads(subprocess.check_output(["dot", "-Tjson"], input=source))
    nodes = [[part["text"] for part in n["_ldraw_"] if "text" in part] for n in graph["objects"]]
    return nodes, {(nodes[edge["tail"]][0], nodes[edge["head"]][0]) for edge in graph["edges"]}


def layers():
    g = Graph()
    x = g.conv2d(
        g.input((1, 10, 10, 3), "f32"),
        g.const(np.arange(8 * 27).reshape(8, 3, 3, 3), "f32"),
        g.const(np.ones(8), "f32"),
    )
    x = g.depthwise_conv2d(x, g.input((3, 3, 8, 1), "f32"), g.const(np.ones(8), "f32"))
    return g.mlir(g.max_pool2d(x, (2, 2), stride=(2, 2)))


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = {}, []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.setdefault(tag, []).append(dict(attrs))

    def handle_data(self, data):
        self.texts.append(data)


class Reports(unittest.TestCase):
    def test_work_and_the_general_path(self):
        facts = report(layers())
        self.assertEqual(facts["multiply_adds"], 8 * 8 * 8 * 27 + 6 * 6 * 8 * 9)
        self.assertEqual(
            facts["outputs"],
            [
                {
                    "name": "result0",
                    "type": "f32",
                    "shape": [1, 3, 3, 8],
                    "bytes": 288,
                    "open_axis": None,
                    "quantization": None,
                }
            ],
        )
        [general] = [step for step in facts["steps"] if step["general_because"]]
        self.assertEqual(general["multiply_adds"], 6 * 6 * 8 * 9)
        line = f"general path\n  step {general['step']}: its weights are not constant\n"
        self.assertIn(line, mlgoc(layers(), "inspect"))

    def test_rewrites(self):
        policy = MODELS[0].read_text()
        for text, options, expected in [
            (layers(), [], {"tune-layers": "fired", "search": "idle", "tabulate": "idle"}),
            (layers(), ["--disable=fold"], {"fold": "disabled", "search": "idle"}),
            (layers(), ["--disable=all"], {"fold": "disabled", "tune-layers": "disabled"}),
            (policy, [], {"search": "fired", "tabulate": "fired", "skip-rows": "fired"}),
            (policy, ["--disable=search"], {"search": "disabled", "tabulate": "idle"}),
        ]:
            rewrites = report(text, *options)["rewrites"]
            self.assertEqual({name: rewrites[f"mlgo-{name}"] for name in expected}, expected)

    def test_sizes_and_steps_are_the_headers(self):
        sections = [part for path in MODELS for part in path.read_text().split("// -----")]
        for text in [layers(), *sections]:
            facts, header = report(text), mlgoc(text)
            self.assertIn(f"constants: {facts['constant_bytes']} bytes", header)
            self.assertIn(f"scratch: {facts['scratch_bytes']} bytes", header)
            traced = re.search(r'{"start".*?\n(.*?)};', header, re.S)[1]
            labels = [step["label"] for step in facts["steps"]]
            self.assertEqual(re.findall(r'{"(.*?)"', traced), labels)

    def test_edges_follow_the_data(self):
        g = Graph()
        x = g.input((4, 8), "i32")
        sums = [g.reduce(name, x, 1) for name in ("sum", "max")]
        nodes, edges = picture(g.mlir(g.binary("sub", *sums)))
        first, second, last = [node[0] for node in nodes if node[0][0].isdigit()]
        expected = [("arg0", first), ("arg0", second), (first, last), (second, last)]
        self.assertEqual(edges, {*expected, (last, "result0")})

    def test_names_stay_text(self):
        def model(name):
            return f"""func.func @f(%x: tensor<i32> {{tf_saved_model.index_path = ["{name}"]}})
                -> tensor<i32> {{ return %x : tensor<i32> }}"""

        hostile = model(r"é\22];\5CN&lt;\1B\0A")
        self.assertEqual(report(hostile)["inputs"][0]["name"], 'é"];\\N&lt;\x1b\n')
        self.assertIn([r'é"];\5CN&lt;\1B\0A', "i32"], picture(hostile)[0])
        self.assertIn(r'é"];\N&lt;\1B\0A', mlgoc(hostile, "inspect"))
        self.assertEqual(report(model(r"\FF"))["inputs"][0]["name"], "\xff")

    def test_the_page(self):
        facts, page = report(layers()), Page(mlgoc(layers(), "inspect", "--format=html"))
        rows = len(facts["inputs"] + facts["steps"] + facts["outputs"])
        self.assertEqual((len(page.tags["circle"]), len(page.tags["tr"])), (rows, rows + 1))
        self.assertEqual(len(page.tags["path"]), rows - 1)  # this graph is a tree
        for step in facts["steps"]:
            self.assertIn(step["label"], page.texts)
        self.assertIn(f"{8 * 8 * 8 * 27:,}", page.texts)
        ids = {f"#{row.get('id')}" for row in page.tags["tr"]}
        self.assertLessEqual({link["href"] for link in page.tags["a"]}, ids)
        tops, bottoms = zip(
            *(
                (float(box["y"]), float(box["y"]) + float(box["height"]))
                for box in page.tags["rect"]
            ),
            strict=True,
        )
        self.assertAlmostEqual(max(bottoms) - min(tops), 280, 1)  # the plan fills the scratch

    def test_names_stay_text_on_the_page(self):
        def page(name):
            text = f"""func.func @"{name}"(
                %x: tensor<i32> {{tf_saved_model.index_path = ["{name}"]}})
                -> tensor<i32> {{ %y = tosa.abs %x : (tensor<i32>) -> tensor<i32> loc("{name}")
                return %y : tensor<i32> }}"""
            return Page(mlgoc(text, "inspect", "--format=html", "--reuse-input"))

        plain, hostile = page("x"), page(r"\22'></title><script>é&lt\0A")
        name = "\"'></title><script>é&lt\\0A"
        self.assertEqual(hostile.tags.keys(), plain.tags.keys())
        self.assertEqual(hostile.texts.count(name), plain.texts.count("x"))
        self.assertIn({"title": name}, hostile.tags["td"])


unittest.main(argv=sys.argv[:1])
