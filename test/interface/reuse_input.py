import json
from pathlib import Path

from compare import FAMILIES, draw_sample
from harness import Program, call, differences, lower
from targets import TCC

samples = [draw_sample(family, 7) for family in list(FAMILIES)[2::2]]
runs = [sample.runs for sample in samples]


def headers(folder, *options):
    return [
        lower(s.text, Path(folder, f"{s.name}.h"), "--optimize=size", *options) for s in samples
    ]


def bytes_needed(header, *options):
    model = header.with_suffix(".mlir")
    report = json.loads(
        call("mlgoc", "inspect", model, "--format=json", "--optimize=size", *options)
    )
    return report["scratch_bytes"] + sum(x["bytes"] for x in report["inputs"] if not options)


kept, reused = headers("kept"), headers("reused", "--reuse-input")
expected = Program(kept, TCC).run(runs)
for pair in zip(Program(reused, TCC).run(runs), expected, strict=True):
    assert not list(differences(*pair))
before, after = sum(map(bytes_needed, kept)), sum(bytes_needed(h, "--reuse-input") for h in reused)
assert after < before, (before, after)
