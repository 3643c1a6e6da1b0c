"""How an answer of `network` is shown: the report, the names of gates and the written proof."""

from collections.abc import Sequence

from linsep.answers.contract import network_values
from linsep.inequalities import fires, least_firing
from linsep.model.answers import Convention, Core, LocatedRow, Unit
from linsep.model.functions import Circuit, Function, Row
from linsep.model.numbers import counted
from linsep.model.rows import is_boolean
from linsep.present import rows
from linsep.present.blocks import (
    Block,
    Figure,
    Math,
    Proof,
    Remark,
    TableBlock,
    Text,
    Theorem,
    WriteUp,
    say,
)
from linsep.present.notation import Style, input_symbols, letter
from linsep.present.printers.text import as_report
from linsep.present.proofs import refutation, verdict_proof
from linsep.present.reports import (
    all_rows_text,
    core_blocks,
    for_all_values,
    headline,
    needs_tolerance,
    rows_text,
    what_was_read,
)
from linsep.present.subject import Subject
from linsep.present.wording import CHECKER, class_names, has_plain_truth, hidden_names, hidden_stem
from linsep.questions.network.layers import Combination, Network, NoColouring, NoNetwork, core_bound

_HIDDEN_COLUMNS = 8  # more are printed as one word of bits
_TRADED_ROWS = 42  # those of a clique of seven
_LISTED_ROWS = 1 << 12  # more are too slow to sort by their hidden values


# The report.


def network_report(function: Function, convention: Convention, found: Network) -> str:
    style, hidden = Style(function, convention), hidden_names(function, len(found.hidden))
    seen = [*hidden, *function.inputs][: len(found.output.weights)]
    rules = [style.rule_text(unit.weights, unit.bias) for unit in found.hidden]
    rules.append(style.rule_text(found.output.weights, found.output.bias, seen))
    gates = gate_names(function, found, convention)
    blocks = what_was_read(function)
    if hidden and all(gates) and not found.skip:
        blocks.append(say(f"It is {gates[-1]}({', '.join(gates[:-1])})."))
    blocks.append(_unit_table([*hidden, "output"], rules, gates))
    if found.bipolar:
        blocks.append(say("Otherwise each unit is -1."))
    blocks.append(say(f"The checker confirmed the network on {rows_text(function)}."))
    blocks.append(say(_bound_text(found)))
    blocks += needs_tolerance(function, "That bound", found.within_tolerance)
    return as_report(headline(function, counted(len(hidden), "hidden unit")), blocks)


def _unit_table(names: Sequence[str], rules: list[str], gates: list[str]) -> TableBlock:
    lines = list(zip(names, rules, gates, strict=True))
    return TableBlock("lll", lines, ["unit", "is 1 when", "gate" if any(gates) else ""])


def _bound_text(found: Network) -> str:
    count, bound = len(found.hidden), found.lower_bound
    if not count:
        return "The function is separable, so it needs no hidden unit."
    if not bound:  # a network written by hand
        return "The answer states no bound on the hidden units."
    if bound > found.proved_bound:
        return (
            f"The answer says that no network has fewer than {counted(bound, 'hidden unit')}, but "
            f"that rests on Z3's word. Only the bound of {found.proved_bound} is checked."
        )
    if found.proof:
        ground = (
            f"{found.proof.solver} ruled out {found.proof.units}, and the checker accepted its "
            f"proof of {counted(len(found.proof.lemmas), 'lemma')}"
        )
    else:
        ground = "a checked core shows that a single unit cannot compute it"
    if bound == count:
        return f"No network has fewer hidden units: {ground}."
    return (
        f"The search stopped with the least number open, from {bound} to {count}. For the {bound}, "
        f"{ground}."
    )


def combination_report(function: Function, convention: Convention, found: Combination) -> str:
    blocks, gate, bound = what_was_read(function), found.combine.upper(), found.lower_bound
    if found.enclosed:
        blocks += [say(_why_enclosed(function, found)), *core_blocks(function, found.enclosed)]
        blocks.append(say("The checker accepted this core."))
        return as_report(headline(function, f"no {gate} of units computes it"), blocks)
    size = counted(len(found.hidden), "unit") if found.hidden else f"at least {bound} units"
    if found.hidden:
        blocks += _joined_units(function, convention, found)
        blocks.append(say(f"The checker confirmed the network on {rows_text(function)}."))
    blocks.append(say(_outcome_text(function, found), " ", _grounds_text(function, found)))
    if (clique := _clique_of(found)) and len(clique) <= rows.SHOWN_ROWS:
        blocks.append(_conflicting_rows(function, clique, ()))
    blocks += needs_tolerance(function, "That bound", found.within_tolerance)
    return as_report(headline(function, f"{size} joined by {gate}"), blocks)


