"""The manual's table of operators."""

import re
from collections import defaultdict

TABLE = re.compile(r"^\| Operator \| Types \| Cases \|\n(?:\|.*\n)*", re.MULTILINE)
TYPE_ORDER = ["i1", "i4", "i8", "i16", "i32", "i48", "f16", "bf16", "f32"]


def type_order(types):
    return [TYPE_ORDER.index(name) for name in re.findall(r"\w+\d", types)]


def with_table(page, cases):
    by_operator = defaultdict(list)
    for case in cases:
        by_operator[case.operator].append(case.types)
    lines = ["| Operator | Types | Cases |", "|---|---|--:|"]
    for operator, types in sorted(by_operator.items()):
        names = ", ".join(sorted(set(types), key=type_order))
        names = names.replace(" x ", "\N{MULTIPLICATION SIGN}").replace(" -> ", "→")
        lines.append(f"| `{operator}` | {names} | {len(types)} |")
    page, replaced = TABLE.subn("\n".join(lines) + "\n", page)
    assert replaced == 1, "the page has no table of operators"
    return page


def is_current(page, cases):
    """Whether the page lists these operators and types. Its counts may be of a longer run."""

    def without_counts(text):
        return re.sub(r"\d+ \|$", "", text, flags=re.MULTILINE)

    return without_counts(page) == without_counts(with_table(page, cases))
