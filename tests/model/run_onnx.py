"""Checks ONNX files against the standard, and runs each on the rows beside it.

For NAME.onnx it reads NAME.rows and writes NAME.onnx.out, in the form that exports.h describes.
A model of pictures also gets the bytes of NAME.pixels. Steps of a sequence share their first cell.
It knows nothing of a model but what the file says.
"""

import json
import sys
from datetime import datetime, timedelta
from itertools import groupby
from pathlib import Path

import numpy as np
import onnx
import onnxruntime

CELL_END = "\x1f"
ROW_END = "\x1e"


def read_rows(path: Path) -> list[dict[str, str]]:
    lines = path.read_bytes().decode().split(ROW_END)[:-1]
    names, *rows = (line.split(CELL_END)[:-1] for line in lines)
    return [dict(zip(names, row, strict=True)) for row in rows]


def number_of(cell: str, unit: str) -> float:
    if not cell:
        return float("nan")
    if unit == "days since 1970-01-01":
        return (datetime.fromisoformat(cell) - datetime(1970, 1, 1)) / timedelta(days=1)
    if unit == "seconds":
        hours, minutes, seconds = map(int, cell.split(":"))
        return 3600 * hours + 60 * minutes + seconds
    return float(cell.removesuffix(unit))


def feed(names: dict[str, list[str]], rows: list[dict[str, str]]) -> dict[str, np.ndarray]:
    feeds = {}
    if names["numbers"]:
        columns = list(zip(names["numbers"], names["units"], strict=True))
        cells = [[number_of(row[name], unit) for name, unit in columns] for row in rows]
        feeds["numbers"] = np.array(cells)
    if names["categories"]:
        labels = [[row[name] for name in names["categories"]] for row in rows]
        feeds["categories"] = np.array(labels, dtype=object)
    return feeds


def predict(path: Path, rows: list[dict[str, str]]) -> list[list[object]]:
    model = onnx.load(path)
    onnx.checker.check_model(model, full_check=True)
    assert {node.domain for node in model.graph.node} == {""}
    names = {entry.key: json.loads(entry.value) for entry in model.metadata_props}
    assert len(names["known_categories"]) == len(names["categories"])

    session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
    output = "values" if "values" in names else "probabilities"
    answers: list[list[object]] = [["", *names[output]]]
    for _, steps in groupby(rows, lambda row: "rows" in names and next(iter(row.values()))):
        feeds = feed(names, list(steps))
        first = session.get_inputs()[0]
        if first.name == "pixels":
            pixels = np.fromfile(path.with_suffix(".pixels"), np.uint8)
            feeds["pixels"] = pixels.reshape(-1, *first.shape[1:])
        numbers = session.run([output], feeds)[0].tolist()
        labels = [""] * len(numbers) if output == "values" else session.run(["label"], feeds)[0]
        answers += [[label, *row] for label, row in zip(labels, numbers, strict=True)]
    return answers


def main() -> None:
    for path in map(Path, sys.argv[1:]):
        answers = predict(path, read_rows(path.with_suffix(".rows")))
        text = "".join("".join(f"{cell}{CELL_END}" for cell in row) + ROW_END for row in answers)
        path.with_suffix(".onnx.out").write_bytes(text.encode())


if __name__ == "__main__":
    main()