def _joined_units(function: Function, convention: Convention, found: Combination) -> list[Block]:
    style, names = Style(function, convention), hidden_names(function, len(found.hidden))
    which = "some unit" if found.excluded else "every unit"
    blocks: list[Block] = [say(f"The output is 1 when {which} is 1.")]
    if not rows.is_vote(function) or all(rows.is_short(unit.weights) for unit in found.hidden):
        rules = [style.rule_text(unit.weights, unit.bias) for unit in found.hidden]
        blocks.append(_unit_table(names, rules, gate_names(function, found, convention)[:-1]))
    else:
        for name, unit in zip(names, found.hidden, strict=True):
            blocks.append(say(f"{name} is 1 when {style.firing_text()}:"))
            blocks += rows.weight_blocks(style, unit.weights, unit.bias)
    return [*blocks, say("Otherwise each unit is -1.")] if found.bipolar else blocks


def _row_words(function: Function, found: Combination) -> tuple[str, str]:
    """What the excluded rows are called, and the kept ones."""
    if rows.is_vote(function):
        false, true = "losing coalitions", "winning coalitions"
    elif has_plain_truth(function):
        false, true = "false rows", "true rows"
    else:
        false, true = (f"rows of {name}" for name in class_names(function))
    return (true, false) if found.excluded else (false, true)


def _excluding_verb(found: Combination) -> str:
    return "accept" if found.excluded else "reject"


def _why_enclosed(function: Function, found: Combination) -> str:
    excluded, kept = _row_words(function, found)
    return (
        f"Every unit must be right on all the {kept}, and so on their convex hull. But one of the "
        f"{excluded} lies in that hull."
    )


def _outcome_text(function: Function, found: Combination) -> str:
    count, bound = len(found.hidden), found.lower_bound
    if not count:
        return (
            f"The search found no network that could be checked. Any needs {bound} units or more."
        )
    if count > bound:
        return f"The search stopped with the least number open, from {bound} to {count}."
    if count > 1 and rows.is_vote(function):
        return f"No fewer will do, so the rule's {'co' * found.excluded}dimension is {count}."
    return "No fewer will do." if count > 1 else "The function is separable, so one unit is enough."


def _grounds_text(function: Function, found: Combination) -> str:
    proof, (excluded, _) = found.colouring, _row_words(function, found)
    if not proof:
        return "A checked core shows that a single unit cannot compute it." * found.has_core
    if clique := _clique_of(found):
        these = "these" if len(clique) <= rows.SHOWN_ROWS else "a certain"
        return (
            f"The checker confirmed that no unit can {_excluding_verb(found)} two of {these} "
            f"{len(clique)} {excluded}{':' if these == 'these' else '.'}"
        )
    return (
        f"The checker went through the ways in which {counted(proof.units, 'unit')} could share "
        f"out the {excluded}, and ruled each out by one of {counted(len(proof.cores), 'core')}."
    )


def _clique_of(found: Combination) -> list[LocatedRow]:
    """The rows of a proof in which each branch's row conflicts with every one before it."""
    proof = found.colouring
    if not proof or len(proof.branches) != proof.units + 1:
        return []
    for k, branch in enumerate(proof.branches):
        if len(branch.cases) != min(k + 1, proof.units) or None in branch.cases[:k]:
            return []
    return [proof.rows[branch.row] for branch in proof.branches]


def _conflicting_rows(function: Function, clique: list[LocatedRow], heads: Sequence[Text]) -> Block:
    if rows.is_vote(function):
        coalitions = [[rows.inputs_on(function, row.x)] for row in clique]
        return rows.numbered(TableBlock("p", coalitions, ["members"]))
    return rows.numbered(rows.row_grid(function, clique, heads))


