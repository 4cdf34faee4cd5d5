"""One run of `mlgoc train`: its rounds, its checkpoints, and the measurement of its result."""

import math
import pickle
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean, stdev

from ..build import Error
from ..progress import progress
from .allocation import AllocationLearner
from .builder import Builder, Setup
from .decisions import INLINING, Decision
from .files import digest, replacing, write_text
from .inlining import InliningLearner
from .jobs import cpu_seconds
from .linear import LinearPolicy
from .network import InliningPolicy
from .plugin import TRAINED, Entry
from .project import Program
from .report import Effort, Row, change, geometric_mean, setting_of

# A smaller gain on the programs that were trained on is no sign of one on others.
LEAST_GENERAL_GAIN = 0.001

Policy = InliningPolicy | LinearPolicy
Learner = InliningLearner | AllocationLearner


def read_policy(decision: Decision, entry: Entry | None) -> Policy:
    if not entry:
        return (
            InliningPolicy() if decision == INLINING else LinearPolicy.leaving_all_to_llvm(decision)
        )
    try:
        text = entry.path.read_text()
        if decision == INLINING:
            return InliningPolicy.from_tosa(text)
        return LinearPolicy.from_tosa(decision, text)
    except (LookupError, ValueError):
        raise Error(
            f"{entry.path} was not written by this version of mlgoc train, so training cannot "
            "go on from it"
        ) from None


def is_gain(ratios: Sequence[float], is_general: bool) -> bool:
    """For other code, the gain must also stand out from how much the programs differ."""
    if not is_general:
        return geometric_mean(ratios) < 1
    gains = [-math.log(ratio) for ratio in ratios]
    error = stdev(gains) / math.sqrt(len(gains)) if len(gains) > 1 else 0
    return fmean(gains) > max(LEAST_GENERAL_GAIN, error)


@dataclass(frozen=True)
class Session:
    builder: Builder
    decision: Decision
    programs: Sequence[Program]
    starting: Sequence[Entry]  # at most one for each decision
    is_general: bool
    seed: int

    @property
    def _others(self) -> list[Entry]:
        return [entry for entry in self.starting if entry.decision != self.decision]

    def start(self) -> Policy:
        ours = (entry for entry in self.starting if entry.decision == self.decision)
        return read_policy(self.decision, next(ours, None))

    def _learner(self, folder: Path) -> Learner:
        start, rest = self.start(), (self.is_general, self.seed)
        if isinstance(start, LinearPolicy):
            return AllocationLearner(
                self.builder, self.programs, self._others, start, *rest, folder
            )
        return InliningLearner(
            self.builder, self.programs, self.builder.setup(self._others), start, *rest
        )

    def _checkpoint(self) -> Path:
        """Whatever changes the course of training, the trainer included, gives another file."""
        name = digest(
            *sorted(Path(__file__).parent.glob("*.py")),
            *(entry.path for entry in self.starting),
            [program.fingerprint() for program in self.programs],
            (self.decision.name, self.is_general, self.seed),
            self.builder.kit.archive,
        )
        return self.builder.work / f"{name}.state"

    def _sizes(self, entries: Sequence[Entry], programs: Sequence[Program]) -> list[int]:
        setup = self.builder.setup(entries) if entries else Setup()
        with progress("measuring", len(programs)) as bar:

            def measure(program: Program) -> int:
                size = self.builder.size(program, setup)
                bar.advance()
                return size

            return self.builder.jobs.map(measure, programs)

    def train(self, seconds: float, rounds: int | None) -> tuple[Policy, Effort]:
        """Goes on until the rounds are done, or without those until the time is spent."""
        names = [program.name for program in self.programs]
        usual = dict(zip(names, self._sizes([], self.programs), strict=True))
        starting = dict(zip(names, self._sizes(self.starting, self.programs), strict=True))
        checkpoint, effort = self._checkpoint(), Effort(0, 0, 0)
        with self.builder.scratch() as folder:
            learner = self._learner(folder)
            if checkpoint.exists():
                saved, state = pickle.loads(checkpoint.read_bytes())
                if rounds is None or saved.rounds <= rounds:
                    effort, learner.state = saved, state
                    print(f"resuming after round {effort.rounds}", flush=True)
            origin = cpu_seconds() - effort.seconds
            with progress("training", rounds or math.ceil(seconds)) as bar:
                while effort.rounds < rounds if rounds else effort.seconds < seconds:
                    bar.advance((effort.rounds if rounds else int(effort.seconds)) - bar.done)
                    sizes = learner.round(effort.rounds)
                    spent = cpu_seconds() - origin
                    effort = Effort(effort.rounds + 1, spent, learner.state.measurements)
                    with replacing(checkpoint) as draft:
                        draft.write_bytes(pickle.dumps((effort, learner.state)))
                    if isinstance(learner, AllocationLearner):
                        sizes = {name: starting[name] + more for name, more in sizes.items()}
                    ratio = geometric_mean(size / usual[name] for name, size in sizes.items())
                    bar.print(f"round {effort.rounds}: about {change(ratio)}; {effort}")
            return learner.policy(), effort

    def text(self, policy: Policy) -> str:
        return policy.to_tosa(f"{TRAINED}, to decide on {self.decision.name}.")

    def _rows(self, policy: Policy, programs: Sequence[Program]) -> list[Row]:
        """Builds each program with a real plugin, as its users would."""
        with self.builder.scratch() as folder:
            write_text(folder / "trained.mlir", self.text(policy))
            trained = Entry("trained", folder / "trained.mlir", self.decision, True)
            choices: list[Sequence[Entry]] = [[], self.starting, [*self._others, trained]]
            columns = [self._sizes(entries, programs) for entries in choices]
        return [Row(*row) for row in zip(programs, *columns, strict=True)]

    def judge(self, policy: Policy) -> tuple[Policy, list[Row], list[str]]:
        """The policy to write, its sizes, and why it is not the trained one if it is not."""
        rows, notes = self._rows(policy, self.programs), []
        if self.starting and geometric_mean(row.trained / row.starting for row in rows) >= 1:
            notes.append(
                "Training found nothing better than the starting policy, so that was kept."
            )
            policy, rows = self.start(), [replace(row, trained=row.starting) for row in rows]
        # The other decisions' policies must not earn this one its place.
        is_new = len(self._others) == len(self.starting)
        dropped: list[Program] = []
        for setting in sorted({setting_of(program) for program in self.programs}):
            here = [row for row in rows if setting_of(row.program) == setting]
            ratios = [row.trained / (row.starting if is_new else row.usual) for row in here]
            if not is_gain(ratios, self.is_general):
                notes.append(
                    f"For {setting} it does not beat LLVM, so it leaves the decision to LLVM."
                )
                policy = policy.without(here[0].program.target, here[0].program.lto)
                dropped += [each for each in self.programs if each.target == here[0].program.target]
        again = {row.program.name: row for row in self._rows(policy, dropped)} if dropped else {}
        return policy, [again.get(row.program.name, row) for row in rows], notes
