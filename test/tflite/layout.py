"""Cases of the operators that move, pick or make elements."""

import math

import numpy as np
from ai_edge_litert import schema_py_generated as schema
from model import case, make, type_code

COMMON = "f32 i32 qi8 qui8"
MOST = f"{COMMON} i64 qi16"
ALL = f"{MOST} i1 f16"


def same_kind(g, x, shape):
    return g.operand(x.kind, shape, scale=x.scale, zero=x.zero)


def indices(g, shape, limit, kind=None):
    return g.operand(kind or g.pick("i32", "i64"), shape, (0, limit - 1))


@case("RESHAPE SQUEEZE EXPAND_DIMS TRANSPOSE TILE BROADCAST_TO", ALL)
@case("REVERSE_V2", ALL)
def rearrange(g, operator, kind):
    x = g.input(kind, g.shape(1))
    rank, order = len(x.shape), g.model.rng.permutation(len(x.shape))
    if operator == "SQUEEZE":
        axes = [d - g.pick(0, rank) for d in range(rank) if x.shape[d] == 1 and g.flip()]
        return g.op(operator, [x], g.like(x), "Squeeze", squeezeDims=axes)
    argument = {
        "RESHAPE": g.pick([-1], [x.shape[d] for d in order], [1, -1, x.shape[0]]),
        "EXPAND_DIMS": g.axis(rank + 1),
        "TRANSPOSE": order - g.pick(0, rank),
        "TILE": [g.between(1, 3) for _ in x.shape],
        "BROADCAST_TO": [*g.shape(0, 1), *(g.pick(1, 3) if n == 1 else n for n in x.shape)],
        "REVERSE_V2": list(range(g.between(0, rank - 1), rank))[: g.between(1, 2)],
    }[operator]
    if operator == "RESHAPE" and g.flip():
        return g.op(operator, [x], g.like(x), "Reshape", newShape=argument)
    return g.op(operator, [x, g.constant(argument)], g.like(x))


@case("SHAPE RANK ZEROS_LIKE", "f32 i32 i64")
@case("FILL", "f32 i32 i64 i1 qi8 qi16")
@case("BROADCAST_ARGS", "i32 i64")
def from_shape(g, operator, kind):
    x, to = g.input(kind, g.shape(1)), g.pick("i32", "i64")
    if operator in ("RANK", "ZEROS_LIKE"):
        return g.op(operator, [x], g.tensor("i32" if operator == "RANK" else kind))
    to = kind if operator == "BROADCAST_ARGS" else to
    shape = g.op("SHAPE", [x], g.tensor(to), "Shape", outType=type_code(to))
    if operator == "FILL":
        return g.op(operator, [shape, same_kind(g, x, [])], g.like(x))
    other = g.constant([2, *(g.pick(1, n) for n in x.shape)], to)
    return shape if operator == "SHAPE" else g.op(operator, [shape, other], g.tensor(to))


@case("RANGE", "f32 i32 i64")
def range_(g, operator, kind):
    start, step = g.between(-5, 5), g.pick(1, -1, 3, -2) * (0.1 if kind == "f32" else 1)
    limit = start + np.sign(step) * g.between(1, 9)
    g.model.tolerance = 0
    return g.op(operator, [g.constant(n, kind) for n in (start, limit, step)], g.tensor(kind))


@case("CONCATENATION", ALL)
@case("PACK", MOST)
def join(g, operator, kind):
    x = g.input(kind, g.shape(1, 3))
    parts, axis = [x], g.axis(len(x.shape) + (operator == "PACK"))
    for _ in range(g.between(0, 3)):
        shape = list(x.shape)
        if operator != "PACK":
            shape[axis] = g.between(1, 4)
        is_free = (operator, kind) == ("CONCATENATION", "qui8")
        parts.append(g.operand(kind, shape) if is_free else same_kind(g, x, shape))
    if operator == "PACK":
        return g.op(operator, parts, g.like(x), "Pack", axis=axis, valuesCount=len(parts))
    return g.op(operator, parts, g.like(x), "Concatenation", axis=axis)


