"""Convolutions and pools."""

import math

import numpy as np


def _window(s, rank, dilates=True, automatic=True):
    """Attributes, and the sizes of an image that the window fits."""
    kernel = s.integers(1, 4, rank)
    mode = s.pick("SAME_UPPER", "SAME_LOWER", "VALID") if automatic and s.chance(0.35) else None
    is_same = mode in {"SAME_UPPER", "SAME_LOWER"}
    # ONNX Runtime neither dilates such windows nor lets their padding be none.
    dilations = s.maybe(s.integers(1, 3, rank), 0.4) if dilates and not is_same else None
    strides = [s.integer(1, k if is_same else 3) for k in kernel]
    spans = [(k - 1) * d + 1 for k, d in zip(kernel, dilations or [1] * rank, strict=True)]
    attributes = {
        "kernel_shape": kernel,
        "strides": s.maybe(strides, 0.7),
        "dilations": dilations,
        "auto_pad": mode,
        "pads": None if mode else s.maybe([s.integer(0, k - 1) for k in kernel * 2], 0.7),
    }
    return attributes, [span + s.integer(0, 9 - 2 * rank) for span in spans]


def _channels(s):
    """Groups, and the inputs and outputs of each."""
    return s.pick(
        (1, s.integer(1, 9), s.integer(1, 18)),
        (s.integer(2, 9), 1, s.integer(1, 2)),
        tuple(s.integers(2, 3, 3)),
    )


def _places(attributes, sizes):
    rank = len(sizes)
    strides, dilations = (attributes[name] or [1] * rank for name in ("strides", "dilations"))
    pads, kernel = attributes["pads"] or [0] * 2 * rank, attributes["kernel_shape"]
    return [
        (size + pads[d] + pads[rank + d] - (kernel[d] - 1) * dilations[d] - 1) // strides[d] + 1
        for d, size in enumerate(sizes)
    ]


def conv(s):
    s.opset(7, 11, 22)
    attributes, sizes = _window(s, s.pick(1, 2, 2, 3))
    groups, inputs, outputs = _channels(s)
    x = s.input(s.integer(1, 2), groups * inputs, *sizes)
    w = s.weights(groups * outputs, inputs, *attributes["kernel_shape"])
    attributes["kernel_shape"] = s.maybe(attributes["kernel_shape"])
    return s.op("Conv", x, w, s.maybe(s.weights(groups * outputs)), group=groups, **attributes)


def conv_transpose(s):
    s.opset(11, 22)
    rank = s.pick(1, 2, 2, 3)
    attributes, sizes = _window(s, rank)
    kernel, strides = attributes["kernel_shape"], attributes["strides"] or [1] * rank
    extras = [s.integer(0, stride - 1) for stride in strides]
    if attributes["auto_pad"] in {None, "VALID"}:
        attributes["output_padding"] = s.maybe(extras)
    if not attributes["pads"] and s.chance(0.4):
        parts = zip(sizes, strides, kernel, attributes["dilations"] or [1] * rank, strict=True)
        attributes["output_shape"] = [
            (size - 1) * stride + (k - 1) * d + 1 + s.integer(1 - k, stride - 1)
            for size, stride, k, d in parts
        ]
    groups, inputs, outputs = _channels(s)
    x = s.input(s.integer(1, 2), groups * inputs, *sizes)
    w, bias = s.weights(groups * inputs, outputs, *kernel), s.maybe(s.floats(groups * outputs))
    return s.op("ConvTranspose", x, w, bias, group=groups, **attributes)


def deform_conv(s):
    attributes, sizes = _window(s, 2, automatic=False)
    groups, inputs, outputs = _channels(s)
    batch, kernel, places = s.integer(1, 2), attributes["kernel_shape"], _places(attributes, sizes)
    offset_groups = s.pick(1, groups, inputs)
    taps = offset_groups * math.prod(kernel)
    return s.op(
        "DeformConv",
        s.input(batch, groups * inputs, *sizes),
        s.weights(groups * outputs, inputs, *kernel),
        s.input(batch, 2 * taps, *places),
        s.maybe(s.floats(groups * outputs)),
        s.maybe(s.input(batch, taps, *places)),
        group=groups,
        offset_group=offset_groups,
        **attributes,
    )


def _pool(s, opset, dilates_from, ceils_from):
    attributes, sizes = _window(s, s.pick(1, 2, 2, 3), dilates=opset >= dilates_from)
    if opset >= ceils_from and not attributes["auto_pad"]:
        attributes["ceil_mode"] = s.integer(0, 1)
    return attributes, (s.integer(1, 2), s.integer(1, 9), *sizes)


def max_pool(s):
    opset = s.opset(8, 10, 12, 22)
    attributes, shape = _pool(s, opset, 10, 10)
    if opset >= 12 and s.chance(0.3):
        dtype = s.pick(np.int8, np.uint8)
        x = s.given(lambda: s.whole(dtype, *shape, low=np.iinfo(dtype).min + 1))
    else:
        x = s.given(lambda: np.round(2 * s.floats(*shape)))  # with ties
    order = s.maybe(s.integer(0, 1))
    return s.op("MaxPool", x, outputs=s.integer(1, 2), storage_order=order, **attributes)


def average_pool(s):
    attributes, shape = _pool(s, s.opset(7, 10, 11, 19, 22), 19, 10)
    counts = s.maybe(s.integer(0, 1), 0.8)
    if attributes["dilations"] and not attributes["auto_pad"]:
        attributes["pads"] = attributes["pads"] or [0] * 2 * (len(shape) - 2)
    return s.op("AveragePool", s.input(*shape), count_include_pad=counts, **attributes)


def other_pools(s):
    attributes, shape = _pool(s, s.opset(11, 18, 22), 18, 18)
    x, p = s.input(*shape), s.maybe(s.integer(1, 3))
    outputs = [s.op("LpPool", x, p=p, **attributes)]
    if s.opsets[""] < 22:
        outputs.append(s.op("GlobalLpPool", x, p=p))
    return [*outputs, s.op("GlobalAveragePool", x), s.op("GlobalMaxPool", x)]


def max_unpool(s):
    s.opset(9, 11, 22)
    kernel = s.integers(1, 3, s.integer(1, 3))
    shape = (2, 3, *(k * s.integer(1, 3) + s.integer(0, k - 1) for k in kernel))
    window = {"kernel_shape": kernel, "strides": kernel}
    maxima, indices = s.op("MaxPool", s.input(*shape), outputs=2, **window)
    return s.op("MaxUnpool", maxima, indices, np.array(shape), **window)


def max_roi_pool(s):
    s.opset(7, 21)
    count = s.integer(1, 4)

    def regions():
        corners = s.uniform(-3, 8, count, 2)
        images = np.round(s.uniform(0, 1, count, 1))
        return np.hstack([images, corners, corners + s.uniform(-1, 9, count, 2)])

    x, bins = s.input(2, s.integer(1, 3), *s.integers(2, 9, 2)), s.integers(1, 4, 2)
    return s.op("MaxRoiPool", x, s.given(regions), pooled_shape=bins, spatial_scale=s.maybe(0.5))


def col2im(s):
    attributes, sizes = _window(s, s.integer(2, 3), automatic=False)
    places = math.prod(_places(attributes, sizes))
    block = attributes.pop("kernel_shape")
    s.by_reference = len(block) == 3  # which ONNX Runtime dilates wrongly
    x = s.input(s.integer(1, 2), s.integer(1, 3) * math.prod(block), places)
    return s.op("Col2Im", x, np.array(sizes), np.array(block), **attributes)
