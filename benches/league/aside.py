"""Problems that are kept aside: no method is tuned on them, so they show what a new kind of sheet can expect."""

import math
from itertools import combinations
from random import Random

from economy import draws
from sheet import Block, Workbook, grid, numbered
from solvers import Mip, Outcome, cp_model, cp_solve, ones


class Commissions:
    """One smith, and an order of commissions that each cost a fine for every day that they are late."""

    name, solver = "Late fines: 16 commissions in order", "CP-SAT"
    count = 16

    def __init__(self, dice: Random) -> None:
        self.days, self.fines = draws(dice, self.count, 2, 20), draws(dice, self.count, 1, 9)
        self.due = draws(dice, self.count, 10, 2 * sum(self.days) // 3)

    def write(self, book: Workbook) -> None:
        places = numbered("Place", self.count)
        rows = list(zip(self.days, self.due, self.fines, strict=True))
        data = book.data(numbered("Commission", self.count), ["Days", "Due", "Fine"], rows)
        queue = book.order(places, "Commission")
        own = book.formulas(places, ["Days", "Due", "Fine"], lambda at, k: f"INDEX({data.column(k)},{queue.cell(at)})")

        def fine(at: int, _: int) -> str:
            return f"{own.cell(at, 2)}*MAX(0,SUM({own.part(range(at + 1), range(1))})-{own.cell(at, 1)})"

        book.minimise("Fines", f"SUM({book.formulas(places, ['Paid'], fine)})")

    def solve(self, deadline: float) -> Outcome:
        model, horizon = cp_model(), sum(self.days)
        starts = [model.new_int_var(0, horizon - days, "") for days in self.days]
        late = [model.new_int_var(0, horizon, "") for _ in self.days]
        model.add_no_overlap([model.new_fixed_size_interval_var(*task, "") for task in zip(starts, self.days)])
        for start, days, due, own in zip(starts, self.days, self.due, late, strict=True):
            model.add(own >= start + days - due)
        model.minimize(sum(fine * own for fine, own in zip(self.fines, late, strict=True)))
        return cp_solve(model, deadline)


class Hunt:
    """A round trip through some of the caves, for the most treasure within a distance."""

    name, solver = "Treasure hunt: 12 of 36 caves", "CP-SAT"
    caves, stops, reach = 36, 12, 2000

    def __init__(self, dice: Random) -> None:
        places = [draws(dice, 2, 0, 999) for _ in range(self.caves)]
        self.distances = [[round(math.dist(a, b)) for b in places] for a in places]
        self.gold = draws(dice, self.caves, 10, 99)

    def write(self, book: Workbook) -> None:
        caves, stops = numbered("Cave", self.caves), numbered("Stop", self.stops)
        far, gold = book.data(caves, caves, self.distances), book.data(["Gold"], caves, [self.gold])
        route = book.whole_numbers(stops, ["Cave"], 1, self.caves)

        def leg(at: int, column: int) -> str:
            here, there = route.cell(at), route.cell((at + 1) % self.stops)
            return (f"INDEX({far},{here},{there})", f"INDEX({gold},{here})")[column]

        legs = book.formulas(stops, ["Walk", "Found"], leg)
        book.rules("Once", [f"COUNTIF({route},{route.cell(at)})=1" for at in range(self.stops)])
        book.limits("Distance", "<=", [(f"SUM({legs.column(0)})", self.reach)])
        book.maximise("Treasure", f"SUM({legs.column(1)})")

    def solve(self, deadline: float) -> Outcome:
        model = cp_model()
        arcs = {arc: model.new_bool_var("") for arc in grid(self.caves, self.caves)}
        model.add_circuit([(a, b, used) for (a, b), used in arcs.items()])
        model.add(sum(arcs[a, a] for a in range(self.caves)) == self.caves - self.stops)
        model.add(sum(self.distances[a][b] * used for (a, b), used in arcs.items()) <= self.reach)
        model.maximize(sum(gold * (1 - arcs[a, a]) for a, gold in enumerate(self.gold)))
        return cp_solve(model, deadline)


class Watch:
    """A tick for each guard's night on watch, with rest after three in a row, and rivals who should not share one."""

    name, solver = "Night watch: 10 guards, 14 nights", "CP-SAT"
    guards, nights, quarrel = 10, 14, 15

    def __init__(self, dice: Random) -> None:
        self.pay = [draws(dice, self.nights, 5, 30) for _ in range(self.guards)]
        self.needed = draws(dice, self.nights, 4, 6)
        self.rivals = [pair for pair in combinations(range(self.guards), 2) if dice.random() < 0.25]

    def runs(self) -> list[tuple[int, range]]:
        return [(guard, range(night, night + 4)) for guard, night in grid(self.guards, self.nights - 3)]

    def write(self, book: Workbook) -> None:
        guards, nights = numbered("Guard", self.guards), numbered("Night", self.nights)
        pay, on = book.data(guards, nights, self.pay), book.whole_numbers(guards, nights, 0, 1)
        book.limits("Manned", ">=", ((f"SUM({on.column(night)})", need) for night, need in enumerate(self.needed)))
        book.rules("Rested", [f"COUNTIF({on.part(range(guard, guard + 1), run)},0)>0" for guard, run in self.runs()])
        shared = book.formulas(
            numbered("Rivalry", len(self.rivals)),
            ["Nights"],
            lambda at, _: f"COUNTIFS({on.row(self.rivals[at][0])},1,{on.row(self.rivals[at][1])},1)",
        )
        book.minimise("Cost", f"SUMPRODUCT({pay},{on})+{self.quarrel}*SUM({shared})")

    def solve(self, deadline: float) -> Outcome:
        model = cp_model()
        on = {cell: model.new_bool_var("") for cell in grid(self.guards, self.nights)}
        costs = [self.pay[guard][night] * tick for (guard, night), tick in on.items()]
        for night, need in enumerate(self.needed):
            model.add(sum(on[guard, night] for guard in range(self.guards)) >= need)
            for a, b in self.rivals:
                both = model.new_bool_var("")
                model.add(both >= on[a, night] + on[b, night] - 1)
                costs.append(self.quarrel * both)
        for guard, run in self.runs():
            model.add(sum(on[guard, night] for night in run) <= 3)
        model.minimize(sum(costs))
        return cp_solve(model, deadline)


class Quarters:
    """A building for each plot of a street, where each may come twice and gains from its neighbour."""

    name, solver = "Street: 18 plots, 10 buildings", "CP-SAT"
    plots, kinds, copies = 18, 10, 2

    def __init__(self, dice: Random) -> None:
        self.yields = [draws(dice, self.kinds, 0, 30) for _ in range(self.plots)]
        self.bonus = [draws(dice, self.kinds, -10, 15) for _ in range(self.kinds)]

    def write(self, book: Workbook) -> None:
        plots, kinds = numbered("Plot", self.plots), numbered("Building", self.kinds)
        yields, bonus = book.data(plots, kinds, self.yields), book.data(kinds, kinds, self.bonus)
        built = book.whole_numbers(plots, ["Building"], 1, self.kinds)

        def gain(at: int, _: int) -> str:
            beside = f",INDEX({bonus},{built.cell(at - 1)},{built.cell(at)})" if at else ""
            return f"SUM(INDEX({yields.row(at)},{built.cell(at)}){beside})"

        book.rules("Few", [f"COUNTIF({built},{built.cell(at)})<={self.copies}" for at in range(self.plots)])
        book.maximise("Yield", f"SUM({book.formulas(plots, ['Gain'], gain)})")

    def solve(self, deadline: float) -> Outcome:
        model, kinds = cp_model(), range(self.kinds)
        built = {cell: model.new_bool_var("") for cell in grid(self.plots, self.kinds)}
        gains = [self.yields[plot][kind] * is_there for (plot, kind), is_there in built.items()]
        model.add_exactly_one(built[0, kind] for kind in kinds)
        for plot in range(1, self.plots):
            pairs = {pair: model.new_bool_var("") for pair in grid(self.kinds, self.kinds)}
            gains += [self.bonus[a][b] * is_pair for (a, b), is_pair in pairs.items()]
            for kind in kinds:
                model.add(sum(pairs[kind, other] for other in kinds) == built[plot - 1, kind])
                model.add(sum(pairs[other, kind] for other in kinds) == built[plot, kind])
        for kind in kinds:
            model.add(sum(built[plot, kind] for plot in range(self.plots)) <= self.copies)
        model.maximize(sum(gains))
        return cp_solve(model, deadline, linearisation=2)


class Granary:
    """Fields and barns bought month by month from earnings, with the harvest sold into a changing market."""

    name, solver = "Farm: 3 crops over 18 months", "HiGHS"
    months, crops, gold, room, barn, barn_price = 18, 3, 600, 30, 40, 90

    def __init__(self, dice: Random) -> None:
        self.costs, self.harvests = draws(dice, self.crops, 100, 250), draws(dice, self.crops, 6, 12)
        self.prices = [draws(dice, self.crops, 2, 9) for _ in range(self.months)]
        self.demands = [draws(dice, self.crops, 10, 70) for _ in range(self.months)]

    def write(self, book: Workbook) -> None:
        months, crops = numbered("Month", self.months), numbered("Crop", self.crops)
        field = book.data(["Cost", "Harvest"], [*crops, "Barn"], [[*self.costs, self.barn_price], [*self.harvests, 0]])
        prices, demands = book.data(months, crops, self.prices), book.data(months, crops, self.demands)
        bought, sold = book.whole_numbers(months, [*crops, "Barn"], 0, 5), book.amounts(months, crops)

        def so_far(block: Block, month: int, column: int = 0) -> str:
            return f"SUM({block.part(range(month + 1), range(column, column + 1))})"

        def earned(month: int, _: int) -> str:
            return f"SUMPRODUCT({prices.row(month)},{sold.row(month)})-SUMPRODUCT({field.row(0)},{bought.row(month)})"

        grown = book.formulas(months, crops, lambda t, k: f"{so_far(bought, t - 1, k)}*{field.cell(1, k)}" if t else "0")
        stock = book.formulas(months, crops, lambda t, k: f"{so_far(grown, t, k)}-{so_far(sold, t, k)}")
        flow = book.formulas(months, ["Earned"], earned)
        purse = book.formulas(months, ["Gold"], lambda t, _: f"{self.gold}+{so_far(flow, t)}")
        room = [f"{self.room}+{self.barn}*{so_far(bought, t, self.crops)}" for t in range(self.months)]
        book.limits("Never short", ">=", [(f"MIN({stock})", 0), (f"MIN({purse})", 0)])
        book.limits("Stored", "<=", ((f"SUM({stock.row(t)})", room[t]) for t in range(self.months)))
        book.limits("Market", "<=", ((sold.cell(t, k), demands.cell(t, k)) for t, k in grid(self.months, self.crops)))
        book.maximise("Final gold", purse.cell(self.months - 1))

    def solve(self, deadline: float) -> Outcome:
        mip, costs, crops = Mip(), [*self.costs, self.barn_price], range(self.crops)
        owned, stock = [mip.integer(most=0) for _ in costs], [mip.amount(most=0) for _ in crops]
        gold = mip.amount()
        mip.equal({gold: 1}, self.gold)
        for month, (prices, demands) in enumerate(zip(self.prices, self.demands, strict=True), 1):
            now, stored = [mip.integer() for _ in costs], [mip.amount() for _ in crops]
            sold, left = [mip.amount(most=most) for most in demands], mip.amount(cost=month == self.months)
            purse = {left: 1, gold: -1} | {sold[k]: -prices[k] for k in crops}
            for k, cost in enumerate(costs):
                mip.between(0, {now[k]: 1, owned[k]: -1}, 5)
                purse |= {now[k]: cost, owned[k]: -cost}
            for k in crops:
                mip.equal({stored[k]: 1, stock[k]: -1, owned[k]: -self.harvests[k], sold[k]: 1}, 0)
            mip.equal(purse, 0)
            mip.at_most(ones(stored) | {now[-1]: -self.barn}, self.room)
            owned, stock, gold = now, stored, left
        return mip.maximise(deadline)


class Raids:
    """A raid for each hero, so that every raid has each role, no rivals meet, and the weakest raid is strong."""

    name, solver = "Raids: 36 heroes in 6 parties", "CP-SAT"
    heroes, raids, roles = 36, 6, 4

    def __init__(self, dice: Random) -> None:
        self.powers = draws(dice, self.heroes, 100, 999)
        self.rivals = [pair for pair in combinations(range(self.heroes), 2) if dice.random() < 0.08]

    def write(self, book: Workbook) -> None:
        heroes, raids = numbered("Hero", self.heroes), numbered("Raid", self.raids)
        data = book.data(heroes, ["Power", "Role"], [[power, at % self.roles] for at, power in enumerate(self.powers)])
        sent = book.whole_numbers(heroes, ["Raid"], 1, self.raids)
        power = book.formulas(raids, ["Power"], lambda raid, _: f"SUMIF({sent},{raid + 1},{data.column(0)})")
        roles = numbered("Role", self.roles)
        has = book.formulas(raids, roles, lambda raid, role: f"COUNTIFS({sent},{raid + 1},{data.column(1)},{role})")
        book.limits("Every role", ">=", [(f"MIN({has})", 1)])
        book.rules("Apart", [f"{sent.cell(a)}<>{sent.cell(b)}" for a, b in self.rivals])
        book.maximise("Weakest raid", f"MIN({power})")

    def solve(self, deadline: float) -> Outcome:
        model, heroes = cp_model(), range(self.heroes)
        sent = {cell: model.new_bool_var("") for cell in grid(self.heroes, self.raids)}
        weakest = model.new_int_var(0, sum(self.powers) // self.raids, "")
        for hero in heroes:
            model.add_exactly_one(sent[hero, raid] for raid in range(self.raids))
        for raid in range(self.raids):
            model.add(sum(self.powers[hero] * sent[hero, raid] for hero in heroes) >= weakest)
            for role in range(self.roles):
                model.add_bool_or(sent[hero, raid] for hero in heroes[role :: self.roles])
            for a, b in self.rivals:
                model.add_at_most_one(sent[a, raid], sent[b, raid])
        model.maximize(weakest)
        return cp_solve(model, deadline)
