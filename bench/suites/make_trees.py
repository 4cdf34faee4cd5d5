"""usage: make_trees.py train LIBRARY TREES | tl2cgen FOLDER QUANTIZE | lleaves FOLDER

Trains a regressor with its library's defaults on seeded data, or compiles a trained one with a
peer. Either writes to the working directory.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import treelite

FEATURES, TRAINING_ROWS, TIMED_ROWS = 30, 5000, 1024
# One function for a large model takes minutes to compile, so both peers get it in pieces.
UNIT_BYTES, UNIT_TREES = 10_000, 100


def samples(count: int, seed: int) -> Any:
    """Features of very different scales, a third of them counts."""
    values = np.random.default_rng(seed).normal(1, 1, (count, FEATURES))
    values *= np.geomspace(0.1, 100, FEATURES)
    values[:, 2::3] = values[:, 2::3].round()
    return np.float32(values)


def train(library: str, trees: str) -> None:
    import lightgbm
    import onnxmltools
    import skl2onnx
    import xgboost
    from onnxmltools.convert.common.data_types import FloatTensorType
    from sklearn import ensemble

    random, features = np.random.default_rng(0), samples(TRAINING_ROWS, 1)
    mixed = (features / features.std(axis=0) - 1) @ random.normal(0, 0.3, (FEATURES, 8))
    targets = np.tanh(mixed) @ random.normal(size=8) + random.normal(0, 0.1, TRAINING_ROWS)
    inputs = [("X", FloatTensorType([None, FEATURES]))]
    if library == "lightgbm":
        model = lightgbm.LGBMRegressor(n_estimators=int(trees), n_jobs=1, verbose=-1)
        model.fit(features, targets).booster_.save_model("model.txt")
        exported = onnxmltools.convert_lightgbm(model, initial_types=inputs)
        imported = treelite.frontend.load_lightgbm_model("model.txt")
    elif library == "xgboost":
        model = xgboost.XGBRegressor(n_estimators=int(trees), n_jobs=1).fit(features, targets)
        exported = onnxmltools.convert_xgboost(model, initial_types=inputs)
        imported = treelite.frontend.from_xgboost(model.get_booster())
    else:
        if library == "forest":  # on all the rows, its C would take the peer minutes to compile
            model = ensemble.RandomForestRegressor(int(trees), max_samples=600, random_state=0)
        else:
            model = ensemble.GradientBoostingRegressor(n_estimators=int(trees), random_state=0)
        exported = skl2onnx.to_onnx(model.fit(features, targets), features[:1])
        imported = treelite.sklearn.import_model(model)
    Path("model.onnx").write_bytes(exported.SerializeToString())
    imported.serialize("model.treelite")
    rows = samples(TIMED_ROWS, 2)
    np.savez("rows.npz", rows=rows, expected=model.predict(rows))


def for_tl2cgen(folder: str, quantize: str) -> None:
    """With branches annotated from the training set, as its manual advises."""
    import tl2cgen

    model = treelite.Model.deserialize(Path(folder, "model.treelite"))
    tl2cgen.annotate_branch(model, tl2cgen.DMatrix(samples(TRAINING_ROWS, 1)), "hints", nthread=1)
    options = {"annotate_in": "hints", "quantize": int(quantize)}
    options["parallel_comp"] = min(model.num_tree, Path("hints").stat().st_size // UNIT_BYTES)
    tl2cgen.generate_c_code(model, ".", options)


def for_lleaves(folder: str) -> None:
    """For floats, and with the code model that its manual says is faster."""
    import lleaves

    model = lleaves.Model(Path(folder, "model.txt"))
    model.compile("model.o", fblocksize=UNIT_TREES, fcodemodel="small", use_fp64=False)


if __name__ == "__main__":
    steps: dict[str, Any] = {"train": train, "tl2cgen": for_tl2cgen, "lleaves": for_lleaves}
    steps[sys.argv[1]](*sys.argv[2:])
