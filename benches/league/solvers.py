"""HiGHS and CP-SAT, each on one thread and asked to close the gap completely.

Each package carries a HiGHS of its own, so one process may load only one of them.
"""

import importlib
import math
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from sheet import Workbook

MODULES = {"HiGHS": "highspy", "CP-SAT": "ortools.sat.python.cp_model"}


@dataclass(frozen=True)
class Outcome:
    """The statuses are sheetsolve's. A puzzle has no value."""

    status: str
    value: float | None = None
    bound: float | None = None


class Problem(Protocol):
    name: str
    solver: str

    def write(self, book: Workbook) -> None: ...

    def solve(self, deadline: float) -> Outcome:
        """With a model written for the solver, by this reading of `time.monotonic`."""


def load(solver: str) -> Any:
    return importlib.import_module(MODULES[solver])


def seconds_until(deadline: float) -> float:
    return max(deadline - time.monotonic(), 0.0)


def ones(columns: Iterable[int]) -> dict[int, float]:
    return dict.fromkeys(columns, 1.0)


class Mip:
    """A program for HiGHS. Columns are numbers, and a sum maps them to their weights."""

    def __init__(self) -> None:
        self.module = load("HiGHS")
        self.highs = self.module.Highs()
        for option, value in {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0}.items():
            self.highs.setOptionValue(option, value)
        self.integers: list[int] = []

    def amount(self, cost: float = 0.0, most: float = math.inf) -> int:
        column: int = self.highs.getNumCol()
        self.highs.addCol(cost, 0.0, most, 0, [], [])
        return column

    def integer(self, cost: float = 0.0, most: float = math.inf) -> int:
        self.integers.append(self.amount(cost, most))
        return self.integers[-1]

    def binary(self, cost: float = 0.0) -> int:
        return self.integer(cost, 1)

    def between(self, least: float, terms: Mapping[int, float], most: float) -> None:
        self.highs.addRow(least, most, len(terms), list(terms), list(terms.values()))

    def at_most(self, terms: Mapping[int, float], most: float) -> None:
        self.between(-math.inf, terms, most)

    def at_least(self, terms: Mapping[int, float], least: float) -> None:
        self.between(least, terms, math.inf)

    def equal(self, terms: Mapping[int, float], value: float) -> None:
        self.between(value, terms, value)

    def maximise(self, deadline: float) -> Outcome:
        self.highs.changeObjectiveSense(self.module.ObjSense.kMaximize)
        return self.run(deadline)

    def minimise(self, deadline: float) -> Outcome:
        self.highs.changeObjectiveSense(self.module.ObjSense.kMinimize)
        return self.run(deadline)

    def run(self, deadline: float) -> Outcome:
        kinds = [self.module.HighsVarType.kInteger] * len(self.integers)
        self.highs.changeColsIntegrality(len(self.integers), self.integers, kinds)
        self.highs.setOptionValue("time_limit", seconds_until(deadline))
        self.highs.run()
        info = self.highs.getInfo()
        bound = info.mip_dual_bound if math.isfinite(info.mip_dual_bound) else None
        if info.primal_solution_status != self.module.SolutionStatus.kSolutionStatusFeasible:
            return Outcome("none-found", None, bound)
        is_proved = self.highs.getModelStatus() == self.module.HighsModelStatus.kOptimal
        return Outcome("optimal" if is_proved else "best-found", info.objective_function_value, bound)

    def values(self) -> list[float]:
        return list(self.highs.getSolution().col_value)


def cp_model() -> Any:
    return load("CP-SAT").CpModel()


def cp_solve(model: Any, deadline: float, linearisation: int = 1) -> Outcome:
    module = load("CP-SAT")
    solver = module.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = linearisation
    solver.parameters.max_time_in_seconds = seconds_until(deadline)
    status = {module.OPTIMAL: "optimal", module.FEASIBLE: "best-found"}.get(solver.solve(model), "none-found")
    if status == "none-found" or not model.has_objective():
        return Outcome(status)
    return Outcome(status, solver.objective_value, solver.best_objective_bound)
