"""Writes a problem as a designer would: the numbers on one tab, and the decisions, formulas and limits on another."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_range, xl_rowcol_to_cell

BLUE, YELLOW, ORANGE, GREEN = "#BDD7EE", "#FFF2A8", "#F8B26A", "#B7E1CD"
Content = Callable[[int, int], float | str | None]


@dataclass(frozen=True)
class Block:
    """A rectangle of cells, addressed from its own corner."""

    prefix: str
    top: int
    height: int
    width: int

    def cell(self, row: int, column: int = 0) -> str:
        return f"{self.prefix}{xl_rowcol_to_cell(self.top + row, column + 1)}"

    def part(self, rows: range, columns: range) -> str:
        return f"{self.prefix}{xl_range(self.top + rows[0], columns[0] + 1, self.top + rows[-1], columns[-1] + 1)}"

    def row(self, row: int) -> str:
        return self.part(range(row, row + 1), range(self.width))

    def column(self, column: int) -> str:
        return self.part(range(self.height), range(column, column + 1))

    def __str__(self) -> str:
        return self.part(range(self.height), range(self.width))


def numbered(word: str, count: int) -> list[str]:
    return [f"{word} {number}" for number in range(1, count + 1)]


class Tab:
    def __init__(self, book: Any, name: str, prefix: str) -> None:
        self.page, self.prefix, self.free_row = book.add_worksheet(name), prefix, 3
        self.page.set_column(0, 0, 24)

    def block(self, rows: Sequence[str], columns: Sequence[str], content: Content, look: Any = None) -> Block:
        block = Block(self.prefix, self.free_row + 1, len(rows), len(columns))
        self.page.write_row(self.free_row, 1, columns)
        self.page.write_column(block.top, 0, rows)
        for row, column in grid(len(rows), len(columns)):
            if (value := content(row, column)) is not None:
                self.page.write(block.top + row, column + 1, value, look)
        self.free_row = block.top + len(rows) + 2
        return block


def grid(height: int, width: int) -> Iterator[tuple[int, int]]:
    return ((row, column) for row in range(height) for column in range(width))


class Workbook:
    def __init__(self, path: Path) -> None:
        self.book = xlsxwriter.Workbook(path)
        self.plan, self.numbers = Tab(self.book, "Plan", ""), Tab(self.book, "Data", "Data!")
        self.fills = {colour: self.book.add_format({"bg_color": colour}) for colour in (BLUE, YELLOW, ORANGE, GREEN)}

    def data(self, rows: Sequence[str], columns: Sequence[str], values: Sequence[Sequence[float]]) -> Block:
        return self.numbers.block(rows, columns, lambda row, column: values[row][column], self.fills[BLUE])

    def amounts(self, rows: Sequence[str], columns: Sequence[str]) -> Block:
        return self.plan.block(rows, columns, lambda *_: 0, self.fills[YELLOW])

    def whole_numbers(self, rows: Sequence[str], columns: Sequence[str], least: int, most: int) -> Block:
        block = self.plan.block(rows, columns, lambda *_: least, self.fills[YELLOW])
        rule = {"validate": "integer", "criteria": "between", "minimum": least, "maximum": most}
        self.plan.page.data_validation(str(block), rule)
        return block

    def order(self, rows: Sequence[str], heading: str) -> Block:
        return self.plan.block(rows, [f"{heading} (all different)"], lambda row, _: row + 1, self.fills[YELLOW])

    def formulas(self, rows: Sequence[str], columns: Sequence[str], formula: Callable[[int, int], str]) -> Block:
        return self.plan.block(rows, columns, lambda row, column: f"={formula(row, column)}")

    def limits(self, word: str, sign: str, sides: Iterable[tuple[str, float | str]]) -> Block:
        """Each side is a formula and its limit. The formulas are the block's first column."""
        lefts, rights = zip(*sides, strict=True)
        block = self.plan.block(numbered(word, len(lefts)), ["Is", "", "Limit"], lambda *_: None)
        for row, (left, right) in enumerate(zip(lefts, rights, strict=True)):
            self.plan.page.write(block.cell(row, 0), f"={left}")
            self.plan.page.write_string(block.cell(row, 1), sign)
            if isinstance(right, str):
                self.plan.page.write(block.cell(row, 2), f"={right}")
            else:
                self.plan.page.write(block.cell(row, 2), right, self.fills[BLUE])
        return block

    def rules(self, word: str, conditions: Sequence[str]) -> None:
        labels = numbered(word, len(conditions))
        self.plan.block(labels, ["Holds"], lambda row, _: f"={conditions[row]}", self.fills[GREEN])

    def minimise(self, label: str, formula: str) -> None:
        self.target(f"{label} (minimise)", formula)

    def maximise(self, label: str, formula: str) -> None:
        self.target(f"{label} (maximise)", formula)

    def target(self, label: str, formula: str) -> None:
        self.plan.page.write("A1", label)
        self.plan.page.write("B1", f"={formula}", self.fills[ORANGE])
