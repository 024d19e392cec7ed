"""Seeded problems, solved by sheetsolve from a plain sheet and by HiGHS or CP-SAT from a model written for it.

Both get one thread and the same time. sheetsolve's time includes reading and writing the workbook; the other's includes
building the model, but not loading the solver. The run fails if an answer contradicts the other's bound.
"""

import argparse
import json
import multiprocessing
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from random import Random

from arrangements import Chests, Districts, Loadout, Patrol, Season
from aside import Commissions, Granary, Hunt, Quarters, Raids, Watch
from economy import Brewery, Loot, Portals, Torches, Warehouses, Workshops
from logic import Banners, Forge, Runes
from sheet import Workbook
from solvers import Outcome, Problem, load

KINDS: list[Callable[[Random], Problem]] = [
    Loot,
    Torches,
    Warehouses,
    Brewery,
    Workshops,
    Portals,
    Patrol,
    Districts,
    Season,
    Chests,
    Forge,
    Banners,
    Runes,
    Loadout,
]
ASIDE: list[Callable[[Random], Problem]] = [Commissions, Hunt, Watch, Quarters, Granary, Raids]
SAME = 1e-6
ANSWERED = ("optimal", "best-found")


def by_sheetsolve(program: Path, problem: Problem, seconds: float, folder: Path) -> tuple[Outcome, float, int]:
    """Also gives the time taken, and 1 or -1 as less or more is better."""
    path = folder / f"{type(problem).__name__.lower()}.xlsx"
    book = Workbook(path)
    problem.write(book)
    book.book.close()
    flags = ["--json", "--threads", "1", "--time-limit", str(seconds), "-o", str(folder / "solved.xlsx")]
    began = time.monotonic()
    output = subprocess.run([str(program), str(path), *flags], stdout=subprocess.PIPE, check=False).stdout
    taken = time.monotonic() - began
    [model] = json.loads(output)["models"]
    value = model["target"]["value"] if model["target"] and model["status"] in ANSWERED else None
    bound = model.get("bound") if model["target"] else None
    return Outcome(model["status"], value, bound), taken, -1 if model["goal"] == "max" else 1


def by_expert(problem: Problem, seconds: float) -> tuple[Outcome, float]:
    load(problem.solver)
    began = time.monotonic()
    outcome = problem.solve(began + seconds)
    return outcome, time.monotonic() - began


def is_better(a: float | None, b: float | None, sense: int) -> bool:
    return a is not None and b is not None and sense * (b - a) > SAME * max(abs(a), abs(b))


def is_as_good(own: Outcome, other: Outcome, sense: int) -> bool:
    return own.status in ANSWERED and not is_better(other.value, own.value, sense)


def cells(outcome: Outcome, seconds: float) -> str:
    value, bound = ("–" if number is None else f"{number:,.8g}" for number in (outcome.value, outcome.bound))
    return f"{outcome.status} | {value} | {bound} | {seconds:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sheetsolve", type=Path)
    parser.add_argument("words", nargs="*", help="run only the problems whose names have one of these")
    parser.add_argument("--aside", action="store_true", help="run the problems that no method was tuned on")
    parser.add_argument("--seconds", type=float, default=10.0)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="write the workbooks here")
    options = parser.parse_args()
    problems = [kind(Random(options.seed)) for kind in (ASIDE if options.aside else KINDS)]
    if options.words:
        problems = [p for p in problems if any(word.lower() in p.name.lower() for word in options.words)]

    print("| Problem | sheetsolve | Value | Bound | Seconds | Expert's model | Value | Bound | Seconds |")
    print("|---|" + "---|--:|--:|--:|" * 2)
    results, contradictions = [], []
    with tempfile.TemporaryDirectory() as scratch:
        for problem in problems:
            folder = options.keep or Path(scratch)
            ours, our_time, sense = by_sheetsolve(options.sheetsolve, problem, options.seconds, folder)
            with multiprocessing.get_context("spawn").Pool(1) as fresh_process:
                theirs, their_time = fresh_process.apply(by_expert, (problem, options.seconds))
            row = f"| {problem.name} | {cells(ours, our_time)} | {problem.solver}: {cells(theirs, their_time)} |"
            print(row, flush=True)
            results.append((ours, theirs, sense))
            beats_a_bound = is_better(ours.value, theirs.bound, sense) or is_better(theirs.value, ours.bound, sense)
            if beats_a_bound or ours.status not in (*ANSWERED, "none-found"):
                contradictions.append(problem.name)

    def tally(rows: list[tuple[Outcome, Outcome, int]]) -> str:
        proved = sum(own.status == "optimal" for own, *_ in rows)
        return f"{proved} proved | {sum(is_as_good(*row) for row in rows)} best | |"

    swapped = [(theirs, ours, sense) for ours, theirs, sense in results]
    print(f"| All {len(results)} | {tally(results)} | {tally(swapped)} |")
    if contradictions:
        sys.exit(f"The two disagree on: {'; '.join(contradictions)}")


if __name__ == "__main__":
    main()
