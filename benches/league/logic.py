"""Problems that are made of rules, for which the expert's choice is CP-SAT."""

from itertools import combinations
from random import Random

from economy import draws
from sheet import Workbook, grid, numbered
from solvers import Outcome, cp_model, cp_solve


class Forge:
    """The job shop: each order visits every station in its own sequence, and a station does one thing at a time."""

    name, solver = "Job shop: 10 orders, 8 stations", "CP-SAT"
    orders, stations = 10, 8

    def __init__(self, dice: Random) -> None:
        self.sequences = [dice.sample(range(self.stations), self.stations) for _ in range(self.orders)]
        self.minutes = [draws(dice, self.stations, 5, 90) for _ in range(self.orders)]
        self.horizon = sum(map(sum, self.minutes))

    def handovers(self) -> list[tuple[int, int, int]]:
        """An order, a station, and the order's next station."""
        steps = range(self.stations - 1)
        return [(order, own[step], own[step + 1]) for order, own in enumerate(self.sequences) for step in steps]

    def write(self, book: Workbook) -> None:
        orders, stations = numbered("Order", self.orders), numbered("Station", self.stations)
        minutes = book.data(orders, stations, self.minutes)
        start = book.whole_numbers(orders, stations, 0, self.horizon)
        end = book.formulas(orders, stations, lambda *task: f"{start.cell(*task)}+{minutes.cell(*task)}")
        book.limits("Handover", "<=", ((end.cell(order, a), start.cell(order, b)) for order, a, b in self.handovers()))
        apart = [
            f"OR({end.cell(a, station)}<={start.cell(b, station)},{end.cell(b, station)}<={start.cell(a, station)})"
            for station in range(self.stations)
            for a, b in combinations(range(self.orders), 2)
        ]
        book.rules("Apart", apart)
        book.minimise("All done", f"MAX({end})")

    def solve(self, deadline: float) -> Outcome:
        model = cp_model()
        start = {task: model.new_int_var(0, self.horizon, "") for task in grid(self.orders, self.stations)}
        for order, a, b in self.handovers():
            model.add(start[order, a] + self.minutes[order][a] <= start[order, b])
        for station in range(self.stations):
            tasks = ((start[order, station], self.minutes[order][station]) for order in range(self.orders))
            model.add_no_overlap([model.new_fixed_size_interval_var(*task, "") for task in tasks])
        done = model.new_int_var(0, self.horizon, "")
        for order, sequence in enumerate(self.sequences):
            model.add(start[order, sequence[-1]] + self.minutes[order][sequence[-1]] <= done)
        model.minimize(done)
        return cp_solve(model, deadline)


class Banners:
    """Graph colouring: rival clans need unlike banners. The model for CP-SAT fixes the banners of a clique."""

    name, solver = "Colouring: 60 clans", "CP-SAT"
    clans, banners = 60, 16

    def __init__(self, dice: Random) -> None:
        self.rivals = [pair for pair in combinations(range(self.clans), 2) if dice.random() < 0.3]

    def write(self, book: Workbook) -> None:
        banner = book.whole_numbers(numbered("Clan", self.clans), ["Banner"], 1, self.banners)
        book.rules("Rivals", [f"{banner.cell(a)}<>{banner.cell(b)}" for a, b in self.rivals])
        book.minimise("Banners", f"MAX({banner})")

    def clique(self) -> list[int]:
        """The largest of those that grow greedily from each pair of rivals."""
        rivals, cliques = set(self.rivals), [list(pair) for pair in self.rivals]
        for clique in cliques:
            for clan in range(clique[-1] + 1, self.clans):
                if all((member, clan) in rivals for member in clique):
                    clique.append(clan)
        return max(cliques, key=len)

    def solve(self, deadline: float) -> Outcome:
        model = cp_model()
        banner = [model.new_int_var(1, self.banners, "") for _ in range(self.clans)]
        for a, b in self.rivals:
            model.add(banner[a] != banner[b])
        for number, clan in enumerate(self.clique(), 1):
            model.add(banner[clan] == number)
        highest = model.new_int_var(1, self.banners, "")
        model.add_max_equality(highest, banner)
        model.minimize(highest)
        return cp_solve(model, deadline)


class Runes:
    """Completing a Latin square: each rune once in every row and column."""

    name, solver = "Latin square: 20 × 20, half given", "CP-SAT"
    side = 20

    def __init__(self, dice: Random) -> None:
        rows, columns, runes = (dice.sample(range(self.side), self.side) for _ in range(3))
        shown = dice.sample(list(grid(self.side, self.side)), self.side**2 // 2)
        self.given = {(row, column): runes[(rows[row] + columns[column]) % self.side] + 1 for row, column in shown}

    def write(self, book: Workbook) -> None:
        square = book.whole_numbers(numbered("North", self.side), numbered("East", self.side), 1, self.side)
        book.limits("Given", "=", ((square.cell(*place), rune) for place, rune in sorted(self.given.items())))
        lines = [*map(square.row, range(self.side)), *map(square.column, range(self.side))]
        labels = numbered("Line", len(lines)), numbered("Rune", self.side)
        counts = book.formulas(*labels, lambda line, rune: f"COUNTIF({lines[line]},{rune + 1})")
        book.limits("Most in a line", "<=", [(f"MAX({counts})", 1)])

    def solve(self, deadline: float) -> Outcome:
        model, places = cp_model(), range(self.side)
        square = {place: model.new_int_var(1, self.side, "") for place in grid(self.side, self.side)}
        for place, rune in self.given.items():
            model.add(square[place] == rune)
        for line in places:
            model.add_all_different([square[line, place] for place in places])
            model.add_all_different([square[place, line] for place in places])
        return cp_solve(model, deadline)
