#!/usr/bin/env python3
"""Counts the cases of the last `meson test` in each build folder, and fails if any failed.

It names those that failed or were skipped, and ends with "N passed, N failed, N skipped".
"""

import argparse
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

# TAP: "ok 3 /name", "not ok 3 /name", "ok 3 /name # SKIP why", or "1..0 # SKIP why" for them all.
CASE = re.compile(r"^(ok|not ok|1\.\.0)\b *\d* *(.*?) *(?:(# *SKIP)\S* *(.*))?$", re.MULTILINE)

Case = tuple[str, str]  # passed, failed or skipped; and its name, with the reason


def cases_of_program(name: str, result: str, output: str) -> list[Case]:
    cases = []
    for word, case, skip, reason in CASE.findall(output):
        if word == "not ok":
            cases.append(("failed", f"{name} {case}"))
        elif skip or word == "1..0":
            cases.append(("skipped", f"{name} {case}".strip() + f": {reason or 'no tests'}"))
        else:
            cases.append(("passed", f"{name} {case}"))
    # A program that crashes, times out or fails as it exits may have said nothing but "ok".
    kind = {"OK": "passed", "SKIP": "skipped"}.get(result, "failed")
    if not cases or (kind == "failed" and all(found != kind for found, _ in cases)):
        cases.append((kind, f"{name}: {result}"))
    return cases


def cases_of_build(build: Path) -> Iterator[Case]:
    log = build / "meson-logs" / "testlog.json"
    lines = log.read_bytes().splitlines() if log.exists() else []
    if not lines:
        yield "failed", f"{build.name}: no test ran"
    for program in map(json.loads, lines):
        name = f"{build.name}: {program['name']}"
        yield from cases_of_program(name, program["result"], program["stdout"] or "")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("builds", nargs="+", type=Path)
    parser.add_argument("--status", type=int, default=0, help="of what ran them; not 0 fails")
    parser.add_argument("--fail-skips", action="store_true", help="count a skip as a failure")
    parser.add_argument("--excuse", help="but not a skip whose reason has this text")
    arguments = parser.parse_args()

    counts = Counter[str]()
    for build in arguments.builds:
        for kind, text in cases_of_build(build):
            if kind != "passed":
                print(f"{kind.capitalize()}: {text}")
            is_excused = not arguments.fail_skips or (arguments.excuse and arguments.excuse in text)
            counts["failed" if kind == "skipped" and not is_excused else kind] += 1
    if arguments.status != 0:
        counts["failed"] = max(counts["failed"], 1)
    print(f"{counts['passed']} passed, {counts['failed']} failed, {counts['skipped']} skipped")
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
