"""Problems of buying, making and placing, whose sheets are linear or nearly so."""

import math
from random import Random

from sheet import Workbook, grid, numbered
from solvers import Mip, Outcome, ones


def draws(dice: Random, count: int, least: int, most: int) -> list[int]:
    return [dice.randint(least, most) for _ in range(count)]


def scatter(dice: Random, count: int) -> list[tuple[int, int]]:
    return [(dice.randrange(1000), dice.randrange(1000)) for _ in range(count)]


def distances(starts: list[tuple[int, int]], ends: list[tuple[int, int]]) -> list[list[int]]:
    return [[round(math.dist(start, end)) for end in ends] for start in starts]


class Loot:
    """A knapsack with several limits. An item's worth follows its bulk, which is what makes these hard."""

    name, solver = "Knapsack: 80 items, 5 limits", "HiGHS"

    def __init__(self, dice: Random) -> None:
        self.bulk = [draws(dice, 5, 1, 500) for _ in range(80)]
        self.worth = [sum(item) // 5 + dice.randint(0, 250) for item in self.bulk]
        self.room = [sum(kind) // 4 for kind in zip(*self.bulk, strict=True)]

    def write(self, book: Workbook) -> None:
        items = numbered("Item", len(self.worth))
        worth = book.data(items, ["Worth"], [[worth] for worth in self.worth])
        bulk = book.data(items, numbered("Cost", len(self.room)), self.bulk)
        taken = book.whole_numbers(items, ["Taken"], 0, 1)
        book.limits("Bag", "<=", ((f"SUMPRODUCT({bulk.column(k)},{taken})", room) for k, room in enumerate(self.room)))
        book.maximise("Worth", f"SUMPRODUCT({worth},{taken})")

    def solve(self, deadline: float) -> Outcome:
        mip = Mip()
        taken = [mip.binary(worth) for worth in self.worth]
        for kind, room in enumerate(self.room):
            mip.at_most({column: item[kind] for column, item in zip(taken, self.bulk, strict=True)}, room)
        return mip.maximise(deadline)


class Warehouses:
    """Facility location with capacities. The model for HiGHS also bounds each delivery by its warehouse's switch."""

    name, solver = "Warehouses: 20 sites, 60 shops", "HiGHS"

    def __init__(self, dice: Random) -> None:
        self.orders, self.rents = draws(dice, 60, 5, 35), draws(dice, 20, 9000, 18000)
        self.capacities = draws(dice, 20, 120, 260)
        self.freight = distances(scatter(dice, 60), scatter(dice, 20))

    def write(self, book: Workbook) -> None:
        shops, sites = numbered("Shop", len(self.orders)), numbered("Site", len(self.rents))
        rents, freight = book.data(["Rent"], sites, [self.rents]), book.data(shops, sites, self.freight)
        sent = book.amounts(shops, sites)
        book.limits("Order", "=", ((f"SUM({sent.row(shop)})", order) for shop, order in enumerate(self.orders)))
        book.limits("Output", "<=", ((f"SUM({sent.column(site)})", most) for site, most in enumerate(self.capacities)))
        paid = book.formulas(["Paid"], sites, lambda _, site: f"IF(SUM({sent.column(site)})>0,{rents.cell(0, site)},0)")
        book.minimise("Cost", f"SUM({paid})+SUMPRODUCT({freight},{sent})")

    def solve(self, deadline: float) -> Outcome:
        mip = Mip()
        sent = [[mip.amount(cost) for cost in shop] for shop in self.freight]
        for shop, order in zip(sent, self.orders, strict=True):
            mip.equal(ones(shop), order)
        for site, rent in enumerate(self.rents):
            is_open = mip.binary(rent)
            mip.at_most({**ones(shop[site] for shop in sent), is_open: -self.capacities[site]}, 0)
            for shop, order in zip(sent, self.orders, strict=True):
                mip.at_most({shop[site]: 1, is_open: -order}, 0)
        return mip.minimise(deadline)


class Brewery:
    """Lot-sizing: potions share one cauldron, each batch has a fee, and stock costs its keep."""

    name, solver = "Lot-sizing: 8 potions, 12 days", "HiGHS"
    potions, days = 8, 12

    def __init__(self, dice: Random) -> None:
        self.sales = [[dice.randint(0, 30), *draws(dice, self.days - 1, 0, 100)] for _ in range(self.potions)]
        self.fees, self.keep = draws(dice, self.potions, 150, 800), draws(dice, self.potions, 1, 3)
        self.cauldron = 3 * sum(map(sum, self.sales)) // (2 * self.days)

    def write(self, book: Workbook) -> None:
        potions, days = numbered("Potion", self.potions), numbered("Day", self.days)
        sales = book.data(potions, days, self.sales)
        prices = book.data(potions, ["Fee", "Keep"], list(zip(self.fees, self.keep, strict=True)))
        brewed = book.amounts(potions, days)

        def left_over(potion: int, day: int) -> str:
            so_far = range(potion, potion + 1), range(day + 1)
            return f"SUM({brewed.part(*so_far)})-SUM({sales.part(*so_far)})"

        def cost(potion: int, _: int) -> str:
            batches = f'COUNTIF({brewed.row(potion)},">0")'
            return f"{prices.cell(potion, 0)}*{batches}+{prices.cell(potion, 1)}*SUM({stock.row(potion)})"

        stock = book.formulas(potions, days, left_over)
        book.limits("Lowest stock", ">=", [(f"MIN({stock})", 0)])
        book.limits("Cauldron", "<=", ((f"SUM({brewed.column(day)})", self.cauldron) for day in range(self.days)))
        book.minimise("Cost", f"SUM({book.formulas(potions, ['Spent'], cost)})")

    def solve(self, deadline: float) -> Outcome:
        mip = Mip()
        brewed = [[mip.amount() for _ in range(self.days)] for _ in range(self.potions)]
        stock = [[mip.amount(keep) for _ in range(self.days)] for keep in self.keep]
        for potion, day in grid(self.potions, self.days):
            carried = {stock[potion][day - 1]: 1} if day else {}
            mip.equal({**carried, brewed[potion][day]: 1, stock[potion][day]: -1}, self.sales[potion][day])
            most = min(self.cauldron, sum(self.sales[potion][day:]))
            mip.at_most({brewed[potion][day]: 1, mip.binary(self.fees[potion]): -most}, 0)
        for day in range(self.days):
            mip.at_most(ones(potion[day] for potion in brewed), self.cauldron)
        return mip.minimise(deadline)


class Workshops:
    """A crafting chain: each recipe takes two goods of the tier below, and must be researched before it is built."""

    name, solver = "Crafting chain: 40 recipes", "HiGHS"
    tiers, goods_per_tier, most_built = 4, 5, 60

    def __init__(self, dice: Random) -> None:
        goods = self.tiers * self.goods_per_tier
        self.flows: list[list[int]] = []
        for product in [*range(goods), *range(goods)]:
            flow = [0] * goods
            first_of_tier = product - product % self.goods_per_tier
            flow[product] = dice.randint(6, 14) if first_of_tier else dice.randint(25, 45)
            if first_of_tier:
                for ingredient in dice.sample(range(first_of_tier - self.goods_per_tier, first_of_tier), 2):
                    flow[ingredient] = -dice.randint(2, 6)
            self.flows.append(flow)
        self.prices = [[dice.randint(25, 95), dice.randint(100, 500)] for _ in self.flows]
        self.wanted = [0] * (goods - self.goods_per_tier) + draws(dice, self.goods_per_tier, 15, 45)

    def write(self, book: Workbook) -> None:
        recipes = numbered("Recipe", len(self.flows))
        flows = book.data(recipes, numbered("Good", len(self.wanted)), self.flows)
        prices = book.data(recipes, ["Building", "Research"], self.prices)
        built = book.whole_numbers(recipes, ["Workshops"], 0, self.most_built)
        spent = book.formulas(
            recipes,
            ["Spent"],
            lambda row, _: f"IF({built.cell(row)}=0,0,{prices.cell(row, 1)}+{prices.cell(row, 0)}*{built.cell(row)})",
        )
        surplus = ((f"SUMPRODUCT({flows.column(good)},{built})", least) for good, least in enumerate(self.wanted))
        book.limits("Surplus", ">=", surplus)
        book.minimise("Cost", f"SUM({spent})")

    def solve(self, deadline: float) -> Outcome:
        mip = Mip()
        built = [mip.integer(building, self.most_built) for building, _ in self.prices]
        for column, (_, research) in zip(built, self.prices, strict=True):
            mip.at_most({column: 1, mip.binary(research): -self.most_built}, 0)
        for good, least in enumerate(self.wanted):
            flows = zip(built, self.flows, strict=True)
            mip.at_least({column: flow[good] for column, flow in flows if flow[good]}, least)
        return mip.minimise(deadline)


class Torches:
    """Set cover: the cheapest torches that light a whole cave, where each reaches a disc of tiles."""

    name, solver = "Set cover: 18 × 18 tiles", "HiGHS"
    side, reach = 18, 2.3

    def __init__(self, dice: Random) -> None:
        self.prices = [draws(dice, self.side, 20, 50) for _ in range(self.side)]

    def around(self, tile: tuple[int, int]) -> list[tuple[int, int]]:
        return [other for other in grid(self.side, self.side) if math.dist(tile, other) <= self.reach]

    def write(self, book: Workbook) -> None:
        rows, columns = numbered("North", self.side), numbered("East", self.side)
        prices, lit = book.data(rows, columns, self.prices), book.whole_numbers(rows, columns, 0, 1)
        light = book.formulas(rows, columns, lambda *tile: "+".join(lit.cell(*other) for other in self.around(tile)))
        book.limits("Darkest tile", ">=", [(f"MIN({light})", 1)])
        book.minimise("Cost", f"SUMPRODUCT({prices},{lit})")

    def solve(self, deadline: float) -> Outcome:
        mip = Mip()
        lit = {(row, column): mip.binary(self.prices[row][column]) for row, column in grid(self.side, self.side)}
        for tile in lit:
            mip.at_least(ones(lit[other] for other in self.around(tile)), 1)
        return mip.minimise(deadline)


class Portals:
    """The p-median problem. The model for HiGHS assigns each village to a portal."""

    name, solver = "Nearest hub: 8 of 120 places", "HiGHS"
    portals = 8

    def __init__(self, dice: Random) -> None:
        villages = scatter(dice, 120)
        self.walks = distances(villages, villages)

    def write(self, book: Workbook) -> None:
        villages = numbered("Village", len(self.walks))
        walks, built = book.data(villages, villages, self.walks), book.whole_numbers(["Portal"], villages, 0, 1)
        shortest = book.formulas(villages, ["Walk"], lambda row, _: f"_xlfn.MINIFS({walks.row(row)},{built},1)")
        book.limits("Portals", "=", [(f"SUM({built})", self.portals)])
        book.minimise("Walking", f"SUM({shortest})")

    def solve(self, deadline: float) -> Outcome:
        mip = Mip()
        built = [mip.binary() for _ in self.walks]
        mip.equal(ones(built), self.portals)
        for walks in self.walks:
            uses = [mip.amount(walk, 1) for walk in walks]
            mip.equal(ones(uses), 1)
            for use, portal in zip(uses, built, strict=True):
                mip.at_most({use: 1, portal: -1}, 0)
        return mip.minimise(deadline)
