"""Trains every algorithm, with its defaults, on generated data of many sizes, and reports where
more data does harm: a run that loses to the baseline, a test loss that rises, or a cost that grows
faster than the rows. It exits with 1 if it finds any."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import astuple, dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]

ALGORITHMS = "auto,casper,layered-casper,cascor,cascade2,sibling-cascor,epnet,mlp,linear"
N_FACTORS = 5
N_CLASSES = 3
TEST_ROWS = 4000
TRAINING_SHARE = 0.75
# Training rows x inputs x outputs from which the defaults take mini-batches or the wide kernels.
LARGE_WORK = 2e7
# Training rows for each input under which the defaults have a ridge.
RIDGE_ROWS = 99
# In shares of the baseline's error.
CLEARLY_WORSE = 0.05
MOST_GROWTH = 12
# Below this, a run's time is mostly that of starting and of its first epochs.
LEAST_SECONDS = 1
# One draw of a small table says little, so up to this many cells there are several.
FEW_CELLS = 40_000
N_DRAWS = 8


def mixed(factors: Array, n_inputs: int, rng: np.random.Generator) -> Array:
    """Every input is a noisy blend of the factors, as in spectra."""
    blend = np.random.default_rng(n_inputs).standard_normal((N_FACTORS, n_inputs), np.float32)
    if n_inputs == N_FACTORS:
        blend = np.linalg.qr(blend)[0] * 4
    inputs: Array = rng.standard_normal((len(factors), n_inputs), np.float32)
    inputs += factors @ blend
    return inputs


def hidden(factors: Array, n_inputs: int, rng: np.random.Generator) -> Array:
    """The factors are among inputs that are only noise."""
    inputs: Array = rng.standard_normal((len(factors), n_inputs), np.float32)
    inputs[:, :N_FACTORS] = factors
    return inputs


def curve(z: Array) -> Array:
    return 1.5 * z[:, 0] + np.sin(2 * z[:, 1]) + 0.7 * z[:, 2] * z[:, 3] + abs(z[:, 4])


@dataclass(frozen=True)
class Family:
    make_inputs: Callable[[Array, int, np.random.Generator], Array]
    has_classes: bool
    rows_an_input: float  # with fewer, nothing need be learnable

    def draw(self, n_rows: int, n_inputs: int, seed: int) -> tuple[Array, Array]:
        rng = np.random.default_rng([seed, 0])
        factors = rng.standard_normal((n_rows, N_FACTORS), np.float32)
        y = curve(factors) + 0.3 * np.random.default_rng([seed, 1]).standard_normal(n_rows)
        targets = (np.digitize(y, [0, 1.6]) if self.has_classes else y).astype(np.float32)
        return self.make_inputs(factors, n_inputs, np.random.default_rng([seed, 2])), targets


FAMILIES = {
    "blends": Family(mixed, False, 0),
    "classes": Family(mixed, True, 0),
    "needles": Family(hidden, False, 1),
}


@dataclass(frozen=True)
class Result:
    rows: int
    error: float  # squared, or the share misclassified, over the baseline's
    seconds: float
    megabytes: float
    units: int


def write_data(path: Path, family: Family, n_rows: int, n_inputs: int, seed: int) -> float:
    """Returns the baseline's test error. The test rows are the same at every size."""
    x, y = family.draw(n_rows, n_inputs, 2 * seed)
    x_test, y_test = family.draw(TEST_ROWS, n_inputs, 2 * seed + 1)
    cut = round(TRAINING_SHARE * n_rows)
    np.savez(
        path,
        x_train=x[:cut],
        y_train=y[:cut],
        x_val=x[cut:],
        y_val=y[cut:],
        x_test=x_test,
        y_test=y_test,
    )
    if family.has_classes:
        return float(np.mean(y_test != np.bincount(y[:cut].astype(int)).argmax()))
    return float(np.mean((y_test - y[:cut].mean()) ** 2))


