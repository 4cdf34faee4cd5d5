"""Products, normalisations, attention and Fourier transforms."""

import numpy as np


def gemm(s):
    opset = s.opset(7, 9, 11, 13)
    m, k, n = s.integers(1, 20, 3)
    flips_a, flips_b = s.integers(0, 1, 2)
    c = s.weights(*s.pick((), (1,), (n,), (n,), (1, n), (m, 1), (m, n)))
    return s.op(
        "Gemm",
        s.input(*((k, m) if flips_a else (m, k))),
        s.weights(*((n, k) if flips_b else (k, n))),
        c if opset < 11 else s.maybe(c, 0.8),
        transA=flips_a,
        transB=flips_b,
        alpha=s.pick(None, None, 0.5, -2.0),
        beta=s.pick(None, None, 0.0, 1.5),
    )


def matmul(s):
    m, k, n = s.integers(1, 12, 3)
    a = s.pick((k,), (m, k), (3, m, k), (2, 1, m, k))
    b = s.pick((k,), (k, n), (3, k, n), (1, k, n))
    if s.chance(0.2):
        dtype = s.pick(np.int32, np.int64)
        x, y = (s.given(lambda z=z: s.whole(dtype, *z, low=-999, high=999)) for z in (a, b))
        return s.op("MatMul", x, y)
    return s.op("MatMul", s.input(*a), s.weights(*b))


def einsum(s):
    s.by_reference = True
    sizes = dict(zip("aBcdE", s.integers(1, 4, 5), strict=True))
    terms = [[s.pick(*sizes) for _ in range(s.integer(1, 3))] for _ in range(s.integer(1, 3))]
    inputs, texts = [], []
    for term in terms:
        batch = s.pick((), (2,), (1,), (3, 2)) if s.chance(0.3) else None
        at = s.integer(0, len(term))
        shape = [sizes[label] for label in term]
        inputs.append(s.input(*shape[:at], *(batch or ()), *shape[at:]))
        texts.append("".join(term[:at]) + ("" if batch is None else "...") + "".join(term[at:]))
    equation = ", ".join(texts)
    if s.chance(0.7):
        kept = [label for label in sizes if label in equation and s.chance()]
        equation += " -> " + "".join(s.rng.permutation(kept + ["..."] * ("." in equation)))
    return s.op("Einsum", *inputs, equation=equation)


def det(s):
    size = s.integer(1, 6)
    shape = (*s.integers(1, 3, s.integer(0, 2)), size, size)
    # Small whole numbers give zero pivots and singular matrices.
    s.atol = 1e-3
    return s.op("Det", s.given(lambda: np.round(s.floats(*shape))))


def normalization(s):
    opset = s.opset(9, 15, 21, 23)
    groups = s.integer(1, 3)
    channels = groups * s.integer(1, 4)
    shape = (s.integer(1, 2), channels, *s.integers(3, 5, s.integer(1, 3)))
    x, epsilon = s.input(*shape), s.maybe(0.01)
    scale, bias, mean = (s.weights(channels) for _ in range(3))
    axis = s.integer(-len(shape), len(shape) - 1)
    variance = s.uniform(0.1, 2, channels)
    outputs = [
        s.op("BatchNormalization", x, scale, bias, mean, variance, epsilon=epsilon),
        s.op("InstanceNormalization", x, scale, bias, epsilon=epsilon),
        s.op("LpNormalization", x, axis=axis, p=s.integer(1, 2)),
        s.op("MeanVarianceNormalization", x, axes=[0, *range(2, len(shape))]),
    ]
    kernel = [1] * (len(shape) - 2)
    for weights, group in (
        (s.floats(channels, channels, *kernel), 1),
        (s.floats(channels, 1, *kernel), channels),
    ):
        sums = s.op("Conv", x, weights, s.maybe(s.floats(channels)), group=group)
        outputs.append(s.op("BatchNormalization", sums, scale, bias, mean, variance))
    if len(shape) == 4:
        outputs.append(s.op("LRN", x, size=s.pick(1, 3, 5), alpha=0.5, beta=s.maybe(0.6), bias=2.0))
    trailing = {"axis": axis, "epsilon": epsilon}
    if opset >= 21:
        outputs.append(s.op("GroupNormalization", x, scale, bias, num_groups=groups))
        affine = s.floats(*shape[axis:]), s.maybe(s.floats(*shape[axis:]))
        outputs += s.op("LayerNormalization", x, *affine, outputs=3, **trailing)
    if opset >= 23:
        outputs.append(s.op("RMSNormalization", x, s.floats(*shape[axis:]), **trailing))
    return outputs


def softmax(s):
    s.opset(7, 11, 13)
    shape = s.integers(1, 5, s.integer(2, 4))
    x = s.given(lambda: np.round(s.pick(2, 100) * s.floats(*shape)))
    axis = s.maybe(s.integer(-len(shape), len(shape) - 1), 0.8)
    return [s.op(kind, x, axis=axis) for kind in ("Softmax", "LogSoftmax", "Hardmax")]


def attention(s):
    s.opset(23)
    batch, kv_heads, queries, keys, size = s.integers(1, 3, 5)
    heads, past = kv_heads * s.integer(1, 3), s.pick(0, 0, 2)
    shapes = [(heads, queries, size), (kv_heads, keys, size), (kv_heads, keys, size + 1)]
    counts = {"q_num_heads": heads, "kv_num_heads": kv_heads} if s.chance() else {}
    inputs = [s.input(batch, *((n, h * d) if counts else (h, n, d))) for h, n, d in shapes]
    mask = s.maybe(s.input(*s.pick((), (batch, 1), (batch, heads)), queries, keys + past))
    pasts = [s.input(batch, h, past, d) for h, _, d in shapes[1:]] if past else []
    options = {"is_causal": s.integer(0, 1), "scale": s.maybe(0.3), "softcap": s.maybe(1.5)}
    # With a past, ONNX Runtime does not always put the causal diagonal where ONNX does.
    s.by_reference = bool(past and options["is_causal"])
    return s.op("Attention", *inputs, mask, *pasts, outputs=3 if past else 1, **options, **counts)


def dft(s):
    s.by_reference, s.atol = True, 1e-3
    opset = s.opset(17, 20)
    inverse, one_sided = s.integers(0, 1, 2)
    shape, axis = s.integers(1, 3, s.integer(2, 3)), s.integer(0, 1)
    shape[axis] = s.pick(2, 7, 16, 37, 64, 74, 400, 1155, 2048)
    x = s.input(*shape, 1 + inverse if one_sided else s.integer(1, 2))
    length = s.maybe(np.int64(shape[axis] + s.integer(-1, 3)))
    options = {"inverse": inverse, "onesided": one_sided}
    if opset < 20:
        return s.op("DFT", x, length, axis=axis, **options)
    return s.op("DFT", x, length, np.int64(axis), **options)


def spectrogram(s):
    s.by_reference, s.atol = True, 1e-3
    length, step = s.pick(8, 30, 64, 100), np.int64(s.pick(1, 4, 10, 25, 130))
    kind = s.pick("HannWindow", "HammingWindow", "BlackmanWindow")
    window = s.op(kind, np.int64(length), periodic=s.integer(0, 1))
    signal = s.input(s.integer(1, 2), length + s.integer(0, 150), 1)
    frames = s.op("STFT", signal, step, s.maybe(window), np.int64(length), onesided=s.integer(0, 1))
    sizes = np.int64([s.integer(1, 12), length, 8000])
    return [frames, s.op("MelWeightMatrix", *sizes, s.uniform(0, 300), s.uniform(2000, 4000))]