@case("SPLIT UNPACK", f"{COMMON} qi16")
@case("SPLIT_V", MOST)
def split(g, operator, kind):
    shape, count = g.shape(1), g.between(1, 3)
    axis, sizes = g.axis(len(shape)), [g.between(0, 3) + (i == 0) for i in range(count)]
    shape[axis] = {"SPLIT": count * sizes[0], "UNPACK": count, "SPLIT_V": sum(sizes)}[operator]
    x = g.input(kind, shape)
    parts = [g.like(x) for _ in range(count)]
    if operator == "UNPACK":
        return g.op(operator, [x], parts, "Unpack", num=count, axis=axis)
    if operator == "SPLIT":
        return g.op(operator, [g.constant(axis), x], parts, "Split", numSplits=count)
    sizes[0] = g.pick(sizes[0], -1)
    return g.op(
        operator, [x, g.constant(sizes), g.constant(axis)], parts, "SplitV", numSplits=count
    )


@case("PAD PADV2 MIRROR_PAD", MOST)
def pad(g, operator, kind):
    x, mode = g.input(kind, g.shape(1)), g.between(0, 1)
    most = [n - 1 + mode if operator == "MIRROR_PAD" else 2 for n in x.shape]
    pairs = [[g.between(0, n), g.between(0, n)] for n in most]
    inputs = [x, g.constant(pairs, g.pick("i32", "i64"))]
    if operator == "MIRROR_PAD":
        return g.op(operator, inputs, g.like(x), "MirrorPad", mode=mode)
    return g.op(operator, inputs + [same_kind(g, x, [1])] * (operator == "PADV2"), g.like(x))


@case("SPACE_TO_DEPTH DEPTH_TO_SPACE", f"{COMMON} i64")
def depth_blocks(g, operator, kind):
    block = g.between(1, 3)
    factors = [1, block, block, 1] if operator == "SPACE_TO_DEPTH" else [1, 1, 1, block * block]
    x = g.input(kind, [n * g.between(1, 3) for n in factors])
    options = operator.title().replace("_", "")
    return g.op(operator, [x], g.like(x), options, blockSize=block)


@case("SPACE_TO_BATCH_ND BATCH_TO_SPACE_ND", MOST)
def batch_blocks(g, operator, kind):
    block = [g.between(1, 3) for _ in range(g.between(1, 2))]
    counts, batch = [g.between(3, 4) for _ in block], g.between(1, 2)
    margins = [[g.between(0, 1), g.between(0, n - 1)] for n in block]
    if operator == "SPACE_TO_BATCH_ND":
        shape = [batch, *(np.multiply(counts, block) - np.sum(margins, 1)).tolist()]
    else:
        shape = [batch * math.prod(block), *counts]
    x = g.input(kind, [*shape, g.between(1, 3)])
    return g.op(operator, [x, g.constant(block), g.constant(margins)], g.like(x))


def starts(g, limits, kind="i32"):
    """Constant or not, and each from 0 to its limit."""
    draw = lambda _: [g.between(0, limit) for limit in limits]  # noqa: E731
    return g.feed(g.tensor(kind, [len(limits)]), draw) if g.flip() else g.constant(draw(0), kind)


@case("SLICE", ALL)
@case("DYNAMIC_UPDATE_SLICE", "f32 i1 i32 i64 qi8")
def block(g, operator, kind):
    x, index_kind = g.input(kind, g.shape(1)), g.pick("i32", "i64")
    sizes = [g.pick(n, g.between(1, n)) for n in x.shape]
    if operator != "SLICE":
        return g.op(
            operator, [x, same_kind(g, x, sizes), starts(g, x.shape, index_kind)], g.like(x)
        )
    begin = starts(g, np.subtract(x.shape, sizes), index_kind)
    if begin.index not in g.table.inputs:
        sizes = [g.pick(n, -1) for n in sizes]
    y = g.like(x, [] if -1 in sizes else sizes)
    return g.op(operator, [x, begin, g.constant(sizes, index_kind)], y)


