"""The operators of ai.onnx.ml."""

import collections

import numpy as np
from onnx import numpy_helper
from sketch import ML

MODES = ["BRANCH_LEQ", "BRANCH_LT", "BRANCH_GTE", "BRANCH_GT", "BRANCH_EQ", "BRANCH_NEQ"]
FEATURES, ROWS = 4, 24
# Inputs and thresholds come from one short list, so that they often tie.
VALUES = np.float32([-np.inf, -2, -1, -1e-45, -0.0, 0, 0.5, 1, 1 + 2**-23, 3, np.inf])


def _tree_input(s, values=VALUES):
    return s.given(lambda: s.rng.choice(np.float32([*values, np.nan]), (ROWS, FEATURES)))


def _forest(s, prefix, votes):
    """`votes` gives a leaf's (target, weight) pairs from its tree's number."""
    lists = collections.defaultdict(list)
    modes = s.pick(MODES[:1], MODES[1:2], MODES)
    depth, growth = s.pick((3, 0.9), (14, 0.5))

    def append(start, **fields):
        for name, value in fields.items():
            lists[f"{start}_{name}"].append(value)

    for tree in range(s.pick(1, 3, 8, 19)):
        levels = [0]
        for node, level in enumerate(levels):
            splits = level < depth and s.chance(growth)
            append(
                "nodes",
                treeids=tree,
                nodeids=node,
                modes=s.pick(*modes) if splits else "LEAF",
                featureids=s.integer(0, FEATURES - 1),
                values=float(s.rng.choice(VALUES)),
                missing_value_tracks_true=s.integer(0, 1),
                truenodeids=len(levels) * splits,
                falsenodeids=(len(levels) + 1) * splits,
            )
            levels += [level + 1] * 2 * splits
            for target, weight in [] if splits else votes(tree):
                append(prefix, treeids=tree, nodeids=node, ids=target, weights=float(weight))
    if s.chance(0.3):
        del lists["nodes_missing_value_tracks_true"]
    return lists


def _votes(s, targets):
    if s.chance():
        return lambda tree: [(tree % targets, s.floats())]
    return lambda _: list(enumerate(s.floats(targets)))


def _transform(s):
    return s.pick(None, "SOFTMAX", "LOGISTIC", "SOFTMAX_ZERO")


def _labels(s, count):
    return (s.rng.permutation(count) * 3 - 2).tolist()


def tree_regressor(s):
    targets = s.pick(1, 1, 2, 5)
    forest = _forest(s, "target", _votes(s, targets))
    return s.op(
        "TreeEnsembleRegressor",
        _tree_input(s),
        domain=ML,
        n_targets=targets,
        aggregate_function=s.pick(None, "AVERAGE", "MIN", "MAX"),
        # ONNX Runtime drops the base of a target that has no votes, and transforms no lone one.
        base_values=s.maybe(s.floats(targets)) if targets - 1 in forest["target_ids"] else None,
        post_transform=_transform(s) if targets > 1 else None,
        **forest,
    )


def tree_classifier(s):
    classes = s.pick(2, 2, 3, 6)
    if classes == 2:
        low, named = s.pick(0, -0.3), s.pick(0, 0, 0, 1)
        forest = _forest(s, "class", lambda _: [(named, s.uniform(low, 0.3))])
        bases = None if named else s.maybe(s.floats(1) / 4)
    else:
        forest, bases = _forest(s, "class", _votes(s, classes)), s.floats(classes)
    return s.op(
        "TreeEnsembleClassifier",
        _tree_input(s),
        outputs=2,
        domain=ML,
        classlabels_int64s=_labels(s, classes),
        base_values=bases,
        post_transform=_transform(s),
        **forest,
    )