def gate_names(function: Function, network: Network, convention: Convention) -> list[str]:
    """For each hidden unit and then the output. Only a unit that sees bits can be a gate."""
    if network.bipolar:
        # On s = 2x − 1, the score w·s + b is 2w·x + b − Σw.
        units = [*network.hidden, network.output]
        on_bits = [Unit(tuple(2 * w for w in u.weights), u.bias - sum(u.weights)) for u in units]
        return [gate_name(unit, convention) for unit in on_bits]
    boolean = is_boolean(function)
    hidden = [gate_name(unit, convention) if boolean else "" for unit in network.hidden]
    sees_bits = boolean or (network.hidden and not network.skip)
    return [*hidden, gate_name(network.output, convention) if sees_bits else ""]


def gate_name(unit: Unit, convention: Convention) -> str:
    """AND, OR, NAND, NOR, NOT or MAJORITY of the inputs with a weight, which are 0 or 1; or ''."""
    used = [weight for weight in unit.weights if weight]
    if not used or min(used) < 0 < max(used):
        return ""
    quota, sizes = least_firing(convention) - unit.bias, sorted(map(abs, used))
    negated = used[0] < 0
    quota = 1 - quota if negated else quota  # of the gate, or else of its negation
    if len(used) == 1:
        return "NOT" if negated and 0 < quota <= sizes[0] else ""
    if 0 < quota <= sizes[0]:
        return "NOR" if negated else "OR"
    if sum(sizes[1:]) < quota <= sum(sizes):
        return "NAND" if negated else "AND"
    half = len(sizes) // 2
    majority = sum(sizes[len(sizes) - half :]) < quota <= sum(sizes[: half + 1])
    return "MAJORITY" if majority and not negated else ""


# The write-up.


def network_proof(
    function: Function, convention: Convention, certificate: Unit | Core, network: Network
) -> WriteUp:
    subject = Subject(function)
    title = f"A network for {subject.short}"
    if isinstance(certificate, Unit):
        *blocks, closing = verdict_proof(function, convention, certificate).blocks
        return WriteUp(title, [*blocks, say("So a network needs no hidden unit."), closing])
    function, size = subject.function, counted(len(network.hidden), "hidden unit")
    near = for_all_values(certificate.within_tolerance)
    skips = ", whose output also sees the inputs," if network.skip else ""
    checked = f"{CHECKER} confirmed the network on {all_rows_text(function)}"
    if network.proof:
        checked += f", and the proof that {network.proof.units + 1} hidden units are needed"
    return WriteUp(
        title,
        [
            subject.theorem(f"A network with {size}{skips} ", *subject.computes, "."),
            Proof(_network_body(Style(function, convention), network)),
            Figure(),
            Theorem([say(f"No single perceptron does so{near}.")]),
            Proof(refutation(function, convention, certificate)),
            Remark([say(_grounds(network))], "The fewest hidden units"),
            subject.closing(f"{checked}, in exact arithmetic."),
        ],
    )


def combination_proof(
    function: Function, convention: Convention, certificate: Unit | Core, found: Combination
) -> WriteUp:
    subject, gate = Subject(function), found.combine.upper()
    function, near = subject.function, for_all_values(found.within_tolerance)
    title, blocks = f"Units joined by {gate} for {subject.short}", list[Block]()
    if found.enclosed:
        lead = say(
            _why_enclosed(function, found),
            " A unit that got that row right too would be right on these rows.",
        )
        blocks += [
            subject.theorem(f"No {gate} of perceptrons ", *subject.computes, f"{near}."),
            Proof([lead, *refutation(function, convention, found.enclosed)]),
            subject.closing(f"{CHECKER} confirmed this core in exact arithmetic."),
        ]
        return WriteUp(f"No {gate} of units for {subject.short}", blocks)
    checked = []
    if found.hidden:
        size = counted(len(found.hidden), "perceptron")
        blocks.append(subject.theorem(f"The {gate} of {size} ", *subject.computes, "."))
        blocks += [Proof(_network_body(Style(function, convention), found)), Figure()]
        checked.append(f"the network on {all_rows_text(function)}")
    if isinstance(certificate, Core) and found.proved_bound > 1:
        fewer = f"No {gate} of fewer than {found.proved_bound} perceptrons "
        if found.hidden:
            blocks.append(Theorem([say(f"{fewer}does so{near}.")]))
        else:
            blocks.append(subject.theorem(fewer, *subject.computes, f"{near}."))
        by_core = refutation(function, convention, certificate) if not found.colouring else []
        blocks.append(Proof(by_core or _by_colouring(function, found)))
        checked.append(f"the proof that {found.proved_bound} units are needed")
    blocks.append(Remark([say(_outcome_text(function, found))], "The number of units"))
    closing = subject.closing(f"{CHECKER} confirmed {', and '.join(checked)}, in exact arithmetic.")
    return WriteUp(title, [*blocks, closing])


