"""Writes a model whose tensors have awkward names, and a C program that looks each one up."""

from pathlib import Path

KEYWORDS = "int class restrict _Bool bool new this typeof asm and xor concept nullptr constexpr"
MACROS = "NULL EOF errno stdin assert INT64_MAX NAN INFINITY linux unix __LINE__ _Pragma offsetof"
OURS = "m m_t m_run in out arg0 result0 int32_t size_t MLGO_ISA mlgo_model reflectionMap"
NAMES = [
    *f"{KEYWORDS} {MACROS} {OURS}".split(),
    *["a b", "a-b", "a_b", "a.b", "a_b_1", "a_b_2", "serving_default_x:0", "9", "_", "__"],
    *["*/ #error /*", "/*", "// x", "x\\", "??/", "??=", '"', "'", "%s%n", "{}", "{0}", "$x", "@x"],
    *["a\n#error", "a\\\nb", "\r", "\t", "\x017", "\x7f", "naïve", "naive", "名前", "\u202e"],
    "long" * 250,
]


def spell(name, byte_format):
    return '"' + "".join(byte_format.format(byte) for byte in name.encode()) + '"'


def tensor(name):
    return "tensor<1xi32> {tf_saved_model.index_path = [" + spell(name, "\\{:02X}") + "]}"


values = [f"%x{index}" for index in range(len(NAMES))]
arguments = ", ".join(f"{value}: {tensor(name)}" for value, name in zip(values, NAMES, strict=True))
model = Path("a*/b??/model.mlir")
model.parent.mkdir(parents=True)
model.write_text(f"""
func.func @"*/ ??/"({arguments}) -> ({", ".join(map(tensor, NAMES))}) {{
  return {", ".join(reversed(values))} : {", ".join(["tensor<1xi32>"] * len(NAMES))}
}}""")

literals = ", ".join(spell(name, "\\{:03o}") for name in NAMES)
Path("main.c").write_text(f"""
#include <assert.h>
#include <errno.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include "m.h"
int main(void) {{
  static const char *const names[] = {{{literals}}};
  static m_t model;
  m_init(&model);
  for (int i = 0; i < {len(NAMES)}; i++) {{
    assert(strcmp(m_describe()->inputs[i].name, names[i]) == 0);
    *(int32_t *)m_input(&model, names[i]) = i;
  }}
  m_run(&model);
  for (int i = 0; i < {len(NAMES)}; i++)
    assert(*(int32_t *)m_output(&model, names[i]) == {len(NAMES) - 1} - i);
  assert(!m_input(&model, "a") && !m_output(&model, ""));
  return 0;
}}
""")
