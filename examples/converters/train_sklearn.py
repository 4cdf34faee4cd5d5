"""Trains a random forest on scikit-learn's irises, and writes it to iris.onnx."""

from pathlib import Path

from skl2onnx import to_onnx
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier

features, labels = load_iris(return_X_y=True)
forest = RandomForestClassifier(n_estimators=20, random_state=0).fit(features, labels)
Path("iris.onnx").write_bytes(to_onnx(forest, features[:1].astype("float32")).SerializeToString())
