"""Writes models at and past mlgoc's limits into a directory."""

import sys
from pathlib import Path

DEEP = 100_000


def identity(shape="2", attribute="0"):
    tensor = f"tensor<{shape}xf32>"
    return f"""func.func @main(%x: {tensor}) -> {tensor} attributes {{test.a = {attribute}}} {{
      %0 = tosa.abs %x : ({tensor}) -> {tensor}
      return %0 : {tensor}
    }}"""


def nest(opening, closing, depth, inside=""):
    return opening * depth + inside + closing * depth


HUGE = "tensor<1000000x1000000xf32>"
DOUBLING = f'#a0 = "{"x" * 999}"\n' + "".join(f"#a{n + 1} = [#a{n}, #a{n}]\n" for n in range(64))
MODELS = {
    "at-limit": identity(attribute=nest("[", "]", 255, f'"{"[" * 999}" // {"(" * 999}\n')),
    "one-more": identity(attribute=nest("[", "]", 256)),
    "arrays": identity(attribute=nest("[", "]", DEEP)),
    "types": identity(attribute=nest("tuple<() -> ", ">", DEEP, "i1")),
    "regions": nest("module {", "}", DEEP),
    "modules": nest("module {", "}", 300),
    "negations": identity(attribute=f"affine_map<(d) -> ({'- ' * DEEP * 10} d)>"),
    "doubling": DOUBLING + '"func.func"() <{function_type = #a64}> ({}) : () -> ()',
    "elements": identity(f"{2**28 + 1}"),
    "overflow": identity(f"{2**32}x{2**32}"),
    "rank": identity("x".join("1" * 9)),
    "dynamic": identity("?x?"),
    "splat": f"""func.func @main() -> tensor<1000000x1xf32> {{
      %0 = "tosa.const"() <{{values = dense<1.0> : {HUGE}}}> : () -> {HUGE}
      %1 = tosa.reduce_sum %0 {{axis = 1 : i32}} : ({HUGE}) -> tensor<1000000x1xf32>
      return %1 : tensor<1000000x1xf32>
    }}""",
}

for name, text in MODELS.items():
    Path(sys.argv[1], f"{name}.mlir").write_text(text)