def _by_colouring(function: Function, found: Combination) -> list[Block]:
    proof, verb = found.colouring, _excluding_verb(found)
    excluded, kept = _row_words(function, found)
    assert proof
    whole = ", together with all values within its tolerance" * found.within_tolerance
    lead = say(
        f"Every unit must be right on all the {kept}, and for each of the {excluded}, some unit "
        f"must {verb} it{whole}. If a blend of {excluded} equals a blend of {kept}, both get the "
        f"same score, so no unit can {verb} all of the first."
    )
    clique = _clique_of(found)
    if not 0 < len(clique) <= rows.SHOWN_ROWS:
        cases = sum(case is not None for branch in proof.branches for case in branch.cases)
        chosen = len({branch.row for branch in proof.branches})
        by_machine = (
            f"A machine computation goes through the ways in which {counted(proof.units, 'unit')} "
            f"could share out {chosen:,} chosen {excluded}. "
            f"Up to the order of the units there are {counted(cases, 'case')}, and in each, one "
            f"of {counted(len(proof.cores), 'such pair')} of blends rules out a unit's share."
        )
        return [lead, say(by_machine)]
    return [
        lead,
        say(f"Take these {excluded}:"),
        _conflicting_rows(function, clique, rows.input_heads(function)),
        *_pairs(function, proof, kept),
        say("So no unit can take two of them, and each needs a unit of its own."),
    ]


def _pairs(function: Function, proof: NoColouring, kept: str) -> list[Block]:
    """For each pair of a small clique, the rows that it trades with."""
    pairs, others = [], []
    unlisted = say("Any two of them have such a blend, which the JSON answer lists.")
    for k, branch in enumerate(proof.branches):
        for j, case in enumerate(branch.cases[:k]):
            core, y = proof.cores[case or 0], proof.rows[branch.row].y
            traded = [proof.rows[row] for row in core.rows if proof.rows[row].y != y]
            if len(core.rows) != 2 * len(traded) or len(set(map(abs, core.multipliers))) > 1:
                return [unlisted]
            pairs += [f"({j + 1}), ({k + 1})", *[""] * (len(traded) - 1)]
            others += traded
    if len(others) > _TRADED_ROWS or proof.within_tolerance:
        return [unlisted]
    if rows.is_vote(function):
        lines = [
            [pair, rows.inputs_on(function, row.x)] for pair, row in zip(pairs, others, strict=True)
        ]
        grid = TableBlock("lp", lines, ["pair", "members"])
    else:
        grid = rows.row_grid(function, others, rows.input_heads(function))
        grid = rows.with_column(grid, "l", "pair", pairs)
    return [say(f"Each pair adds up, input by input, to the same as two {kept}:"), grid]


def _network_body(style: Style, network: Network) -> list[Block]:
    function = style.function
    hidden = [letter(hidden_stem(function), k) for k in range(1, len(network.hidden) + 1)]
    seen = [*hidden, *input_symbols(function)] if network.skip else hidden
    rules = [style.rule(unit.weights, unit.bias) for unit in network.hidden]
    rules.append(style.rule(network.output.weights, network.output.bias, seen))
    names: list[Text] = [*map(Math, hidden), "output"]
    gates = gate_names(function, network, style.convention)
    blocks: list[Block] = [
        say(f"Take these units. Each is {-1 if network.bipolar else 0} when it is not 1.")
    ]
    lines = list(zip(names, rules, gates, strict=True))
    if not all(rows.is_short(unit.weights) for unit in network.hidden):
        # A paragraph wraps, where a table would shrink.
        blocks += [say(Math(h), " is 1 when ", r, ".") for h, r in zip(hidden, rules, strict=False)]
        blocks.append(say("The output is 1 when ", rules[-1], "."))
    elif not rows.is_short(network.output.weights):
        blocks.append(TableBlock("lll", lines[:-1], ["unit", "is 1 when", ""]))
        blocks.append(say("The output is 1 when ", rules[-1], "."))
    else:
        blocks.append(TableBlock("lll", lines, ["unit", "is 1 when", ""]))
    return [*blocks, *_hidden_values(style, network, names)]


