"""How differential.py extends a graph. A recipe takes the graph and the array that it has so far,
and adds one operator. It may write an invalid one, which the oracles then turn down."""

import numpy as np
from onnx import helper

EXACT, INEXACT, MOVES = "exact", "inexact", "moves"
RECIPES = {}
INT64 = np.iinfo(np.int64)


def recipe(kind, operators):
    def register(function):
        RECIPES.update(dict.fromkeys(operators.split(), (kind, function)))
        return function

    return register


def axis_of(g, rank):
    return g.number(-rank if g.opset >= 11 else 0, rank - 1)


def some_axes(g, rank):
    axes = g.rng.permutation(rank)[: g.number(1, rank)]
    return [int(axis) - rank * (g.opset >= 11 and g.maybe()) for axis in axes]


def broadcastable(g, x):
    shape = [1 if g.maybe(0.3) else g.number(1, 3) if size == 1 else size for size in x.shape]
    return shape[g.number(0, x.ndim) :] if g.maybe() else shape


def moved(g, opset, **lists):
    """Inputs and attributes for lists that became inputs in an opset."""
    if g.opset < opset:
        return [], {name: items for name, items in lists.items() if items is not None}
    return ["" if items is None else g.constant(items) for items in lists.values()], {}


@recipe(EXACT, "Abs Neg Floor Ceil Round Sign Not BitwiseNot IsNaN Relu Sqrt Reciprocal Dropout")
@recipe(INEXACT, "Exp Log Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Erf Sigmoid")
@recipe(INEXACT, "Softplus Softsign HardSwish Mish")
@recipe(MOVES, "Identity")
def plain(g, op, x):
    g.add(op)


@recipe(INEXACT, "Elu Selu Celu HardSigmoid Swish")
@recipe(EXACT, "LeakyRelu ThresholdedRelu")
def with_alpha(g, op, x):
    g.add(op, alpha=g.choice([None, 0.25, 1.5]))


@recipe(EXACT, "Shrink")
def shrink(g, op, x):
    g.add(op, bias=g.choice([None, 0.5]), lambd=g.choice([None, 1.0]))


@recipe(INEXACT, "Gelu")
def gelu(g, op, x):
    g.add(op, approximate=g.choice([None, "tanh"]))


@recipe(EXACT, "IsInf")
def is_inf(g, op, x):
    g.add(op, detect_negative=g.flag(), detect_positive=g.flag())


@recipe(EXACT, "Add Sub Mul And Or Xor BitwiseAnd BitwiseOr BitwiseXor PRelu")
@recipe(EXACT, "Equal Less LessOrEqual Greater GreaterOrEqual")
def binary(g, op, x):
    g.add(op, g.operand(broadcastable(g, x), x.dtype))


@recipe(EXACT, "Div Mod")
def division(g, op, x):
    divisor = g.values(broadcastable(g, x), x.dtype)
    if x.dtype.kind in "iu":  # these trap in the oracles
        divisor[(divisor == 0) | (divisor == -1)] = 3
    g.add(op, g.given(divisor), fmod=g.flag() if op == "Mod" else None)


@recipe(EXACT, "Max Min")
@recipe(INEXACT, "Sum Mean")
def variadic(g, op, x):
    g.add(op, *(g.operand(broadcastable(g, x), x.dtype) for _ in range(g.number(0, 2))))


@recipe(INEXACT, "Pow")
def power(g, op, x):
    choices = [0, 1, 2, 3] + [-1, -2, 0.5, -0.5, 2.5] * (x.dtype.kind == "f")
    dtype = g.choice([x.dtype, np.float32, np.int64])
    g.add(op, g.given(np.asarray(g.rng.choice(choices, broadcastable(g, x))).astype(dtype)))


@recipe(EXACT, "BitShift")
def shift(g, op, x):
    counts = g.rng.integers(0, 8 * x.itemsize + 2 * (g.opset >= 28), broadcastable(g, x))
    g.add(op, g.given(counts.astype(x.dtype)), direction=g.choice(["LEFT", "RIGHT"]))


@recipe(EXACT, "Clip")
def clip(g, op, x):
    bounds = [g.values((), x.dtype, edges=0) if g.maybe(0.8) else None for _ in range(2)]
    if g.opset >= 11:
        g.add(op, *("" if bound is None else g.given(bound) for bound in bounds))
    else:
        low, high = (None if bound is None else float(bound) for bound in bounds)
        g.add(op, min=low, max=high)


@recipe(EXACT, "Cast CastLike BitCast")
def cast(g, op, x):
    to = g.dtype()
    if x.dtype.kind == "f" and to.kind in "iu" and op != "BitCast":  # else it is undefined
        whole = np.trunc(x.astype(np.float64))
        if not np.all((whole >= np.iinfo(to).min) & (whole + 1 <= np.iinfo(to).max)):
            to = np.dtype(bool)
    if op == "CastLike":
        g.add(op, g.operand([1], to))
    else:
        g.add(op, to=helper.np_dtype_to_tensor_dtype(to))


