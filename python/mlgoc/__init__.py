"""Compiles a model with mlgoc and a C compiler, and calls it with NumPy arrays."""

from .build import Error, Options
from .model import Model, StepTime, StepValues, load
from .tensors import Quantization, Tensor

__all__ = ["Error", "Model", "Options", "Quantization", "StepTime", "StepValues", "Tensor", "load"]
