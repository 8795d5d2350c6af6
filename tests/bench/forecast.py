"""The time and memory of a forecaster, with its defaults, on made-up series: forecast.py CLI"""

import math
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path


def months(count: int) -> list[str]:
    noise = random.Random(1)
    return [
        f"{2000 + t // 12}-{t % 12 + 1:02d},"
        f"{(100 + t) * (1 + 0.2 * math.sin(t * math.tau / 12)) * noise.gauss(1, 0.03):.1f}"
        for t in range(count)
    ]


def hours(count: int) -> list[str]:
    noise = random.Random(1)
    start = datetime(2010, 1, 4, tzinfo=UTC)
    rows = []
    weather = 0.0
    for t in range(count):
        weather = 0.98 * weather + noise.gauss(0, 2)
        day = (15 if t // 24 % 7 > 4 else 30) * math.sin(t * math.tau / 24)
        value = 200 + day + 25 * math.cos(t * math.tau / 8766) + weather + noise.gauss(0, 3)
        rows.append(f"{start + timedelta(hours=t):%Y-%m-%d %H:%M},{value:.1f}")
    return rows


def measure(cli: str, label: str, rows: list[str], horizon: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "series.csv")
        data.write_text("\n".join(["time,value", *rows, ""]))
        command = [cli, "train", str(data), f"--forecast={horizon}", "--device=cpu"]
        started = time.perf_counter()
        process = subprocess.Popen(
            [*command, f"--output={folder}/run.cascade"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    if status != 0:
        sys.exit(f"{label}: training failed")
    cpu = usage.ru_utime + usage.ru_stime
    print(f"{label:>14} {seconds:7.2f} s {cpu:7.2f} CPU s {usage.ru_maxrss / 1024:6.0f} MB")


def main() -> None:
    cli = sys.argv[1]
    measure(cli, "200 months", months(200), 12)
    for count in (25_000, 100_000, 400_000):
        measure(cli, f"{count:,} hours", hours(count), 48)


if __name__ == "__main__":
    main()
