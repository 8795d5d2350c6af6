"""Pretrained features beside timm's on PyTorch: their difference, their speed, and our memory.

Both networks must have been fetched. Each time is the best of the rounds, which take turns.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

PEER = str(Path(__file__).with_name("features-peer.py"))


def output(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True).stdout


def inspect(options: argparse.Namespace, folder: Path, name: str) -> tuple[float, float]:
    """The seconds and the peak megabytes of the whole command, with no features in its cache."""
    with tempfile.TemporaryDirectory() as cache:
        start = time.perf_counter()
        process = subprocess.Popen(
            [options.cli, "inspect", folder, "--features", name],
            stdout=subprocess.DEVNULL,
            env=os.environ | {"XDG_CACHE_HOME": cache, "CASCADE_LAB_PREFERRED_DEVICE": "cpu"},
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            sys.exit("inspect failed")
        return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def compare(options: argparse.Namespace, scratch: Path, name: str, weights: str) -> None:
    build = Path(options.cli).parents[1]
    threads = len(os.sched_getaffinity(0))
    pixels, ours, theirs = (scratch / part for part in ("pixels", "ours", "theirs"))
    peer = [options.python, PEER]
    output(*peer, "crop", scratch / "speed", pixels, options.forward)
    output("ninja", "-C", build, "tests/bench/forward")
    rounds = []
    for _ in range(options.rounds):
        forward = output(build / "tests/bench/forward", name, pixels, ours, options.device, threads)
        rounds.append(
            [
                float(forward.split()[0]),
                float(output(*peer, "forward", name, weights, threads, pixels, theirs)),
                inspect(options, scratch / "speed", name)[0],
                float(output(*peer, "folder", name, weights, threads, scratch / "speed")),
            ]
        )
    best = np.min(rounds, axis=0)
    difference = np.abs(np.fromfile(ours, np.float32) - np.fromfile(theirs, np.float32)).max()
    for work, count, (own, other), remark in (
        ("forward pass", min(options.forward, options.pictures), best[:2], f"{difference:.1e}"),
        ("from JPEG files", options.pictures, best[2:], ""),
    ):
        speeds = f"{count / own:.1f} | {count / other:.1f} | {other / own:.2f}"
        print(f"| {name}, {work} | {speeds} | {remark} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli")
    parser.add_argument("--python", required=True, help="one that has PyTorch and timm")
    parser.add_argument("--device", default="cpu", help="of our forward pass alone")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--forward", type=int, default=256, help="pictures for the pass alone")
    parser.add_argument("--pictures", type=int, default=1000, help="files for the speed")
    parser.add_argument("--memory", type=int, nargs="*", default=[1000, 10000], help="files")
    options = parser.parse_args()
    networks = json.loads(output(options.cli, "features", "list", "--json"))["networks"]

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        output(options.python, PEER, "make", scratch / "speed", options.pictures)
        print("| Work | Pictures a second | PyTorch's | Ratio | Largest difference |")
        print("|---|--:|--:|--:|--:|")
        for network in networks:
            compare(options, scratch, network["name"], network["file"])
        print("\n| Photographs | Decoded (MB) | Their features (MB) | Peak memory (MB) |")
        print("|--:|--:|--:|--:|")
        for count in sorted(options.memory):
            output(options.python, PEER, "make", scratch / "memory", count)
            peak = inspect(options, scratch / "memory", "resnet18")[1]
            sizes = f"{count * 640 * 480 * 3 / 1e6:,.0f} | {count * 512 * 4 / 1e6:.1f}"
            print(f"| {count:,} | {sizes} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    main()