@recipe(MOVES, "Where")
def where(g, op, x):
    other = g.operand(broadcastable(g, x), x.dtype)
    g.add(op, other, before=[g.operand(broadcastable(g, x), bool)])


@recipe(MOVES, "Transpose")
def transpose(g, op, x):
    g.add(op, perm=g.rng.permutation(x.ndim).tolist() if x.ndim and g.maybe(0.8) else None)


@recipe(MOVES, "Reshape")
def reshape(g, op, x):
    shape = g.rng.permutation(x.shape).tolist() + [1] * g.maybe()
    shape = [0 if (size,) == x.shape[d : d + 1] else size for d, size in enumerate(shape)]
    start = g.number(0, len(shape))
    shape[start : start + 2] = [-1] * g.maybe(0.7) or shape[start : start + 2]
    g.add(op, g.constant(shape), allowzero=g.flag() if g.opset >= 14 else None)


@recipe(MOVES, "Flatten")
def flatten(g, op, x):
    g.add(op, axis=g.number(-x.ndim * (g.opset >= 11), x.ndim))


@recipe(MOVES, "Squeeze Unsqueeze")
def squeeze(g, op, x):
    axes = [axis for axis, size in enumerate(x.shape) if size == 1 and g.maybe()] or None
    inputs, attributes = moved(
        g, 13, axes=axes if op == "Squeeze" else some_axes(g, x.ndim + 2)[:2]
    )
    g.add(op, *filter(None, inputs), **attributes)


@recipe(MOVES, "Expand Tile")
def repeat(g, op, x):
    repeats = [g.number(g.maybe(0.9), 2) for _ in x.shape]
    g.add(op, g.constant(repeats if op == "Tile" else [2] * g.maybe() + broadcastable(g, x)))


@recipe(MOVES, "Concat")
def concat(g, op, x):
    axis, shape = axis_of(g, x.ndim), list(x.shape)
    shape[axis] = g.number(0, 3)
    g.add(op, g.operand(shape, x.dtype), *[g.last] * g.maybe(), axis=axis)


@recipe(MOVES, "Split")
def split(g, op, x):
    axis, count = axis_of(g, x.ndim), g.number(1, 3)
    cuts = np.sort(g.rng.integers(0, x.shape[axis] + 1, count - 1))
    sizes = np.diff([0, *cuts, x.shape[axis]]).tolist() if g.maybe() else None
    inputs, attributes = moved(g, 13, split=sizes)
    parts = count if g.opset >= 18 and not sizes else None
    g.add(op, *filter(None, inputs), outputs=count, axis=axis, num_outputs=parts, **attributes)


@recipe(MOVES, "Slice")
def slice_(g, op, x):
    axes = some_axes(g, x.ndim)
    far = [INT64.min, INT64.max, -(2**31), 2**31 - 1]
    starts, ends = (
        [g.choice(far) if g.maybe(0.3) else g.number(-6, 6) for _ in axes] for _ in range(2)
    )
    steps = [g.choice([1, 1, 2, 3, -1, -2, 2**40]) for _ in axes] if g.opset >= 10 else None
    axes = axes if g.maybe(0.8) else None
    inputs, attributes = moved(g, 10, starts=starts, ends=ends, axes=axes, steps=steps)
    g.add(op, *inputs, **attributes)


@recipe(MOVES, "Pad")
def pad(g, op, x):
    mode = g.choice(["constant", "edge", "reflect"] + ["wrap"] * (g.opset >= 19))
    axes = some_axes(g, x.ndim) if g.opset >= 18 and g.maybe() else None
    least = -1 if mode == "constant" else 0
    pads = [g.number(least, 3) for _ in range(2 * len(axes or x.shape))]
    if g.opset < 11:
        g.add(op, mode=mode, pads=pads, value=g.choice([None, 1.5]))
    else:
        filler = g.operand((), x.dtype) if g.maybe() else ""
        g.add(op, g.constant(pads), filler, *([g.constant(axes)] if axes else []), mode=mode)


@recipe(MOVES, "CenterCropPad")
def crop(g, op, x):
    axes = some_axes(g, x.ndim)
    g.add(op, g.constant([g.number(1, 6) for _ in axes]), axes=axes)


@recipe(MOVES, "DepthToSpace SpaceToDepth")
def blocks(g, op, x):
    g.add("Reshape", g.constant([1, 1, x.shape[0], -1]))
    g.add("Concat", g.operand([1, 3, x.shape[0], x[0].size], x.dtype), axis=1)
    g.add("Tile", g.constant([2, 2, 2, 2]))
    g.add(op, blocksize=2, mode=g.choice([None, "CRD"]))