@case("STRIDED_SLICE", ALL)
def strided_slice(g, operator, kind):
    x = g.input(kind, g.shape(1))
    parts = [(g.pick("range", "range", "shrinkAxis"), size) for size in x.shape]
    start, end = sorted(g.between(0, len(parts)) for _ in range(2))
    # LiteRT reads out of bounds after an ellipsis that stands for no axis.
    shortened = [*parts[:start], ("ellipsis", 1), *parts[end:]] if start < end else parts
    parts = g.pick(parts, parts[: max(end, 1)], shortened)
    if g.flip():
        parts.insert(g.between(0, len(parts)), ("newAxis", 1))
    fields = dict.fromkeys(("begin", "end", "ellipsis", "newAxis", "shrinkAxis"), 0)
    bounds = []
    for i, (part, size) in enumerate(parts):
        for mask in [name for name in ("begin", "end") if g.flip()] if part == "range" else [part]:
            fields[mask] |= 1 << i
        ends = sorted(g.between(-size - 1, size + 1) for _ in range(2))
        step = g.pick(1, 1, 2, -1, -2)
        bounds.append([*ends[:: np.sign(step)], step] if part == "range" else [g.axis(size), 0, 1])
    masks = {f"{name}Mask": mask for name, mask in fields.items()}
    return g.op(
        operator, [x, *map(g.constant, np.transpose(bounds))], g.like(x), "StridedSlice", **masks
    )


@case("STRIDED_SLICE", "f32_moving")
def moving_slice(g, operator, _):
    x = g.input("f32", g.shape(2))
    sizes, ones = [g.between(1, n) for n in x.shape], g.constant([1] * len(x.shape))
    if g.flip():
        inputs = [x, starts(g, np.subtract(x.shape, sizes)), g.constant(sizes), ones]
        return g.op(operator, inputs, g.like(x), "StridedSlice", offset=True)
    begin = starts(g, np.subtract(x.shape, 1))
    masks = {"shrinkAxisMask": 1, "beginMask": 14, "endMask": 14}
    return g.op(operator, [x, begin, begin, ones], g.like(x), "StridedSlice", **masks)


@case("GATHER", ALL)
def gather(g, operator, kind):
    x = g.input(kind, g.shape(1, 3))
    axis = g.between(0, len(x.shape) - 1)
    batch = g.between(0, axis)
    index = indices(g, x.shape[:batch] + g.shape(0, 2), x.shape[axis], g.pick("i16", "i32", "i64"))
    fields = {"axis": axis - g.pick(0, len(x.shape)), "batchDims": batch}
    if 0 < batch < len(index.shape) and g.flip():
        fields["batchDims"] -= len(index.shape)
    return g.op(operator, [x, index], g.like(x), "Gather", **fields)


@case("GATHER_ND", ALL)
@case("SCATTER_ND", "f32 i32 i64 i1 i8 ui8")
def by_coordinates(g, operator, kind):
    shape, places = g.shape(1, 3), g.shape(1, 2)
    depth = g.between(1, len(shape))
    index = indices(g, [*places, depth], min(shape[:depth]), "i32")
    if operator == "GATHER_ND":
        x = g.input(kind, shape)
        return g.op(operator, [x, index], g.like(x))
    updates = g.input(kind, places + shape[depth:], None if kind == "i1" else (0, 9))
    return g.op(operator, [index, updates, g.constant(shape)], g.tensor(kind))


@case("EMBEDDING_LOOKUP", "f32 qi8 hybrid hybrid_i4")
def embedding(g, operator, form):
    shape = [g.between(1, 9), 2 * g.between(1, 5)]
    index = g.input("i32", g.shape(1, 1), (0, shape[0] - 1))
    if form in ("f32", "qi8"):
        table = g.operand(form, shape)
        return g.op(operator, [index, table], g.like(table))
    kind = "qi8" if form == "hybrid" else "qi4"
    scales = [g.scale(0.1) for _ in range(g.pick(1, shape[0]))]
    table = g.constant(g.values(kind, shape), kind, scale=scales)
    return g.op(operator, [index, table], g.tensor("f32"))


