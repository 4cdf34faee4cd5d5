"""Checks on the plugin's training logs: logs.py CHECK ARGUMENT..."""

import json
import sys
from collections import Counter
from pathlib import Path

import make_untrained
import numpy as np
from mlgoc.train import training_log
from mlgoc.train.network import FEATURES, InliningPolicy

MODELS = Path(__file__).parents[3] / "models"


def allowed(scores, features):
    return np.where(features["mask"] > 0, scores, -np.inf)


def size_scores(features):
    policy = InliningPolicy.from_tosa((MODELS / "size.mlir").read_text())
    yes = policy.scores(np.hstack([features[name] for name in FEATURES]))
    return np.stack([np.zeros_like(yes), yes], axis=1)


RULES = {
    "default": lambda f: f["inlining_default"],
    "mock-inliner": lambda f: (f["callee_basic_block_count"] == 1) | (f["callee_users"] == 1),
    "mock-inliner-alt": lambda f: f["nr_ctant_params"] > 0,
    "mock-eviction": lambda f: allowed(1 - np.fmin(f["use_def_density"], 1), f).argmax(axis=1),
    "mock-eviction-alt": lambda f: allowed(f["liverange_size"], f).argmax(axis=1),
    "mock-priority": lambda f: f["li_size"],
    "mock-priority-alt": lambda f: np.minimum(f["weight"] * 65536, 2**32 - 256),
}
# NumPy rounds a network's sums differently, so a near tie may go either way.
SCORES = {
    "size": size_scores,
    "untrained-eviction": lambda f: allowed(make_untrained.evictor().scores(f)[..., 0], f),
}


def read(path):
    features = training_log.read(Path(path)).features()
    _, decisions = features.popitem()
    assert len(decisions) > 10, "too few queries to tell"
    return features, decisions.ravel()


def follows(path, model):
    """Every logged decision is what the model makes of the logged features."""
    features, decisions = read(path)
    if model in RULES:
        np.testing.assert_array_equal(decisions, RULES[model](features).ravel())
    else:
        scores = SCORES[model](features)
        chosen = scores[np.arange(len(scores)), decisions]
        np.testing.assert_allclose(chosen, scores.max(axis=1), rtol=0, atol=1e-4)


def values(path):
    print("values:", *np.unique(read(path)[1]).astype(np.int64))


def rows(path, *names):
    features, _ = read(path)
    for row in np.unique(np.hstack([features[name] for name in names]), axis=0):
        print(*row)


def table(path, *names):
    features = training_log.read(Path(path)).features()
    for name in names:
        print(name, *features[name].ravel())


def where(path, *names):
    """A table of the queries in which the first feature is not zero."""
    features = training_log.read(Path(path)).features()
    for name in names:
        print(name, *features[name][features[names[0]] != 0])


def holders(path):
    f, _ = read(path)
    offered, stuck, movable = f["mask"] > 0, f["stuck_ranges"], f["movable_ranges"]
    np.testing.assert_array_equal((stuck + movable > 0)[offered], f["is_free"][offered] == 0)
    np.testing.assert_array_equal(stuck > 0, f["stuck_instructions"] > 0)
    assert (stuck[:, -1] == 1).all() and stuck[:, :-1].any() and movable.any()


def spares_unspillable(path):
    """LLVM gives such a range the density NaN, which an argmax would take for the best."""
    f, decisions = read(path)
    is_nan = np.isnan(f["use_def_density"])
    has_choice = is_nan.any(axis=1) & (f["mask"][:, -1] > 0)
    assert has_choice.any()
    assert not is_nan[np.arange(len(decisions)), decisions][has_choice].any()


def contexts(path):
    for name, count in sorted(Counter(training_log.read(Path(path)).contexts).items()):
        print(ascii(name), count)


def advice(path, channel):
    """Prepares LLVM's interactive channel to replay the log's decisions."""
    read(path)[1].tofile(channel + ".in")


def same_queries(path, channel):
    def header(name):
        with open(name, "rb") as file:
            return json.loads(file.readline())

    stock = header(channel + ".out")
    features = header(path)["features"]
    # The plugin's own features come after LLVM's.
    assert features[: len(stock["features"])] == stock["features"]
    assert features[-1] == stock["advice"]
    ours, theirs = training_log.read(Path(path)), training_log.read(Path(channel + ".out"))
    # LLVM gives the inliner's one context no name.
    assert ours.contexts == theirs.contexts or set(theirs.contexts) == {""}
    for name, values in theirs.features().items():
        np.testing.assert_array_equal(ours.observations[name], values, name)


globals()[sys.argv[1]](*sys.argv[2:])
