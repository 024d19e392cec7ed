"""Problems whose sheets give each thing a place by number, and look up or count what follows."""

from collections import Counter, defaultdict
from itertools import combinations
from random import Random

from economy import distances, draws, scatter
from sheet import Workbook, grid, numbered
from solvers import Mip, Outcome, cp_model, cp_solve, ones


class Patrol:
    """The travelling salesman. The model for HiGHS has a binary for each road, and forbids loops as they appear."""

    name, solver = "Round trip: 80 stops", "HiGHS"

    def __init__(self, dice: Random) -> None:
        posts = scatter(dice, 80)
        self.lengths = distances(posts, posts)

    def write(self, book: Workbook) -> None:
        posts, stops = numbered("Post", len(self.lengths)), numbered("Stop", len(self.lengths))
        lengths, post = book.data(posts, posts, self.lengths), book.order(stops, "Post")
        legs = book.formulas(
            stops, ["Leg"], lambda row, _: f"INDEX({lengths},{post.cell((row - 1) % len(stops))},{post.cell(row)})"
        )
        book.minimise("Distance", f"SUM({legs})")

    def solve(self, deadline: float) -> Outcome:
        mip, posts = Mip(), range(len(self.lengths))
        roads = {(a, b): mip.binary(self.lengths[a][b]) for a, b in combinations(posts, 2)}
        for post in posts:
            mip.equal(ones(column for ends, column in roads.items() if post in ends), 2)
        while (outcome := mip.minimise(deadline)).value is not None:
            values, loop_of = mip.values(), {post: frozenset([post]) for post in posts}
            for a, b in (ends for ends, column in roads.items() if values[column] > 0.5):
                joined = loop_of[a] | loop_of[b]
                loop_of.update(dict.fromkeys(joined, joined))
            if len(loop_of[0]) == len(posts):
                return outcome
            if outcome.status != "optimal":
                break
            for loop in dict.fromkeys(loop_of.values()):
                mip.at_most(ones(roads[ends] for ends in combinations(sorted(loop), 2)), len(loop) - 1)
        return Outcome("none-found", None, outcome.bound)


class Chests:
    """Bin packing. The model for HiGHS is a flow through the loads that a chest can reach (Valério de Carvalho)."""

    name, solver = "Bin packing: 90 items", "HiGHS"
    capacity, chests = 120, 45

    def __init__(self, dice: Random) -> None:
        self.weights = draws(dice, 90, 15, 80)

    def write(self, book: Workbook) -> None:
        items = numbered("Item", len(self.weights))
        weights = book.data(items, ["Weight"], [[weight] for weight in self.weights])
        chest = book.whole_numbers(items, ["Chest"], 1, self.chests)
        sums = ((f"SUMIF({chest},{number},{weights})", self.capacity) for number in range(1, self.chests + 1))
        loads = book.limits("Chest", "<=", sums)
        book.minimise("Chests used", f'COUNTIF({loads.column(0)},">0")')

    def solve(self, deadline: float) -> Outcome:
        mip = Mip()
        # By load: the arcs that end there, less those that start there.
        balances: dict[int, dict[int, float]] = defaultdict(dict, {0: {}})
        for weight, count in sorted(Counter(self.weights).items(), reverse=True):
            starts = {load + copies * weight for load in balances for copies in range(count)}
            arcs = {load: mip.integer(load == 0) for load in sorted(starts) if load + weight <= self.capacity}
            mip.equal(ones(arcs.values()), count)
            for load, column in arcs.items():
                balances[load][column], balances[load + weight][column] = -1, 1
        for load, balance in balances.items():
            if load > 0:
                mip.at_least(balance, 0)
        return mip.minimise(deadline)


class Districts:
    """A kind of district for each plot, scored alone and beside its neighbours. HiGHS gets a column for each pair."""

    name, solver = "Tile map: 10 × 10, 6 kinds", "HiGHS"
    side, kinds, quota = 10, 6, 19

    def __init__(self, dice: Random) -> None:
        self.income = [draws(dice, self.kinds, 0, 15) for _ in range(self.side**2)]
        likes = [draws(dice, self.kinds, -4, 4) for _ in range(self.kinds)]
        self.bonus = [[likes[min(a, b)][max(a, b)] for b in range(self.kinds)] for a in range(self.kinds)]
        plots = range(self.side**2)
        self.borders = [(plot, plot + 1) for plot in plots if (plot + 1) % self.side]
        self.borders += [(plot - self.side, plot) for plot in plots[self.side :]]

    def write(self, book: Workbook) -> None:
        plots, kinds = numbered("Plot", self.side**2), numbered("Kind", self.kinds)
        income, bonus = book.data(plots, kinds, self.income), book.data(kinds, kinds, self.bonus)
        city = book.whole_numbers(numbered("North", self.side), numbered("East", self.side), 1, self.kinds)
        kind = [city.cell(*plot) for plot in grid(self.side, self.side)]
        alone = book.formulas(plots, ["Income"], lambda plot, _: f"INDEX({income.row(plot)},{kind[plot]})")
        lookups = [f"INDEX({bonus},{kind[a]},{kind[b]})" for a, b in self.borders]
        together = book.formulas(numbered("Border", len(lookups)), ["Bonus"], lambda border, _: lookups[border])
        book.limits("Kind", "<=", ((f"COUNTIF({city},{number + 1})", self.quota) for number in range(self.kinds)))
        book.maximise("Income", f"SUM({alone},{together})")

    def solve(self, deadline: float) -> Outcome:
        mip = Mip()
        is_kind = [[mip.binary(income) for income in plot] for plot in self.income]
        for plot in is_kind:
            mip.equal(ones(plot), 1)
        for kind in range(self.kinds):
            mip.at_most(ones(plot[kind] for plot in is_kind), self.quota)
        for a, b in self.borders:
            pairs = [[mip.amount(bonus, 1) for bonus in row] for row in self.bonus]
            for kind in range(self.kinds):
                mip.equal({**ones(pairs[kind]), is_kind[a][kind]: -1}, 0)
                mip.equal({**ones(row[kind] for row in pairs), is_kind[b][kind]: -1}, 0)
        return mip.maximise(deadline)


