"""Classifiers of scikit-learn, LightGBM and XGBoost, trained and exported with their defaults."""

import numpy as np

FEATURES = 30


def samples(rng, count=64):
    """Features of very different scales, a third of them counts."""
    scales = np.geomspace(0.1, 100, FEATURES)
    values = rng.normal(1, 1, (count, 1, FEATURES)) * scales
    values[..., 2::3] = values[..., 2::3].round()
    return np.float32(values)


def training_set():
    rng = np.random.default_rng(0)
    features = samples(rng, 2000)[:, 0]
    hidden = np.tanh((features / features.std(axis=0) - 1) @ rng.normal(0, 0.3, (FEATURES, 8)))
    return features, (hidden @ rng.normal(size=(8, 3))).argmax(axis=1)


def from_scikit_learn(kind, features, labels):
    from skl2onnx import to_onnx
    from sklearn import ensemble, linear_model, neural_network, pipeline, preprocessing

    classifier = {
        "mlp": neural_network.MLPClassifier(random_state=0),
        "logistic": pipeline.make_pipeline(
            preprocessing.StandardScaler(), linear_model.LogisticRegression()
        ),
        "forest": ensemble.RandomForestClassifier(random_state=0),
        "boosting": ensemble.GradientBoostingClassifier(random_state=0),
    }[kind]
    return to_onnx(classifier.fit(features, labels), features[:1])


def from_booster(name, features, labels):
    import onnxmltools
    from lightgbm import LGBMClassifier
    from onnxmltools.convert.common.data_types import FloatTensorType
    from xgboost import XGBClassifier

    classifier, convert = {
        "lightgbm": (LGBMClassifier(n_jobs=1, verbose=-1), onnxmltools.convert_lightgbm),
        "xgboost": (XGBClassifier(n_jobs=1), onnxmltools.convert_xgboost),
    }[name]
    inputs = [("X", FloatTensorType([None, FEATURES]))]
    return convert(classifier.fit(features, labels), initial_types=inputs)


def write(name, path):
    library, _, kind = name.partition("_")
    train = from_scikit_learn if library == "sklearn" else from_booster
    path.write_bytes(train(kind or library, *training_set()).SerializeToString())
