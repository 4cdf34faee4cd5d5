"""What each framework's module makes of a file."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..build import Options
from ..tensors import Array, Arrays

Run = Callable[[Arrays], Sequence[Array]]


class Declared(NamedTuple):
    dtype: str  # NumPy's name
    shape: Sequence[int]  # with 1 for a dynamic size


@dataclass(frozen=True)
class Runner:
    framework: str
    inputs: Mapping[str, Declared]
    outputs: Sequence[str]
    start: Callable[[], Run]
    """Makes an instance in its initial state."""
    has_loops: bool = False
    """If so, a large integer might be a number of turns."""
    exact_integers: bool = False
    """Whether integer results get no leeway, whatever floats they come from."""
    quantized_inputs: Container[str] = ()
    """Floats that are rounded at once, before any error could arise."""
    nudged_starts: tuple[Callable[[], Run], Callable[[], Run]] | None = None
    """Instances that move each computed float a little before they quantize it, one each way."""


def wanted_outputs(own: Sequence[str], options: Options) -> list[str]:
    kept = options.get("output_tensors") or own
    return list(dict.fromkeys([*kept, *options.get("state", {})]))
