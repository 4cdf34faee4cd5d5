"""Compares a model with its framework, or with recorded outputs, and says what it found."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import TextIO

from .compare import compare, varies
from .frameworks import Framework
from .model import Model
from .tensors import Array, Arrays
from .trial import Trial, accepted, fresh_outputs
from .wobble import wobble


@dataclass(frozen=True)
class Evidence:
    """What a model should give."""

    origin: str
    trial: Trial
    outputs: Arrays
    wobble: Callable[[str], Sequence[tuple[Array, Array]]] = lambda name: ()


def ask_framework(framework: Framework, model: Model, trial: Trial) -> Evidence:
    trial, outputs = accepted(framework, model, trial)
    pairs = cache(partial(wobble, framework, model, trial))

    def wobble_of(name: str) -> list[tuple[Array, Array]]:
        is_exact = framework.runner.exact_integers and not model.outputs[name].is_float
        return [] if is_exact else [(up[name], down[name]) for up, down in pairs()]

    return Evidence(framework.runner.framework, trial, outputs, wobble_of)


def agrees(model: Model, evidence: Evidence, tolerance: float | None, report: TextIO) -> bool:
    trial = evidence.trial
    outputs = fresh_outputs(model, trial.inputs)
    count = len(trial.kinds)
    print(
        f"{model.name} against {evidence.origin}, on {count} row{'s' * (count != 1)}", file=report
    )
    # Whoever gives a single input asks about that one alone.
    must_vary = bool(trial.kinds[0]) or any(map(varies, trial.inputs.values()))
    comparisons = {
        name: compare(
            model.outputs[name],
            outputs[name],
            expected,
            tolerance,
            trial.kinds,
            partial(evidence.wobble, name),
        )
        for name, expected in evidence.outputs.items()
    }
    for name in model.outputs:
        if name not in comparisons:
            print(f"  {name}: not compared, as it is not among {evidence.origin}", file=report)
        elif must_vary and not comparisons[name].is_telling:
            print(f"  {name}: never varies, so that its being equal shows little", file=report)
        else:
            print(f"  {comparisons[name].summary}", file=report)
    if must_vary and not any(each.is_telling for each in comparisons.values()):
        print(
            "INCONCLUSIVE: a model that ignores its inputs would do as well. Pass --inputs that "
            "move the outputs, or compare an inner tensor with --output-tensor.",
            file=report,
        )
        return False
    return all(each.agrees for each in comparisons.values())
