"""Auto beside scikit-learn's defaults on a folder of Proben1 files: auto.py CLI FOLDER [SEEDS]

Both sides learn from the training and validation rows, may use every core, and are timed without
their loading.
"""

import json
import subprocess
import sys
import time
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn import ensemble, neural_network
from sklearn.base import BaseEstimator
from sklearn.multioutput import MultiOutputRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

NAMES = ["Auto", "MLP", "Boosting"]

Array = NDArray[np.float64]
Score = tuple[float, float]  # the test error, and the seconds


def read(path: Path) -> tuple[Array, Array, int]:
    lines = path.read_text().splitlines()
    header = {key: int(value) for key, value in (line.split("=") for line in lines[:7])}
    rows = np.loadtxt(lines[7:])
    n_inputs = header["bool_in"] + header["real_in"]
    return rows[:, :n_inputs], rows[:, n_inputs:], len(rows) - header["test_examples"]


def run_auto(cli: str, path: Path, seed: int) -> tuple[bool, Score]:
    command = [cli, "train", str(path), "--algorithm=auto", "--device=cpu", f"--seed={seed}"]
    result = json.loads(
        subprocess.run([*command, "--json"], capture_output=True, check=True).stdout
    )
    test = result["test"]
    classifies = "error_percent" in test
    error = test["error_percent"] if classifies else 100 * test["rmse"] ** 2
    return classifies, (error, result["train_seconds"])


def peers(classifies: bool, seed: int) -> tuple[BaseEstimator, BaseEstimator]:
    if classifies:
        mlp = neural_network.MLPClassifier(random_state=seed)
        boosting = ensemble.HistGradientBoostingClassifier(random_state=seed)
    else:
        mlp = neural_network.MLPRegressor(random_state=seed)
        boosting = MultiOutputRegressor(ensemble.HistGradientBoostingRegressor(random_state=seed))
    return make_pipeline(StandardScaler(), mlp), boosting


def run_peer(
    model: BaseEstimator, classifies: bool, inputs: Array, targets: Array, n_learnt: int
) -> Score:
    wanted = targets.argmax(axis=1) if classifies else targets
    start = time.perf_counter()
    model.fit(inputs[:n_learnt], wanted[:n_learnt])
    seconds = time.perf_counter() - start
    differences = model.predict(inputs[n_learnt:]).reshape(wanted[n_learnt:].shape)
    differences = differences - wanted[n_learnt:]
    return 100 * float(np.mean(differences != 0 if classifies else differences**2)), seconds


def print_table(title: str, results: dict[str, Array]) -> None:
    print(f"\n| {title} | " + " | ".join(NAMES) + " |\n|---|--:|--:|--:|")
    table = np.array(list(results.values()))
    rows = {name: result[:, 0] for name, result in results.items()}
    rows["Mean"] = table[:, :, 0].mean(axis=0)
    rows["Seconds for all, a seed"] = table[:, :, 1].sum(axis=0)
    for name, values in rows.items():
        print(f"| {name} | " + " | ".join(f"{value:.2f}" for value in values) + " |")


def main(cli: str, folder: str, seeds: str = "5") -> None:
    warnings.simplefilter("ignore")
    results: dict[bool, dict[str, Array]] = {True: {}, False: {}}
    for path in sorted(Path(folder).rglob("*.dt")):
        data = read(path)
        runs = []
        for seed in range(1, int(seeds) + 1):
            classifies, ours = run_auto(cli, path, seed)
            runs.append([ours] + [run_peer(m, classifies, *data) for m in peers(classifies, seed)])
        results[classifies][path.stem] = np.mean(runs, axis=0)
    for classifies, title in ((True, "Test error (%)"), (False, "Squared error percentage")):
        if results[classifies]:
            print_table(title, results[classifies])


if __name__ == "__main__":
    main(*sys.argv[1:])