class Season:
    """A week for each match of a round robin, so that most people watch."""

    name, solver = "Round robin: 10 guilds", "HiGHS"
    guilds = 10

    def __init__(self, dice: Random) -> None:
        self.matches, self.weeks = list(combinations(range(self.guilds), 2)), self.guilds - 1
        self.viewers = [draws(dice, self.weeks, 100, 900) for _ in self.matches]

    def matches_of(self, guild: int) -> list[int]:
        return [match for match, sides in enumerate(self.matches) if guild in sides]

    def write(self, book: Workbook) -> None:
        matches, weeks = numbered("Match", len(self.matches)), numbered("Week", self.weeks)
        viewers, week = book.data(matches, weeks, self.viewers), book.whole_numbers(matches, ["Week"], 1, self.weeks)
        played = book.formulas(
            numbered("Guild", self.guilds),
            weeks,
            lambda guild, when: "+".join(f"({week.cell(match)}={when + 1})" for match in self.matches_of(guild)),
        )
        watching = book.formulas(matches, ["Viewers"], lambda row, _: f"INDEX({viewers.row(row)},{week.cell(row)})")
        book.limits("Most in a week", "<=", [(f"MAX({played})", 1)])
        book.maximise("Viewers", f"SUM({watching})")

    def solve(self, deadline: float) -> Outcome:
        mip = Mip()
        is_in_week = [[mip.binary(viewers) for viewers in match] for match in self.viewers]
        for match in is_in_week:
            mip.equal(ones(match), 1)
        for guild, week in grid(self.guilds, self.weeks):
            mip.equal(ones(is_in_week[match][week] for match in self.matches_of(guild)), 1)
        return mip.maximise(deadline)


class Loadout:
    """An item for each slot, within a weight, where damage is the product of three summed stats."""

    name, solver = "Multiplied stats: 8 slots of 15", "CP-SAT"
    slots, choices, most_weight = 8, 15, 400
    base = (100, 100, 100)

    def __init__(self, dice: Random) -> None:
        stats = [[draws(dice, 3, 0, 40) for _ in range(self.choices)] for _ in range(self.slots)]
        self.items = [[[*item, sum(item) + dice.randint(-10, 10)] for item in slot] for slot in stats]

    def write(self, book: Workbook) -> None:
        slots, stats = numbered("Slot", self.slots), ["Attack", "Haste", "Focus", "Weight"]
        tables = [book.data(numbered("Item", self.choices), stats, slot) for slot in self.items]
        item = book.whole_numbers(slots, ["Item"], 1, self.choices)
        worn = book.formulas(slots, stats, lambda slot, stat: f"INDEX({tables[slot].column(stat)},{item.cell(slot)})")
        book.limits("Load", "<=", [(f"SUM({worn.column(3)})", self.most_weight)])
        book.maximise("Damage", "*".join(f"({base}+SUM({worn.column(stat)}))" for stat, base in enumerate(self.base)))

    def solve(self, deadline: float) -> Outcome:
        model = cp_model()
        is_worn = [[model.new_bool_var("") for _ in slot] for slot in self.items]
        for slot in is_worn:
            model.add_exactly_one(slot)
        every_item = list(grid(self.slots, self.choices))
        *stats, weight = (sum(self.items[s][i][stat] * is_worn[s][i] for s, i in every_item) for stat in range(4))
        model.add(weight <= self.most_weight)
        most = max(self.base) + 40 * self.slots
        factors = [model.new_int_var(base, most, "") for base in self.base]
        for factor, base, stat in zip(factors, self.base, stats, strict=True):
            model.add(factor == base + stat)
        damage = model.new_int_var(0, most ** len(factors), "")
        model.add_multiplication_equality(damage, factors)
        model.maximize(damage)
        return cp_solve(model, deadline)