@case("SPARSE_TO_DENSE", "f32 i32 i64 i8 ui8")
def sparse_to_dense(g, operator, kind):
    shape, count = g.shape(1), g.between(1, 5)
    index = indices(g, [count, len(shape)] if len(shape) > 1 else [count], min(shape), "i32")
    inputs = [index, g.constant(shape), g.input(kind, g.pick([], [count])), g.operand(kind, [])]
    return g.op(operator, inputs, g.tensor(kind), "SparseToDense", validateIndices=g.flip())


@case("SEGMENT_SUM UNSORTED_SEGMENT_SUM UNSORTED_SEGMENT_PROD", "f32 i32")
@case("UNSORTED_SEGMENT_MAX UNSORTED_SEGMENT_MIN", "f32 i32")
def segments(g, operator, kind):
    x = g.input(kind, g.shape(1, 3), (-2, 2))
    if operator == "SEGMENT_SUM":
        ids = np.cumsum([0] + [g.between(0, 1) for _ in range(x.shape[0] - 1)])
        return g.op(operator, [x, g.constant(ids)], g.like(x))
    ids = g.operand("i32", x.shape[: g.between(1, len(x.shape))], (-1, 3))
    return g.op(operator, [x, ids, g.constant(g.between(4, 5))], g.like(x))


@case("ONE_HOT", "f32 i1 i8 ui8 i32 i64")
def one_hot(g, operator, kind):
    index = g.input(g.pick("i32", "i64"), g.shape(0, 3), (-2, 5))
    inputs = [index, g.constant(g.between(1, 5)), g.operand(kind, []), g.operand(kind, [])]
    return g.op(operator, inputs, g.tensor(kind), "OneHot", axis=g.between(-1, len(index.shape)))


@case("REVERSE_SEQUENCE", "f32 i16 i32 i64 ui8")
def reverse_sequence(g, operator, kind):
    x = g.input(kind, g.shape(2))
    time, batch = g.model.rng.permutation(len(x.shape))[:2]
    lengths = indices(g, [x.shape[batch]], x.shape[time] + 1)
    return g.op(operator, [x, lengths], g.like(x), "ReverseSequence", seqDim=time, batchDim=batch)


@case("MATRIX_DIAG MATRIX_SET_DIAG", "f32 i8 ui8 i16 i32 i64")
def diagonal(g, operator, kind):
    x = g.input(kind, g.shape(2, 3))
    more = [same_kind(g, x, [*x.shape[:-2], min(x.shape[-2:])])] * (operator != "MATRIX_DIAG")
    return g.op(operator, [x, *more], g.like(x))


@case("DENSIFY", "f32 f16 i8")
def densify(g, operator, kind):
    """The last axis is compressed, and may be cut into blocks."""
    rows, blocks, width = g.shape(1, 3), g.between(1, 5), g.pick(1, 1, 2, 4)
    is_kept = g.values("i1", [math.prod(rows), blocks])
    is_kept[0, 0] = True
    code, type_ = g.pick((1, "Int32"), (2, "Uint16"), (3, "Uint8"))
    code, type_ = (code, type_) if is_kept.size < 256 else (1, "Int32")
    vector = getattr(schema, f"{type_}VectorT")
    compressed = make(
        schema.DimensionMetadataT,
        format=1,
        arraySegmentsType=code,
        arraySegments=make(vector, values=[0, *np.cumsum(is_kept.sum(1)).tolist()]),
        arrayIndicesType=code,
        arrayIndices=make(vector, values=np.nonzero(is_kept)[1].tolist()),
    )
    *outer, inner = (make(schema.DimensionMetadataT, denseSize=n) for n in [*rows, width])
    levels = [*outer, compressed] + [inner] * (width > 1)
    sparsity = make(schema.SparsityParametersT, dimMetadata=levels)
    sparsity.traversalOrder = list(range(len(levels)))
    sparsity.blockMap = [len(rows)] * (width > 1)
    values = g.values(kind, [is_kept.sum() * width])
    x = g.constant(values, kind, shape=[*rows, blocks * width], sparsity=sparsity)
    return g.op(operator, [x], g.like(x))
