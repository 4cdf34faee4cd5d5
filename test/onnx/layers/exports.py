"""Trains and exports classical models as a user would, and compares them with ONNX Runtime.

usage: exports.py DIRECTORY [REGEX]
"""

import re
import sys
import warnings
from pathlib import Path

import numpy as np
import onnxmltools
import onnxruntime
from compare import report
from lightgbm import LGBMClassifier, LGBMRegressor
from onnxmltools.convert.common.data_types import FloatTensorType
from skl2onnx import to_onnx
from sklearn import (
    base,
    calibration,
    cluster,
    compose,
    decomposition,
    discriminant_analysis,
    ensemble,
    feature_selection,
    impute,
    linear_model,
    mixture,
    multiclass,
    multioutput,
    naive_bayes,
    neighbors,
    neural_network,
    preprocessing,
    svm,
    tree,
)
from sklearn.pipeline import make_pipeline
from verdicts import Case, judge
from xgboost import XGBClassifier, XGBRegressor, XGBRFClassifier

FEATURES, FEW = 6, {"n_estimators": 12}
QUIET = {"n_jobs": 1, "verbose": -1, **FEW}
CATEGORICAL = {"categorical_column": [0], "min_data_per_group": 5, "cat_smooth": 1}

CLASSIFIERS = [
    linear_model.LogisticRegression(),
    linear_model.RidgeClassifier(),
    linear_model.SGDClassifier(loss="modified_huber"),
    linear_model.Perceptron(),
    svm.LinearSVC(),
    svm.SVC(),
    svm.SVC(probability=True),
    svm.SVC(kernel="poly"),
    tree.DecisionTreeClassifier(),
    ensemble.RandomForestClassifier(**FEW),
    ensemble.ExtraTreesClassifier(**FEW),
    ensemble.GradientBoostingClassifier(**FEW),
    ensemble.HistGradientBoostingClassifier(max_iter=12),
    ensemble.AdaBoostClassifier(**FEW),
    ensemble.BaggingClassifier(),
    ensemble.StackingClassifier(
        [("a", tree.ExtraTreeClassifier()), ("b", naive_bayes.GaussianNB())]
    ),
    calibration.CalibratedClassifierCV(svm.LinearSVC()),
    calibration.CalibratedClassifierCV(naive_bayes.GaussianNB(), method="isotonic"),
    multiclass.OneVsRestClassifier(linear_model.LogisticRegression()),
    naive_bayes.BernoulliNB(),
    discriminant_analysis.LinearDiscriminantAnalysis(),
    discriminant_analysis.QuadraticDiscriminantAnalysis(),
    neighbors.KNeighborsClassifier(),
    neural_network.MLPClassifier((8,), max_iter=20),
    LGBMClassifier(**QUIET),
    LGBMClassifier(**QUIET, **CATEGORICAL),
    XGBClassifier(n_jobs=1, **FEW),
    XGBRFClassifier(n_jobs=1, **FEW),
]
REGRESSORS = [
    linear_model.LinearRegression(),
    linear_model.PoissonRegressor(),
    linear_model.BayesianRidge(),
    svm.SVR(),
    svm.LinearSVR(),
    ensemble.RandomForestRegressor(**FEW),
    ensemble.GradientBoostingRegressor(**FEW),
    ensemble.HistGradientBoostingRegressor(max_iter=12),
    ensemble.AdaBoostRegressor(**FEW),
    neighbors.KNeighborsRegressor(weights="distance"),
    LGBMRegressor(**QUIET),
    LGBMRegressor(objective="poisson", **QUIET, **CATEGORICAL),
    XGBRegressor(n_jobs=1, **FEW),
]
MULTIPLE_REGRESSORS = [
    linear_model.Ridge(),
    ensemble.ExtraTreesRegressor(**FEW),
    multioutput.MultiOutputRegressor(svm.SVR()),
]
UNSUPERVISED = [
    ensemble.IsolationForest(n_estimators=4),
    svm.OneClassSVM(),
    cluster.KMeans(3),
    mixture.GaussianMixture(2),
    decomposition.PCA(3),
    preprocessing.MinMaxScaler(clip=True),
    preprocessing.RobustScaler(),
    preprocessing.Normalizer(),
    preprocessing.Binarizer(),
    preprocessing.PolynomialFeatures(),
    preprocessing.PowerTransformer(),
    preprocessing.KBinsDiscretizer(encode="onehot-dense"),
    feature_selection.VarianceThreshold(1),
    make_pipeline(impute.SimpleImputer(), preprocessing.StandardScaler()),
    compose.make_column_transformer(
        (preprocessing.OneHotEncoder(), [0]), (preprocessing.StandardScaler(), [1, 2])
    ),
    compose.make_column_transformer((preprocessing.OrdinalEncoder(), [0]), remainder="passthrough"),
]


def samples(rng, count, with_gaps):
    """The first feature is a category."""
    x = np.float32(rng.normal(size=(count, FEATURES)))
    x[:, 0] = rng.integers(0, 8, count)
    if with_gaps:
        x[:, 1:][rng.random((count, FEATURES - 1)) < 0.1] = np.nan
    return x


def tasks():
    """Yields a name, an estimator, and how to make its targets from two columns of numbers."""
    for group, estimators, targets in [
        ("two", CLASSIFIERS, lambda y: np.int64(y[:, 0] > 0)),
        ("many", CLASSIFIERS, lambda y: (y > 0) @ np.int64([1, 2])),
        ("one", REGRESSORS, lambda y: abs(y[:, 0])),
        ("several", MULTIPLE_REGRESSORS, lambda y: y),
        ("none", UNSUPERVISED, lambda _: None),
    ]:
        for index, estimator in enumerate(estimators):
            yield f"{group}{index}_{type(estimator).__name__}", base.clone(estimator), targets


def export(estimator, x):
    library = type(estimator).__module__.partition(".")[0]
    if library == "sklearn":
        return to_onnx(estimator, x[:1], target_opset={"": 21, "ai.onnx.ml": 3})
    convert = getattr(onnxmltools, "convert_" + library)
    return convert(estimator, initial_types=[("X", FloatTensorType([None, FEATURES]))])


def as_tensor(result):
    """ZipMap gives a dictionary for each row."""
    return np.float32([[*row.values()] for row in result]) if isinstance(result, list) else result


def make_case(name, estimator, targets, directory):
    rng = np.random.default_rng(0)
    np.random.seed(0)  # the estimators draw from it
    with_gaps = bool(re.search("LGBM|XGB|Hist|Pipeline", name))
    x = samples(rng, 300, with_gaps)
    y = np.nan_to_num(x[:, 1:3] + x[:, 3:5]) + np.sin(3 * x[:, :1])
    path = directory / f"{name}.onnx"
    path.write_bytes(export(estimator.fit(x, targets(y)), x).SerializeToString())
    session = onnxruntime.InferenceSession(path)
    names, runs = [output.name for output in session.get_outputs()], []
    for row in samples(rng, 100, with_gaps):
        results = map(as_tensor, session.run(None, {"X": row[None]}))
        runs.append(({"X": row[None]}, dict(zip(names, results, strict=True))))
    return Case(name, path, runs, 1e-3, 1e-4)


def main(directory, pattern=""):
    warnings.simplefilter("ignore")
    onnxruntime.set_default_logger_severity(4)
    directory = Path(directory)
    directory.mkdir(parents=True, exist_ok=True)
    cases = [make_case(*task, directory) for task in tasks() if re.search(pattern, task[0])]
    return report(judge(cases, directory / "programs"))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