def train(cli: str, path: Path, algorithm: str, n_rows: int, baseline: float) -> Result:
    # A child of this process would count its arrays as its own peak.
    usage = path.with_suffix(".usage")
    command = ["/usr/bin/time", "-o", str(usage), "-f", "%U %S %M", cli, "train", str(path)]
    command += ["--algorithm", algorithm, "--device=cpu", "--threads=1", "--checkpoints=none"]
    done = subprocess.run([*command, "--json"], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{algorithm} on {n_rows} rows: {done.stderr}")
    run = json.loads(done.stdout)
    test = run["test"]
    error = test["error_percent"] / 100 if "error_percent" in test else test["rmse"] ** 2
    user, system, kilobytes = map(float, usage.read_text().split())
    return Result(n_rows, error / baseline, user + system, kilobytes / 1000, run["hidden_units"])


def average(draws: list[Result]) -> Result:
    error, seconds, megabytes, units = np.mean([astuple(draw)[1:] for draw in draws], axis=0)
    return Result(draws[0].rows, error, seconds, megabytes, round(units))


def find_cliffs(results: list[Result], least_rows: float) -> list[str]:
    found = [
        f"{r.rows} rows lose to the baseline"
        for r in results
        if r.rows >= least_rows and r.error >= 1
    ]
    for fewer, more in pairwise(results):
        if more.error > fewer.error + CLEARLY_WORSE and more.rows >= least_rows:
            found.append(f"{more.rows} rows do worse than {fewer.rows}")
    by_rows = {r.rows: r for r in results}
    for fewer in results:
        if (tenfold := by_rows.get(10 * fewer.rows)) is None:
            continue
        time = tenfold.seconds / max(fewer.seconds, LEAST_SECONDS)
        memory = tenfold.megabytes / fewer.megabytes
        for what, growth in (("time", time), ("memory", memory)):
            if growth > MOST_GROWTH:
                found.append(f"{tenfold.rows} rows take {growth:.0f} times the {what}")
    return found


def list_rows(options: argparse.Namespace, family: Family, n_inputs: int) -> list[int]:
    rows = list(options.rows)
    large = LARGE_WORK / n_inputs / (N_CLASSES if family.has_classes else 1)
    for edge in (large / TRAINING_SHARE, RIDGE_ROWS * n_inputs / TRAINING_SHARE):
        if options.edges and edge < max(options.rows):
            rows += [round(0.97 * edge), round(1.03 * edge)]
    return sorted(n for n in rows if n * n_inputs <= options.most_cells)


def survey(options: argparse.Namespace, name: str, n_inputs: int, path: Path) -> list[str]:
    family = FAMILIES[name]
    results: dict[str, list[Result]] = {algorithm: [] for algorithm in options.algorithms}
    for n_rows in list_rows(options, family, n_inputs):
        draws: dict[str, list[Result]] = {algorithm: [] for algorithm in results}
        for draw in range(N_DRAWS if n_rows * n_inputs <= FEW_CELLS else 1):
            baseline = write_data(path, family, n_rows, n_inputs, options.seed + 1000 * draw)
            for algorithm, runs in draws.items():
                runs.append(train(options.cli, path, algorithm, n_rows, baseline))
        for algorithm, series in results.items():
            series.append(average(draws[algorithm]))
    cliffs = []
    for algorithm, series in results.items():
        cells = (
            f"{r.rows}: {r.error:.3f} {r.units}u {r.seconds:.1f}s {r.megabytes:.0f}MB"
            for r in series
        )
        print(f"| {name} | {n_inputs} | {algorithm} | {' | '.join(cells)} |", flush=True)
        found = find_cliffs(series, family.rows_an_input * n_inputs)
        cliffs += [f"{algorithm}, {name}, {n_inputs} inputs: {cliff}" for cliff in found]
    return cliffs


def words(text: str) -> list[str]:
    return text.split(",")


def numbers(text: str) -> list[int]:
    return [int(word) for word in words(text)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli")
    parser.add_argument("--algorithms", type=words, default=ALGORITHMS)
    parser.add_argument("--families", type=words, default=",".join(FAMILIES))
    parser.add_argument("--rows", type=numbers, default="50,500,5000,50000,500000")
    parser.add_argument("--inputs", type=numbers, default="5,50,500,5000")
    parser.add_argument("--most-cells", type=float, default=2.5e8, help="rows x inputs")
    parser.add_argument("--no-edges", dest="edges", action="store_false")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print("Rows: test error over the baseline's, hidden units, CPU seconds, peak memory")
    with tempfile.TemporaryDirectory() as folder:
        cliffs = [
            cliff
            for name in options.families
            for n_inputs in options.inputs
            for cliff in survey(options, name, n_inputs, Path(folder) / "data.npz")
        ]
    print(os.linesep.join(cliffs) or "No cliff was found.")
    sys.exit(1 if cliffs else 0)


if __name__ == "__main__":
    main()