def tree_ensemble(s):
    s.opsets[ML], targets = 5, s.integer(1, 3)
    lists, members, weights = collections.defaultdict(list), [], []

    def grow(depth):
        """Whether the node is a leaf, and its index."""
        if depth > 3 or (depth and s.chance(0.2)):
            weights.append(s.floats())
            return 1, len(weights) - 1
        index, mode = len(lists["modes"]), s.integer(0, 6)
        if mode == 6:
            members.extend([*(s.rng.permutation(6) - 2)[: s.integer(1, 5)], np.nan])
        for name in ("modes", "trueleafs", "truenodeids", "falseleafs", "falsenodeids"):
            lists[name].append(mode)
        for side in ("true", "false"):
            lists[side + "leafs"][index], lists[side + "nodeids"][index] = grow(depth + 1)
        return 0, index

    roots = [grow(0)[1] for _ in range(s.integer(1, 10))]
    count = len(lists["modes"])
    lists["modes"] = numpy_helper.from_array(np.uint8(lists["modes"]))
    return s.op(
        "TreeEnsemble",
        _tree_input(s, range(-2, 4)),  # ONNX Runtime truncates them to test membership
        domain=ML,
        n_targets=targets,
        tree_roots=roots,
        aggregate_function=s.integer(0, 3),
        # It also swaps the specification's numbers for softmax and the logistic function.
        post_transform=s.pick(0, 3) if targets > 1 else None,
        nodes_featureids=s.integers(0, FEATURES - 1, count),
        nodes_missing_value_tracks_true=s.maybe(s.integers(0, 1, count)),
        nodes_splits=numpy_helper.from_array(s.rng.choice(VALUES, count)),
        membership_values=numpy_helper.from_array(np.float32(members)) if members else None,
        leaf_targetids=s.integers(0, targets - 1, len(weights)),
        leaf_weights=numpy_helper.from_array(np.float32(weights)),
        **{"nodes_" + name: values for name, values in lists.items()},
    )


def linear_models(s):
    features, columns = s.integer(1, 9), s.integer(1, 4)
    x = s.input(s.integer(1, 5), features)
    model = {"coefficients": s.floats(columns, features), "intercepts": s.floats(columns)}
    labels = {"classlabels_ints": _labels(s, max(columns, 2)), "post_transform": _transform(s)}
    chances = {"coefficients": s.floats(features) / 50, "intercepts": [0.4]}
    return [
        *s.op("LinearClassifier", x, outputs=2, domain=ML, **model, **labels),
        s.op("LinearRegressor", x, domain=ML, targets=columns, **model),
        s.op("LinearRegressor", x, domain=ML, post_transform="PROBIT", **chances),
    ]


def svm(s):
    s.atol = 1e-3
    features, counts = s.integer(1, 6), s.integers(1, 4, s.integer(2, 5))
    classes, vectors = len(counts), sum(counts)
    pairs, x = classes * (classes - 1) // 2, s.input(s.integer(1, 5), features)
    kernel = {
        "kernel_type": s.pick("LINEAR", "POLY", "RBF", "SIGMOID"),
        "kernel_params": [0.3, 0.5, float(s.integer(2, 4))],
        "support_vectors": s.floats(vectors, features),
    }
    chances = {"prob_a": -s.uniform(0.5, 2, pairs), "prob_b": s.floats(pairs)} if s.chance() else {}
    classifier = {
        "classlabels_ints": _labels(s, classes),
        "vectors_per_class": counts,
        "coefficients": s.floats(classes - 1, vectors),
        "rho": s.floats(pairs),
        "post_transform": s.maybe(_transform(s)),
    }
    regressor = {"n_supports": vectors, "coefficients": s.floats(vectors), "rho": s.floats(1)}
    return [
        *s.op("SVMClassifier", x, outputs=2, domain=ML, **classifier, **kernel, **chances),
        s.op("SVMRegressor", x, domain=ML, one_class=s.maybe(1, 0.3), **regressor, **kernel),
    ]


def preprocessing(s):
    rows, features = s.integers(1, 5, 2)
    x = s.given(lambda: np.round(2 * s.floats(rows, features)))
    gaps = s.given(lambda: s.rng.choice(np.float32([np.nan, 0, 1, 2.5]), (rows, features)))
    whole = s.given(lambda: s.whole(np.int64, rows, features, low=-2, high=4))
    count = s.pick(1, features)
    imputed, replaced = s.floats(count), s.pick(None, np.nan, 1.0)

    def op(kind, *inputs, **attributes):
        return s.op(kind, *inputs, domain=ML, **attributes)

    return [
        op("Scaler", s.pick(x, whole), offset=s.floats(count), scale=s.floats(count)),
        op("Normalizer", s.pick(x, whole), norm=s.pick("MAX", "L1", "L2")),
        op("Binarizer", x, threshold=s.maybe(1.0)),
        op("Imputer", gaps, imputed_value_floats=imputed, replaced_value_float=replaced or 0.0),
        op("Imputer", whole, imputed_value_int64s=s.integers(5, 9, count), replaced_value_int64=1),
        op("OneHotEncoder", s.pick(x, whole), cats_int64s=[3, -1, 0]),
        op("LabelEncoder", whole, keys_int64s=[3, 0, 1], values_floats=s.floats(3)),
        op("LabelEncoder", gaps, keys_floats=[2.5, 0.0], values_int64s=[7, 8], default_int64=4),
        op("ArrayFeatureExtractor", x, np.int64(s.integers(0, features - 1, 3))),
        op("FeatureVectorizer", x, gaps, inputdimensions=s.integers(1, 5, 2)),
    ]