def indices_into(g, sizes, shape):
    indices = g.rng.integers(-np.asarray(sizes) * (g.opset >= 11), sizes, shape)
    return np.asarray(indices, g.choice([np.int32, np.int64, np.int64]))


@recipe(MOVES, "Gather GatherElements")
def gather(g, op, x):
    axis = axis_of(g, x.ndim)
    shape = g.shape(2) if op == "Gather" else list(x.shape)
    if op == "GatherElements":
        shape[axis] = g.number(1, 4)
    g.add(op, g.given(indices_into(g, x.shape[axis], shape)), axis=axis)


@recipe(MOVES, "GatherND")
def gather_nd(g, op, x):
    batch = g.number(0, x.ndim - 1) if g.opset >= 12 else 0
    sizes = x.shape[batch : g.number(batch + 1, x.ndim)]
    indices = indices_into(g, sizes, [*x.shape[:batch], *g.shape(2), len(sizes)])
    g.add(op, g.given(indices), batch_dims=batch or None)


@recipe(INEXACT, "Scatter ScatterElements ScatterND")
def scatter(g, op, x):
    since = {None: 0, "add": 16, "mul": 16, "max": 18, "min": 18, "mean": 29}
    reduction = g.choice([name for name, opset in since.items() if opset <= g.opset])
    axis, count = axis_of(g, x.ndim), g.number(1, 4) if reduction else 1
    if op == "ScatterND":
        depth = g.number(1, x.ndim)
        indices = indices_into(g, x.shape[:depth], [count, depth])
        shape, axis = [count, *x.shape[depth:]], None
    else:
        shape = [count if d == axis % x.ndim else g.number(1, n) for d, n in enumerate(x.shape)]
        indices = indices_into(g, x.shape[axis], shape)
    g.add(op, g.given(indices), g.operand(shape, x.dtype), axis=axis, reduction=reduction)


@recipe(MOVES, "Compress")
def compress(g, op, x):
    axis = axis_of(g, x.ndim) if g.maybe() else None
    length = g.number(1, x.size if axis is None else x.shape[axis])
    g.add(op, g.constant(g.values([length], bool), bool), axis=axis)


@recipe(MOVES, "ReverseSequence")
def reverse_sequence(g, op, x):
    time = g.number(0, 1)
    lengths = g.rng.integers(1, x.shape[time] + 1, x.shape[1 - time])
    g.add(op, g.given(lengths), time_axis=time, batch_axis=1 - time)


@recipe(MOVES, "Trilu")
def trilu(g, op, x):
    g.add(op, g.given(np.array(g.choice([-2, -1, 0, 1, 3, 2**40]))), upper=g.flag())


@recipe(EXACT, "OneHot")
def one_hot(g, op, x):
    indices = g.given(g.rng.integers(-5 * (g.opset >= 11), 6, g.shape(2)))
    g.add("Reshape", g.constant([-1]))
    g.add("Gather", g.constant([0, x.size - 1]))
    g.add(op, before=[indices, g.constant(3)], axis=g.choice([None, 0]))


@recipe(EXACT, "EyeLike")
def eye_like(g, op, x):
    g.add(op, k=g.number(-2, 2))


@recipe(EXACT, "Shape Size")
def shape(g, op, x):
    ends = {end: g.number(-5, 5) for end in ("start", "end") if g.opset >= 15 and g.maybe()}
    g.add(op, **(ends if op == "Shape" else {}))


@recipe(EXACT, "ReduceMax ReduceMin")
@recipe(INEXACT, "ReduceSum ReduceMean ReduceProd ReduceL1 ReduceL2 ReduceSumSquare")
@recipe(INEXACT, "ReduceLogSum ReduceLogSumExp")
def reduce(g, op, x):
    opset = 13 if op == "ReduceSum" else 18
    inputs, attributes = moved(g, opset, axes=some_axes(g, x.ndim) if g.maybe(0.7) else None)
    no_axes = g.flag() if g.opset >= opset else None
    g.add(op, *filter(None, inputs), keepdims=g.flag(), noop_with_empty_axes=no_axes, **attributes)


@recipe(EXACT, "ArgMax ArgMin")
def arg_extreme(g, op, x):
    last = g.flag() if g.opset >= 12 else None
    g.add(op, axis=axis_of(g, x.ndim), keepdims=g.flag(), select_last_index=last)


@recipe(EXACT, "TopK")
def top_k(g, op, x):
    axis = axis_of(g, x.ndim)
    k, largest = g.number(1, x.shape[axis]), g.flag() if g.opset >= 11 else None
    inputs, attributes = ([g.constant([k])], {}) if g.opset >= 10 else ([], {"k": k})
    g.add(op, *inputs, outputs=2, axis=axis, largest=largest, **attributes)


@recipe(INEXACT, "CumSum CumProd")
def cumulative(g, op, x):
    g.add(op, g.constant(axis_of(g, x.ndim)), exclusive=g.flag(), reverse=g.flag())
