#!/usr/bin/python3
"""LibreOffice's solvers on the search samples, beside sheetsolve given one second.

Usage: libreoffice.py SHEETSOLVE [SECONDS]. Needs LibreOffice with its nonlinear solvers, Java and python3-uno.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import uno

SAMPLES = [("xp-curve", "Free"), ("xp-curve", "Pinned"), ("pvp-balance", "Balance")]
ENGINES = {"DEPS": "DEPSSolverImpl", "SCO": "SCOSolverImpl"}
POPULATION = 70
SIGNS = {"<=": "LESS_EQUAL", "<": "LESS_EQUAL", ">=": "GREATER_EQUAL", ">": "GREATER_EQUAL", "=": "EQUAL"}


def connect(pipe: str) -> Any:
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    for _ in range(600):
        try:
            return resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ComponentContext")
        except uno.getClass("com.sun.star.connection.NoConnectException"):
            time.sleep(0.1)
    sys.exit("LibreOffice did not start")


class Peer:
    """A model as sheetsolve reports it, set up in one of LibreOffice's population solvers."""

    def __init__(self, office: Any, document: Any, model: dict[str, Any], engine: str) -> None:
        self.document, self.model = document, model
        self.solver = office.ServiceManager.createInstance(f"com.sun.star.comp.Calc.NLPSolver.{engine}")
        self.solver.Document, self.solver.Objective = document, self.cell(model["target"]).CellAddress
        self.solver.Variables = tuple(self.cell(decision).CellAddress for decision in model["decisions"])
        self.solver.Constraints = tuple(self.constraints())
        self.solver.Maximize = model["goal"] == "max"
        self.start = [self.cell(decision).Value for decision in model["decisions"]]
        self.set("EnhancedSolverStatus", "boolean", False)
        self.set("StagnationLimit", "long", 2**31 - 1)

    def set(self, name: str, kind: str, value: int) -> None:
        uno.invoke(self.solver, "setPropertyValue", (name, uno.Any(kind, value)))

    def cell(self, item: dict[str, Any]) -> Any:
        sheet, address = item["cell"].rsplit("!", 1)
        return self.document.Sheets.getByName(sheet.strip("'")).getCellRangeByName(address)

    def constraints(self) -> Iterator[Any]:
        def row(item: dict[str, Any], operator: str, limit: float) -> Any:
            kind = uno.Enum("com.sun.star.sheet.SolverConstraintOperator", operator)
            return uno.createUnoStruct("com.sun.star.sheet.SolverConstraint", self.cell(item).CellAddress, kind, limit)

        for decision in self.model["decisions"]:
            # These samples' decisions are all whole, with a lower bound and perhaps an upper one.
            bounds = map(float, re.findall(r"-?\d+", decision["domain"]))
            yield row(decision, "INTEGER", 0.0)
            yield from map(row, [decision] * 2, ["GREATER_EQUAL", "LESS_EQUAL"], bounds)
        for constraint in self.model["constraints"]:
            is_rule = self.cell(constraint).String in ("TRUE", "FALSE") or not constraint["sign"]
            operator, limit = ("EQUAL", 1) if is_rule else (SIGNS[constraint["sign"]], constraint["right"])
            yield row(constraint, operator, float(limit))

    def put(self, values: list[float]) -> None:
        for decision, value in zip(self.model["decisions"], values, strict=True):
            self.cell(decision).Value = value

    def run(self, generations: int) -> float:
        """The seconds that this many generations take."""
        self.put(self.start)
        self.set("LearningCycles", "long", generations)
        began = time.perf_counter()
        self.solver.solve()
        return time.perf_counter() - began

    def measure(self, seconds: float) -> str:
        """Candidates per second and the target reached. These solvers have no time limit, so generations are timed."""
        self.run(1)
        start_up = self.run(1)
        generations = max(2, int(seconds * 10 / max(self.run(11) - start_up, 1e-3)))
        rate = POPULATION * (generations - 1) / (self.run(generations) - start_up)
        self.put(list(self.solver.Solution))
        reached = f"{self.cell(self.model['target']).Value:.6g}" if self.solver.Success else "no answer"
        self.put(self.start)
        return f"{rate:,.0f} | {reached}"


def main() -> None:
    seconds = float(sys.argv[2]) if len(sys.argv) > 2 else 30.0
    samples = Path(__file__).resolve().parent.parent / "sample-workbooks"
    print("| Sample | sheetsolve per second | In 1 s |", *(f"{name} per second | In {seconds:g} s |" for name in ENGINES))
    print("|---|" + "--:|" * (2 + 2 * len(ENGINES)))
    with tempfile.TemporaryDirectory() as folder:
        pipe, profile = Path(folder).name, f"-env:UserInstallation={Path(folder).as_uri()}/profile"
        with subprocess.Popen(["soffice", "--headless", profile, f"--accept=pipe,name={pipe};urp;"]):
            office = connect(pipe)
            desktop = office.ServiceManager.createInstance("com.sun.star.frame.Desktop")
            hidden = uno.createUnoStruct("com.sun.star.beans.PropertyValue", Name="Hidden", Value=True)
            try:
                for name, sheet in SAMPLES:
                    path = Path(shutil.copy(samples / f"{name}.xlsx", folder))
                    flags = ["--sheet", sheet, "--json", "--method", "evolutionary", "--threads", "1"]
                    flags += ["--time-limit", "1", "-o", f"{folder}/solved.xlsx"]
                    [model] = json.loads(subprocess.check_output([sys.argv[1], path, *flags]))["models"]
                    document = desktop.loadComponentFromURL(path.as_uri(), "_blank", 0, (hidden,))
                    peers = [Peer(office, document, model, engine).measure(seconds) for engine in ENGINES.values()]
                    own = f"{model['evaluations'] / model['seconds']:,.0f} | {model['target']['value']:.6g}"
                    print(f"| {name} ({sheet}) | {own} | {' | '.join(peers)} |", flush=True)
                    document.close(True)
            finally:
                desktop.terminate()


if __name__ == "__main__":
    main()