def _hidden_values(style: Style, network: Network, names: list[Text]) -> list[Block]:
    function, off = style.function, -1 if network.bipolar else 0
    by_machine = f"A machine computation shows that it is right on {all_rows_text(function)}."
    if isinstance(function, Circuit) or function.row_count > _LISTED_ROWS:
        return [say(by_machine)]

    def values(x: Row) -> tuple[int, ...]:
        hidden, score = network_values(network, style.convention, x, signed=network.bipolar)
        return (*hidden, 1 if fires(score, style.convention) else off)

    shown = rows.every_row(function)
    lead, close = "Here is every row:", "On every row the output is right."
    if len(shown) > rows.ALL_ROWS:
        first: dict[tuple[int, ...], LocatedRow] = {}
        for row in shown:
            first.setdefault(values(row.x), row)
        shown = list(first.values())[: rows.SHOWN_ROWS]
        which = "each" if len(shown) == len(first) else f"each of the first {len(shown)}"
        patterns = counted(len(first), "pattern")
        lead, close = f"The units take {patterns} of values. Here is a row for {which}:", by_machine
    columns = [list(map(str, column)) for column in zip(*(values(r.x) for r in shown), strict=True)]
    if len(network.hidden) > _HIDDEN_COLUMNS:
        words = ["".join(row).replace("-1", "−") for row in zip(*columns[:-1], strict=True)]
        names = [f"the {len(network.hidden)} hidden units", names[-1]]
        columns = [words, columns[-1]]
    grid = rows.row_grid(function, shown, rows.input_heads(function))
    align = "r" if network.bipolar else "c"
    for k, (name, cells) in enumerate(zip(names, columns, strict=True)):
        grid = rows.with_column(grid, align if k else f"|{align}", name, cells)
    return [say(lead), grid, say(close)]


def _grounds(network: Network) -> str:
    """One paragraph: how few hidden units will do, and what that rests on."""
    count, bound = len(network.hidden), network.lower_bound
    if bound > network.proved_bound:
        return (
            f"The stated bound of {bound} hidden units rests on the word of the solver Z3, and "
            f"only that of {network.proved_bound} was checked."
        )
    if bound == count:
        outcome = "No network with one hidden layer has fewer hidden units."
    else:
        outcome = f"The least number of hidden units was left open, from {bound} to {count}."
    if network.within_tolerance:
        outcome += (
            " That is among the networks in which each unit keeps its output while the values move"
            " within the tolerance."
        )
    if network.proof:
        return f"{outcome} {_by_clauses(network.proof)}"
    if core_bound(network.skip) == 1:
        return f"{outcome} With no hidden unit the network would be a single perceptron."
    return (
        f"{outcome} An output that sees just one hidden unit passes it on, negates it or ignores "
        "it, and each of those is a single perceptron again."
    )


def _by_clauses(proof: NoNetwork) -> str:
    symmetry = ""
    if proof.mirrors:
        symmetry = (
            " The function's symmetries under swapping or negating inputs, each confirmed row by "
            "row, let the first unit be put in a standard form."
        )
    return (
        f"The bound of {proof.units + 1} is a proof by machine. Suppose that a network with "
        f"{counted(proof.units, 'hidden unit')} were right on {len(proof.rows):,} chosen rows, and "
        "take a Boolean variable for each unit's value on each row. Hidden units can be negated "
        f"and reordered, so we may assume them sorted, with no negative weight into the output."
        f"{symmetry} No unit can tell apart two sets of rows that have a blend in common. These "
        f"facts are clauses over the variables. The solver {proof.solver} derived a contradiction "
        f"from them in {counted(len(proof.lemmas), 'step')}. The checker built the clauses itself "
        "and replayed every step, so nothing rests on the solver's word."
    )
