"""Times a call of `compute` from Python. It fails if the median is 20 ms or more."""

from __future__ import annotations

import statistics
import sys
import timeit

import boundcheck as bc

LIMIT_MS = 20


def main() -> None:
    def call() -> float:
        return bc.compute("3.1", L0=1, L1=1, c1=0.9, c2=0.5, Delta=10, eta=1, T=[100, 1000])[0].bound

    times = [1000 * seconds for seconds in timeit.repeat(call, number=1, repeat=200)]
    median = statistics.median(times)
    print(f"compute, two rows: median {median:.1f} ms, first {times[0]:.1f} ms, slowest {max(times):.1f} ms")
    if median >= LIMIT_MS:
        sys.exit(f"that is not under {LIMIT_MS} ms")


if __name__ == "__main__":
    main()
