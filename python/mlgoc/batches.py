"""Runs a model over many rows, in C, on one thread or several."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from .library import Library
from .progress import Progress
from .tensors import Array, Arrays, count_rows

# How long C may keep a thread, before it looks for an interrupt and reports its progress.
SECONDS_AT_ONCE = 0.05


class Batch:
    """Rows of inputs, and the arrays that their outputs go to."""

    def __init__(self, library: Library, inputs: Arrays) -> None:
        self.count = count = count_rows(inputs)
        self.outputs = {n: np.empty((count, *t.shape), t.dtype) for n, t in library.outputs.items()}
        self._library = library
        self._arrays = arrays = [*inputs.values(), *self.outputs.values()]
        self._table = np.array([(a.ctypes.data, a.strides[0] * (len(a) > 1)) for a in arrays], "P")

    def run(self, instance: Array, rows: range | None = None, passes: int = 1) -> float:
        """Returns the seconds that it took."""
        first, end = (0, self.count) if rows is None else (rows.start, rows.stop)
        table = self._table.ctypes.data
        return float(self._library.loop(instance.ctypes.data, table, first, end, passes))

    def run_in_pieces(self, instances: list[Array], at_once: int, shown: Progress) -> int:
        """Gives each instance a thread. Returns how many rows have turned out to make a piece."""
        lock, taken = threading.Lock(), 0
        # Several pieces for each thread, so that all end together.
        most = self.count if len(instances) == 1 else -(-self.count // (4 * len(instances)))

        def work(instance: Array) -> None:
            nonlocal at_once, taken
            while True:
                with lock:
                    rows = range(taken, min(taken + min(at_once, most), self.count))
                    taken = rows.stop
                if not rows:
                    return
                fit = len(rows) * SECONDS_AT_ONCE / max(self.run(instance, rows), 1e-9)
                at_once = max(1, min(int(fit), max(at_once, 16 * len(rows))))
                shown.advance(len(rows))

        with ThreadPoolExecutor(len(instances)) as pool:
            try:
                others = [pool.submit(work, instance) for instance in instances[1:]]
                work(instances[0])
            finally:
                with lock:
                    taken = self.count
        for other in others:
            other.result()
        return at_once
