"""The independent checker. Copy this file anywhere and run: python checker.py answer.json

It uses the standard library alone, in exact arithmetic, and trusts nothing in an answer but the
stored function. What it does not understand it refuses.
"""

import json
import re
import sys
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial, reduce
from io import TextIOWrapper
from itertools import chain, combinations, combinations_with_replacement, repeat
from math import comb, inf, lcm, prod
from operator import add, mul, ne
from typing import Any

FORMAT = 1
MAX_NODES = 2_000_000  # of a decision diagram, with its cache: about half a gigabyte
MAX_STEPS = 200_000_000  # multiplications, for a network or a polynomial

Number = int | Fraction
Row = tuple[Number, ...]
Unit = tuple[Row, Number]  # weights and bias
Json = dict[str, Any]
Claim = tuple[bool, str]  # whether it was checked, and what is claimed
Tick = Callable[[], None]  # called during long work, so that a caller can stop it by raising


class CertificateError(ValueError):
    """The answer does not prove what it says."""


class TooLarge(CertificateError):
    """The checker cannot finish, so the answer is neither accepted nor shown to be wrong."""


def need(condition: object, fault: str, error: type[Exception] = CertificateError) -> None:
    if not condition:
        raise error(fault)


# Reading values

NUMBER = re.compile(r"-?[0-9]+(/[1-9][0-9]*|(\.[0-9]+)?([eE][-+]?[0-9]{1,3})?)")
HEX = re.compile("[0-9a-f]+")
INTEGER, TEXT, LISTS, BITS = {int}, {str}, {list, tuple}, {0, 1}


def number(value: Any) -> Number:
    if type(value) is int:
        return value
    exact: Fraction = value
    if type(value) is not Fraction:
        readable = type(value) is str and len(value) < 1_000_000 and NUMBER.fullmatch(value)
        need(readable, f"{value!r:.40} is not a number")
        top, _, bottom = value.partition("/")
        exact = Fraction(Decimal(top)) / int(Decimal(bottom or 1))  # int() alone caps the digits
    return exact.numerator if exact.denominator == 1 else exact


def numbers(values: Any, count: int) -> Row:
    if type(values) not in LISTS or len(values) != count:
        raise CertificateError(f"expected a list of {count} numbers, found {values!r:.40}")
    return tuple(values if INTEGER.issuperset(map(type, values)) else map(number, values))


def integers(values: Any, count: int, least: float = -inf) -> tuple[int, ...]:
    found: Any = numbers(values, count)
    need(INTEGER.issuperset(map(type, found)), "a fraction stands where an integer is needed")
    need(min(found, default=least) >= least, f"a number is below {least}, the least allowed")
    return tuple(found)


def natural(value: Any) -> int:
    return integers([value], 1, 0)[0]


def row_set(value: Any) -> int:
    """Hexadecimal text in a file. Within one process the number itself saves converting twice."""
    if type(value) is int and value >= 0:
        return value
    need(HEX.fullmatch(value), "the table is not well formed")
    return int(value, 16)


