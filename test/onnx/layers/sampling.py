"""Resizing and sampling."""

import numpy as np


def _scales(s, count):
    return np.float32([s.pick(0.4, 0.5, 0.6, 0.7, 1, 1.3, 1.5, 2, 2, 2.5, 3) for _ in range(count)])


def resize(s):
    opset = s.opset(11, 13, 18, 19, 19)
    mode = s.pick("nearest", "nearest", "linear", "linear", "cubic")
    coordinates = s.pick(
        None,
        "pytorch_half_pixel",
        "align_corners",
        "asymmetric",
        "tf_crop_and_resize",
        {11: "tf_half_pixel_for_nn", 19: "half_pixel_symmetric"}.get(opset, "half_pixel"),
    )
    rank = 2 if mode == "cubic" else s.pick(2, 2, 3)
    shape = [s.integer(1, 2), s.integer(1, 5), *s.integers(3, 11, rank)]
    attributes = {"mode": mode, "coordinate_transformation_mode": coordinates}
    if mode == "nearest":
        attributes["nearest_mode"] = s.pick(None, "round_prefer_ceil", "floor", "ceil")
    if mode == "cubic":
        attributes |= {"cubic_coeff_a": s.maybe(-0.5), "exclude_outside": s.integer(0, 1)}
    if opset >= 18 and mode != "nearest" and coordinates != "tf_crop_and_resize":
        attributes["antialias"] = s.integer(0, 1)
        s.by_reference = bool(attributes["antialias"])
    names_axes = opset >= 18 and s.chance(0.4)
    kept = 0 if names_axes else 2
    if names_axes:
        attributes["axes"] = list(range(2, len(shape)))

    roi = scales = np.float32([]) if opset == 11 else None
    sizes = None
    if coordinates == "tf_crop_and_resize":
        starts, ends = s.uniform(-0.2, 0.4, rank), s.uniform(0.6, 1.2, rank)
        roi = np.float32([*[0] * kept, *starts, *[1] * kept, *ends])
        attributes["extrapolation_value"] = s.maybe(7.0)
        s.by_reference = True  # ONNX Runtime does not crop an axis that keeps its size
    if coordinates == "tf_crop_and_resize" or s.chance():
        sizes = np.int64([*shape[:kept], *s.integers(1, 17, rank)])
        if names_axes:
            attributes["keep_aspect_ratio_policy"] = s.pick(None, "not_larger", "not_smaller")
            sizes += 2
    else:
        scales = np.float32([*[1] * kept, *_scales(s, rank)])
    return s.op("Resize", s.input(*shape), roi, scales, sizes, **attributes)


def upsample(s):
    opset = s.opset(7, 9, 10)
    x, mode = s.input(1, s.integer(1, 5), *s.integers(3, 9, 2)), s.pick(None, "linear")
    # ONNX Runtime ignores scales that change no size.
    scales = np.float32([1, 1, *s.rng.permutation([*_scales(s, 1), s.pick(1.5, 2, 3.3)])])
    if opset == 10:
        return s.op("Resize", x, scales, mode=mode)
    scales = np.maximum(scales, 1)
    if opset == 9:
        return s.op("Upsample", x, scales, mode=mode)
    return s.op("Upsample", x, scales=scales, mode=mode)


def grid_sample(s):
    opset = s.opset(16, 20, 22)
    rank = 2 if opset == 16 else s.pick(2, 2, 3)
    mode = s.pick("nearest", "linear", "cubic" if rank == 2 else "linear")
    batch, sizes, aligns = s.integer(1, 2), s.integers(2, 5, rank), s.integer(0, 1)
    if opset >= 20 and s.chance():
        size = np.int64([batch, 1, *sizes])
        grid = s.op("AffineGrid", s.input(batch, rank, rank + 1), size, align_corners=aligns)
    else:
        grid = s.given(lambda: s.uniform(-3, 3, batch, *sizes, rank))
    return s.op(
        "GridSample",
        s.input(batch, s.integer(1, 4), *s.integers(2, 6, rank)),
        grid,
        mode="bi" + mode if opset == 16 and mode != "nearest" else mode,
        padding_mode=s.pick(None, "border", "reflection"),
        align_corners=aligns,
    )


def roi_align(s):
    opset = s.opset(10, 16)
    count, reach = s.integer(1, 4), s.pick(3, 12, 90)

    def regions():
        corners = s.uniform(-reach / 2, 5, count, 2)
        return np.hstack([corners, corners + s.uniform(0, reach, count, 2)])

    return s.op(
        "RoiAlign",
        s.input(2, s.integer(1, 3), *s.integers(2, 8, 2)),
        s.given(regions),
        s.given(lambda: s.whole(np.int64, count, low=0, high=1)),
        mode=s.pick("avg", "max"),
        output_height=s.integer(1, 3),
        output_width=s.integer(1, 3),
        sampling_ratio=s.integer(0, 2),
        spatial_scale=s.maybe(0.5),
        coordinate_transformation_mode=s.maybe("output_half_pixel") if opset >= 16 else None,
    )