def cleared(values: Sequence[Number]) -> list[int]:
    """The values times their common denominator, which changes no sign."""
    scale = lcm(*(value.denominator for value in values))
    return [value.numerator * (scale // value.denominator) for value in values]


# The three kinds of function. `count` says how often a labelled row occurs in the function.
# `separated` says whether a unit agrees with every row; `strict` units fire above zero only.


class Sample:
    """Labelled points. Input j of row k is columns[j][k] / scales[j]."""

    def __init__(self, columns: Sequence[Row], scales: Sequence[int], labels: Row, tick: Tick):
        self.n, self.columns, self.scales, self.labels = len(columns), columns, scales, labels
        self.tick, self.grain = tick, Fraction(1, lcm(*scales))

    @cached_property
    def rows(self) -> Counter[Row]:
        return Counter(zip(*self.columns, self.labels, strict=True))

    def count(self, x: Row, y: int) -> int:
        return self.rows[*map(mul, x, self.scales), y]

    def fires(self, unit: Unit, strict: bool, terms: Sequence[Sequence[int]] = ()) -> Row:
        """The unit's output on each row. Weight j multiplies the inputs in terms[j], or input j."""
        terms = terms or [[j] for j in range(self.n)]
        scales = (prod(self.scales[j] for j in term) for term in terms)
        *weights, bias = cleared([*map(Fraction, unit[0], scales), unit[1]])
        scores = [bias] * len(self.labels)
        for weight, term in zip(weights, terms, strict=True):
            self.tick()
            if weight:
                factors: list[Any] = [repeat(weight), *(self.columns[j] for j in term)]
                scores = list(map(add, scores, reduce(partial(map, mul), factors)))
        return tuple(int(score >= strict) for score in scores)

    def separated(self, unit: Unit, strict: bool) -> bool:
        return self.fires(unit, strict) == self.labels

    def sample(self) -> "Sample":
        return self

    def __str__(self) -> str:
        return f"{sum(self.labels)} true and {self.labels.count(0)} false rows of data"


class Table:
    """Bit k of each number is row k, and the first input is the most significant bit of k."""

    grain = 1  # integer weights give scores that are multiples of this

    def __init__(self, stored: Json, n: int, tick: Tick):
        true, free = row_set(stored["true"]), row_set(stored["dont_care"])
        need(n <= 26 and not (true | free) >> (1 << n), "the table has too many rows")
        need(not true & free, "a row is both true and a don't-care")
        self.n, self.tick, self.true, self.free = n, tick, true, free

    def count(self, x: Row, y: int) -> int:
        k: Any = 0
        for bit in x:
            k += k + bit
        return BITS.issuperset(x) and self.true >> k & 1 == y and not self.free >> k & 1

    def separated(self, unit: Unit, strict: bool) -> bool:
        # Sort the sums of the last inputs once. For each setting of the first inputs, the rows
        # that fire are then those from some place in that order onwards.
        *weights, bias = cleared([*unit[0], unit[1]])
        split = max(0, min(self.n // 2, self.n - 3))
        first, last = subset_sums(weights[:split]), subset_sums(weights[split:])
        size, mask = max(1, len(last) // 8), 0
        tails = [bytes(size)]
        for k in sorted(range(len(last)), key=last.__getitem__, reverse=True):
            mask |= 1 << k
            tails.append(mask.to_bytes(size, "little"))
        last.sort()
        blocks = [tails[~bisect_left(last, strict - bias - total)] for total in first]
        return int.from_bytes(b"".join(blocks), "little") & ~self.free == self.true

    def column(self) -> str:
        true, free = (f"{mask:0{1 << self.n}b}"[::-1] for mask in (self.true, self.free))
        return "".join("-" if f == "1" else t for t, f in zip(true, free, strict=True))

    def sample(self) -> Sample:
        need((1 << self.n) - self.free.bit_count() <= 1 << 20, "too many rows to list", TooLarge)
        rows = {k: int(y) for k, y in enumerate(self.column()) if y != "-"}
        columns = [tuple(k >> shift & 1 for k in rows) for shift in reversed(range(self.n))]
        return Sample(columns, [1] * self.n, tuple(rows.values()), self.tick)

    def __str__(self) -> str:
        true, free = self.true.bit_count(), self.free.bit_count()
        counts = f"{true} true, {(1 << self.n) - true - free} false and {free} don't-care rows"
        return f"the column {self.column()}" if self.n <= 6 else f"a table of {counts}"


def subset_sums(weights: Sequence[int]) -> list[int]:
    sums = [0]
    for weight in reversed(weights):
        sums += [total + weight for total in sums]
    return sums


class Circuit:
    """Node 0 is false, then come the inputs and the gates. Literal 2k + 1 negates node k."""

    grain = 1

    def __init__(self, stored: Json, n: int, order: Any, tick: Tick):
        self.n, self.tick = n, tick
        self.order = list(dict.fromkeys([*integers(order, len(order), 0), *range(n)]))
        need(len(self.order) == n, "the order names an input that does not exist")
        self.gates: list[tuple[str, list[tuple[int, int]], int]] = []
        for node, gate in enumerate(stored["gates"], n + 1):
            kind, literals = gate["kind"], integers(gate["of"], len(gate["of"]), 0)
            need(kind in ("and", "xor", "atleast"), "a gate is of an unknown kind")
            need(max(literals, default=0) < 2 * node, "a gate uses a later gate")
            weights, quota = (1,) * len(literals), len(literals)
            if kind == "atleast":
                weights, quota = integers(gate["weights"], quota, 1), natural(gate["quota"])
            self.gates.append((kind, list(zip(literals, weights, strict=True)), quota))
        self.output, self.care = natural(stored["output"]), natural(stored["care"])
        need(max(self.output, self.care) >> 1 <= n + len(self.gates), "the output is no gate")

    def count(self, x: Row, y: int) -> int:
        if not BITS.issuperset(x):
            return 0
        self.tick()
        on = [0, 1, *(int(bit) ^ negated for bit in x for negated in (0, 1))]
        for kind, terms, quota in self.gates:
            total = sum(weight for literal, weight in terms if on[literal])
            bit = total & 1 if kind == "xor" else int(total >= quota)
            on += bit, bit ^ 1
        return on[self.care] and on[self.output] == y

    def own_unit(self) -> list[int] | None:
        """The weights and then the bias of a circuit that is one vote over its inputs."""
        if len(self.gates) != 1 or self.gates[0][0] == "xor" or self.output >> 1 != self.n + 1:
            return None
        _, terms, quota = self.gates[0]
        by_node, bias = [0] * (self.n + 1), -quota
        for literal, weight in terms:
            by_node[literal >> 1] += -weight if literal & 1 else weight
            bias += weight * (literal & 1)
        weights = by_node[1:]
        return [*(-w for w in weights), -bias - 1] if self.output & 1 else [*weights, bias]

    def separated(self, unit: Unit, strict: bool) -> bool:
        *weights, bias = cleared([*unit[0], unit[1]])
        bias -= strict
        if self.own_unit() == [*weights, bias]:
            return True
        diagram = Diagram(self.n, self.tick)
        edges = [0] * (self.n + 1)
        for level, position in enumerate(self.order):
            edges[position + 1] = diagram.node(level, 0, 1)
        for kind, terms, quota in self.gates:
            operands = [(edges[literal >> 1] ^ literal & 1, weight) for literal, weight in terms]
            edges.append(diagram.gate(kind, operands, quota))
        output, care = (edges[literal >> 1] ^ literal & 1 for literal in (self.output, self.care))
        true, false = run(diagram.ite(care, output, 0)), run(diagram.ite(care, output ^ 1, 0))
        ordered = [weights[position] for position in self.order]
        lowest, highest = diagram.least(true, ordered), diagram.least(false, [-w for w in ordered])
        return (lowest is None or lowest + bias >= 0) and (highest is None or bias - highest < 0)

    def sample(self) -> Sample:
        raise TooLarge("a circuit has too many rows to list")

    def __str__(self) -> str:
        return f"a circuit of {len(self.gates)} gates"


Task = Generator[Any, Any, Any]


def run(task: Task) -> Any:
    """Recursion of any depth: a task yields the calls it makes, and is sent their results."""
    stack, result = [task], None
    while stack:
        try:
            stack.append(stack[-1].send(result))
            result = None
        except StopIteration as done:
            stack.pop()
            result = done.value
    return result


class Diagram:
    """An ordered binary decision diagram. Edge 0 is false, 2k leads to node k, and +1 negates."""

    def __init__(self, levels: int, tick: Tick):
        self.nodes, self.tick = [(levels, 0, 0)], tick
        self.edges: dict[tuple[int, int, int], int] = {}
        self.cache: dict[tuple[int, int, int], int] = {}
        self.held = 0  # results kept while one gate is built

    def spend(self) -> None:
        self.tick()
        self.held += 1
        if len(self.nodes) + self.held > MAX_NODES:
            raise TooLarge(f"the checker's decision diagram passed {MAX_NODES:,} nodes")

    def node(self, level: int, low: int, high: int) -> int:
        if low == high:
            return low
        key = (level, low & ~1, high ^ low & 1)
        if key not in self.edges:
            self.edges[key] = 2 * len(self.nodes)
            self.nodes.append(key)
        return self.edges[key] ^ low & 1

    def branches(self, edge: int, level: int) -> tuple[int, int]:
        top, low, high = self.nodes[edge >> 1]
        return (low ^ edge & 1, high ^ edge & 1) if top == level else (edge, edge)

    def ite(self, f: int, g: int, h: int) -> Task:
        """If f then g else h."""
        if f < 2 or g == h:
            return g if f else h
        if g < 2 and h < 2:
            return f ^ h
        if (f, g, h) not in self.cache:
            level = min(self.nodes[f >> 1][0], self.nodes[g >> 1][0], self.nodes[h >> 1][0])
            (f0, f1), (g0, g1), (h0, h1) = (self.branches(edge, level) for edge in (f, g, h))
            low, high = (yield self.ite(f0, g0, h0)), (yield self.ite(f1, g1, h1))
            self.spend()
            self.cache[f, g, h] = self.node(level, low, high)
        return self.cache[f, g, h]

    def gate(self, kind: str, terms: list[tuple[int, int]], quota: int) -> int:
        self.cache, self.held = {}, 0
        terms.sort(key=lambda term: self.nodes[term[0] >> 1][0])
        if kind == "atleast":
            return self.vote(terms, quota)
        edge = int(kind == "and")
        for operand, _ in reversed(terms):
            then, otherwise = (edge, 0) if kind == "and" else (edge ^ 1, edge)
            edge = run(self.ite(operand, then, otherwise))
        return edge

    def vote(self, terms: list[tuple[int, int]], quota: int) -> int:
        # known[i] holds (a, b, edge): for each quota in a..b, terms i onwards reach it on `edge`.
        far, rest = sum(weight for _, weight in terms) + quota + 1, 0
        known = [[(-far, 0, 1), (1, far, 0)]]
        for _, weight in reversed(terms):
            rest += weight
            known.append([(-far, 0, 1), (rest + 1, far, 0)])
        known.reverse()

        def reach(i: int, wanted: int) -> Task:
            place = bisect_right(known[i], (wanted, inf))
            if wanted <= known[i][place - 1][1]:
                return known[i][place - 1]
            operand, weight = terms[i]
            a0, b0, low = yield reach(i + 1, wanted)
            a1, b1, high = yield reach(i + 1, wanted - weight)
            edge = yield self.ite(operand, high, low)
            known[i].insert(place, (max(a0, a1 + weight, 1), min(b0, b1 + weight), edge))
            self.spend()
            return known[i][place]

        return int(run(reach(0, quota))[2])

    def least(self, edge: int, weights: Sequence[int]) -> int | None:
        """The least weighted sum of a row where `edge` is true: a shortest path, if any."""
        # Each input starts at its cheaper value, so a path that skips it pays nothing.
        cost: list[int | None] = [None, 0]
        for level, low, high in self.nodes[1 : (edge >> 1) + 1]:
            steps = ((low, max(-weights[level], 0)), (high, max(weights[level], 0)))
            for negated in (0, 1):
                ways = [c + extra for e, extra in steps if (c := cost[e ^ negated]) is not None]
                cost.append(min(ways))
        found = cost[edge]
        return None if found is None else found + sum(w for w in weights if w < 0)


Function = Table | Sample | Circuit


def stored_function(answer: Json, tick: Tick = lambda: None) -> Function:
    stored, inputs = answer["function"], answer["inputs"]
    need(type(inputs) in LISTS and TEXT.issuperset(map(type, inputs)), "bad input names")
    n = len(inputs)
    need(len(set(inputs)) == n, "two inputs have the same name")
    if stored["kind"] == "table":
        return Table(stored, n, tick)
    if stored["kind"] == "circuit":
        return Circuit(stored, n, answer.get("order", ()), tick)
    need(stored["kind"] == "sample", "the function is of an unknown kind")
    labels = numbers(stored["labels"], len(stored["labels"]))
    need(BITS.issuperset(labels) and len(stored["columns"]) == n, "the data is not well formed")
    columns = [integers(column, len(labels)) for column in stored["columns"]]
    return Sample(columns, integers(stored["scales"], n, 1), labels, tick)


# The rules


def signed_rows(function: Function, rows: Any) -> tuple[list[Row], list[int]]:
    """Rows of the function, and their multipliers with a minus sign on the false rows."""
    points, signed = [], []
    for row in rows:
        x, y, multiplier = numbers(row["x"], function.n), row["y"], number(row["multiplier"])
        if type(multiplier) is not int or multiplier <= 0:
            raise CertificateError("a multiplier is not a positive integer")
        if type(y) is not int or y not in BITS or not function.count(x, y):
            raise CertificateError(f"the function has no row {row['x']!r:.60} with output {y!r:.9}")
        points.append(x)
        signed.append(multiplier if y else -multiplier)
    return points, signed


def check_core(function: Function, core: Any, degree: int = 1) -> None:
    # Farkas' lemma: where the two sides balance, any unit gives them the same total score, yet a
    # separator puts one total above the other. Likewise for polynomials, monomial by monomial.
    points, signed = signed_rows(function, core)
    need(points, "the core is empty")
    columns = list(zip(*points, strict=True))
    for column in [repeat(1), *columns] if degree else [repeat(1)]:
        if sum(map(mul, signed, column)):
            raise CertificateError("the core does not balance")
    for size in range(2, degree + 1):
        boolean = all(map(BITS.issuperset, points))  # then x·x = x
        monomials = comb(function.n + (0 if boolean else size - 1), size)
        need(monomials * size * len(points) <= MAX_STEPS, "too many monomials", TooLarge)
        for factors in (combinations if boolean else combinations_with_replacement)(columns, size):
            function.tick()
            total = sum(map(prod, zip(signed, *factors, strict=True)))
            need(total == 0, f"the core does not balance on a monomial of degree {size}")


def read_unit(holder: Json, n: int, whole: bool = True) -> Unit:
    weights = (integers if whole else numbers)(holder["weights"], n)
    bias = number(holder["bias"])
    need(type(bias) is int or not whole, "the bias is not an integer")
    return weights, bias


def check_verdict(function: Function, evidence: Json, strict: bool, whole: bool = True) -> Claim:
    if evidence["verdict"] == "separable":
        unit = read_unit(evidence, function.n, whole)
        need(function.separated(unit, strict), "the weights get a row wrong")
        return True, "separable: the weights and bias agree with every defined row"
    need(evidence["verdict"] == "not-separable", "the verdict is unknown, which proves nothing")
    check_core(function, evidence["core"])
    return True, "not separable: the rows of the core belong to the function and balance"


def check_weight_bound(function: Function, proof: Json, bound: int, strict: bool) -> None:
    """No separator with integer weights and bias has a sum of absolute weights below `bound`."""
    n = function.n
    pending: list[tuple[Json, list[tuple[int, int, int]]]] = [(proof, [])]
    while pending:
        node, path = pending.pop()  # each step of the path says: sign·variable ≥ least
        if "variable" in node:
            variable, (at,) = natural(node["variable"]), integers([node["at"]], 1)
            need(variable <= n, "a split names no weight")
            pending.append((node["below"], [*path, (variable, -1, -at)]))
            pending.append((node["above"], [*path, (variable, 1, at + 1)]))
            continue
        # Add up the inequalities to get c·w ≥ total, so that max|c|·Σ|w| ≥ total.
        function.tick()
        points, signed = signed_rows(function, node["rows"])
        c = [sum(m * x[j] for x, m in zip(points, signed, strict=True)) for j in range(n)]
        c.append(sum(signed))
        total: Number = function.grain * sum(abs(m) for m in signed if (m > 0) == strict)
        multipliers = integers(node["splits"], len(path), 0)
        for (variable, sign, least), m in zip(path, multipliers, strict=True):
            c[variable] += sign * m
            total += least * m
        need(c[n] == 0, "the bias does not cancel in a bound")
        need(bound == 0 or total > (bound - 1) * max(*c, -min(c)), "a bound falls short")


def check_check(function: Function, answer: Json, strict: bool) -> list[Claim]:
    claims = [check_verdict(function, answer, strict)]
    need("core" not in answer or "weights" not in answer, "it has both weights and a core")
    if "weight_sum" in answer or "lower_bound" in answer or "proof" in answer:
        total, bound = natural(answer["weight_sum"]), natural(answer["lower_bound"])
        need(total == sum(map(abs, integers(answer["weights"], function.n))), "weight_sum is wrong")
        check_weight_bound(function, answer["proof"], bound, strict)
        claims.append((True, f"the weights sum to {total}; no integer weights go below {bound}"))
    return claims


def lower_bound(answer: Json, found: int, proved: int, what: str) -> list[Claim]:
    bound = natural(answer.get("lower_bound", 0))
    need(bound <= found, "the lower bound is above the answer")
    return [(bound <= proved, f"{what}: no fewer than {bound}")] if bound else []


def check_network(function: Function, answer: Json, strict: bool) -> list[Claim]:
    need(len(answer["layers"]) in (1, 2) and len(answer["layers"][-1]) == 1, "bad layers")
    *first, (last,) = answer["layers"]
    units = [read_unit(unit, function.n, whole=False) for layer in first for unit in layer]
    skip, k = answer.get("skip", False), len(units)
    need(type(skip) is bool and natural(answer.get("hidden", k)) == k, "hidden or skip is wrong")
    output = read_unit(last, k + function.n * (skip or not first), whole=False)
    seen = function
    if first:
        rows = function.sample()
        need(k * function.n * len(rows.labels) <= MAX_STEPS, "the network is too large", TooLarge)
        columns = [*(rows.fires(unit, strict) for unit in units), *rows.columns][: len(output[0])]
        seen = Sample(columns, [*[1] * k, *rows.scales][: len(columns)], rows.labels, rows.tick)
    need(seen.separated(output, strict), "the network gets a row wrong")
    claims = [(True, f"the network computes the function; hidden units: {k}")]
    claims += [check_verdict(function, answer, strict)] if "verdict" in answer else []
    # One hidden unit that the output merely passes on or negates is still a single unit.
    proved = 2 - skip if answer.get("verdict") == "not-separable" else 0
    return claims + lower_bound(answer, k, proved, "hidden units")


def check_degree(function: Function, answer: Json, strict: bool) -> list[Claim]:
    position = {name: j for j, name in enumerate(answer["inputs"])}
    need(all(type(term["inputs"]) in LISTS for term in answer["terms"]), "bad terms")
    terms = [[position[name] for name in term["inputs"]] for term in answer["terms"]]
    coefficients = integers([term["coefficient"] for term in answer["terms"]], len(terms))
    degree, bound = natural(answer["degree"]), natural(answer["lower_bound"])
    need(max(map(len, terms), default=0) == degree, "the terms are not of that degree")
    if degree <= 1:
        sums = [0] * (function.n + 1)
        for term, coefficient in zip(terms, coefficients, strict=True):
            sums[term[0] if term else -1] += coefficient
        right = function.separated((tuple(sums[:-1]), sums[-1]), False)
    else:
        rows = function.sample()
        need(sum(map(len, terms)) * len(rows.labels) <= MAX_STEPS, "too many terms", TooLarge)
        right = rows.fires((coefficients, 0), False, terms) == rows.labels
    need(right, "the polynomial gets a row wrong")
    claims = [(True, f"the function is the sign of a polynomial of degree {degree}")]
    claims += lower_bound(answer, degree, bound, "degree")
    if bound or "core" in answer:
        check_core(function, answer["core"], max(bound - 1, 0))
    return [*claims, check_verdict(function, answer, strict)]


def check_closest(function: Function, answer: Json, strict: bool) -> list[Claim]:
    claims, errors = [check_verdict(function, answer, strict)], natural(answer["errors"])
    listed = Counter((*numbers(row["x"], function.n), row["y"]) for row in answer["wrong"])
    weights, bias = unit = read_unit(answer, function.n)
    need(listed.total() == errors, "the list of wrong rows is not as long as claimed")
    if answer["verdict"] != "separable":
        rows = function.sample()
        need(sum(map(ne, rows.fires(unit, strict), rows.labels)) == errors, "errors is wrong")
    for (*x, y), count in listed.items():
        score = sum(map(mul, weights, x), bias)
        wrong = y in BITS and (score > 0 if strict else score >= 0) != y
        need(wrong and count <= function.count(tuple(x), int(y)), "a listed row is not wrong")
    # Any unit errs somewhere in each core, so cores that share no row each cost one error.
    used: Counter[Any] = Counter()
    for core in answer["cores"]:
        check_core(function, core)
        used.update({(numbers(row["x"], function.n), row["y"]) for row in core})
    need(all(count <= function.count(*row) for row, count in used.items()), "cores share a row")
    claims.append((True, f"the unit is wrong on the listed rows alone; errors: {errors}"))
    return claims + lower_bound(answer, errors, len(answer["cores"]), "errors of any unit")


def check_train(function: Function, answer: Json, strict: bool) -> list[Claim]:
    outcome = answer["outcome"]
    need(outcome in ("converged", "cycle", "stopped"), "the outcome is of an unknown kind")
    need("verdict" in answer, "this run holds no certificate")
    evidence = answer["check"] if outcome == "stopped" else answer
    need(evidence["verdict"] == answer["verdict"], "the two verdicts differ")
    need(outcome != {"separable": "cycle"}.get(answer["verdict"], "converged"), "wrong outcome")
    verdict = check_verdict(function, evidence, strict, whole=False)
    return [verdict, (False, "the course of the run, its count of updates and their bound")]


COMMON = "format question name inputs convention function verdict weights bias core decided_by"
COMMON += " assurance order formula notes classes line_word reason "
QUESTIONS = {
    question: (rule, frozenset((COMMON + keys).split()))
    for question, rule, keys in [
        ("check", check_check, "weight_sum lower_bound proof"),
        ("network", check_network, "hidden lower_bound layers skip"),
        ("degree", check_degree, "degree lower_bound terms"),
        ("closest", check_closest, "errors lower_bound wrong cores"),
        ("train", check_train, "outcome updates run check"),
    ]
}


def check(answer: Any, tick: Tick = lambda: None) -> list[Claim]:
    """The claims that an answer makes. Raises CertificateError unless its proofs hold."""
    try:
        need(type(answer["format"]) is int and answer["format"] == FORMAT, "unknown format")
        need(answer["question"] in QUESTIONS, "unknown question")
        need(answer["convention"] in ("ge", "gt"), "unknown convention")
        need(answer.get("verdict") != "unknown", "the verdict is unknown, which proves nothing")
        rule, keys = QUESTIONS[answer["question"]]
        if not keys.issuperset(answer):
            raise CertificateError(f"unknown key {min(answer.keys() - keys)!r:.40}")
        claims = rule(stored_function(answer, tick), answer, answer["convention"] == "gt")
        open_bound = not claims[-1][0] and rule is not check_train
        assurance = "solver" if open_bound else "checked"
        need(answer.get("assurance", assurance) in (assurance, "solver"), "wrong assurance")
    except CertificateError:
        raise
    except KeyError as error:
        raise CertificateError(f"{error!s:.40} is missing") from None
    except (TypeError, ValueError, AttributeError, IndexError) as error:
        raise CertificateError(f"the answer is not well formed ({error})") from None
    return claims


def read_answers(stream: Any) -> Iterator[Any]:
    """The answers in a binary stream: one on each line, laid out over several, or in a list."""
    lines = TextIOWrapper(stream, json.detect_encoding(stream.peek(4)), "replace")
    pending: list[str] = []
    fault = "the file holds no answer"
    for line in chain(filter(str.strip, lines), [""]):
        pending.append(line)
        if pending != [""] and (len(pending) == 1 or line[:1] in ("}", "]", "")):
            try:
                answer = json.loads("".join(pending), parse_float=str)
            except (ValueError, RecursionError) as error:
                fault = f"this is not JSON ({error})"
                continue
            pending, fault = [], ""
            yield from answer if type(answer) is list and answer else [answer]
    need(not fault, fault)


def describe(answer: Json) -> str:
    """The stored function in words. Its name is left out, as nothing vouches for that."""
    names = [ascii(name) for name in answer["inputs"]]
    inputs = ", ".join(names if len(names) <= 12 else [*names[:3], f"... {len(names)} in all"])
    return f"{stored_function(answer)}, over the inputs ({inputs})"


def main(paths: Sequence[str]) -> int:
    try:
        need(paths, "usage: python checker.py ANSWER.json ...", OSError)
        for path in paths:
            with open(path, "rb") as stream:
                for answer in read_answers(stream):
                    claims = check(answer)
                    print(f"accepted: {describe(answer)}")
                    for checked, claim in claims:
                        print(f"  {'checked' if checked else 'NOT checked'}: {claim}")
    except CertificateError as error:
        print(f"rejected: {error}")
        return 1
    except OSError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
