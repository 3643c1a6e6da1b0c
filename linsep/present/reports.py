"""What `check` prints, and the parts that other reports share."""

from linsep.errors import spelled
from linsep.model.answers import GE, Convention, Core, Unit, Unknown
from linsep.model.documents import kernel_sample
from linsep.model.functions import Circuit, Function, Sample, Table
from linsep.model.numbers import counted, number_text
from linsep.model.proofs import WeightBound
from linsep.model.rows import are_two_valued, is_bipolar
from linsep.present import rows
from linsep.present.blocks import Block, TableBlock, say
from linsep.present.notation import Style
from linsep.present.printers.text import as_report
from linsep.present.wording import class_names, has_plain_truth, rounded

_SUMMARY_WIDTH = 60  # characters, so that the rule shares a line with the name and the verdict
_QUASI_COMPLETE = (
    "That does not rule out quasi-complete separation in a regression: `linsep separation` "
    "decides it."
)


def headline(function: Function, outcome: str) -> str:
    return f"{function.name}: {outcome}"


def restriction(convention: Convention) -> str:
    """What follows a verdict on units with no bias, or with no row on the boundary."""
    parts = ["no bias"] * (not convention.has_bias)
    parts += ["no row on the boundary"] * (convention.name == "strict")
    return f" with {' and '.join(parts)}" if parts else ""


def what_was_read(function: Function) -> list[Block]:
    *definitions, formula = function.origin.formula.split("\n")
    repeats_name = formula.replace(" ", "") in ("", function.name.replace(" ", ""))
    echo = [] if repeats_name else [f"Read as {formula}{', where' if definitions else ''}"]
    return [
        *map(say, [*echo, *(f"  {line}" for line in definitions)]),
        *map(say, function.origin.notes),
    ]


def rows_text(function: Function) -> str:
    """How many rows the function defines."""
    if isinstance(function, Circuit):
        return f"2^{len(function.inputs)} rows"
    partial = isinstance(function, Table) and not function.complete
    return counted(function.row_count, "defined row" if partial else "row")


def all_rows_text(function: Function) -> str:
    """Such as "all 4 rows", or "the one row"."""
    text = rows_text(function)
    return f"the one {text[2:]}" if text.startswith("1 ") else f"all {text}"


def tolerance_text(function: Function) -> str:
    """The tolerance and its size, as the checker words it."""
    return kernel_sample(function).tolerance if isinstance(function, Sample) else ""


def needs_tolerance(function: Function, what: str, needed: bool = True) -> list[Block]:
    """The sentence for a core or a bound that is not claimed for the stored values."""
    if not needed:
        return []
    return [say(f"{what} holds within {tolerance_text(function)}. {how_to_be_exact()}")]


def how_to_be_exact() -> str:
    return f"To take the stored values as exact, use {spelled({'tolerance': 0})}."


def for_all_values(needed: bool) -> str:
    """What a theorem that needs the tolerance adds to its claim."""
    return " for all values within the tolerance" if needed else ""


def verdict_report(
    function: Function,
    convention: Convention,
    certificate: Unit | Core | Unknown,
    bound: WeightBound | None = None,
) -> str:
    blocks = what_was_read(function)
    if isinstance(certificate, Unknown):
        return as_report(
            headline(function, "unknown"), [*blocks, say(f"No verdict: {certificate.reason}.")]
        )
    if isinstance(certificate, Core):
        blocks += [
            *core_blocks(function, certificate, convention),
            say("The checker accepted this core."),
        ]
        if _is_data(function) and convention.has_bias:
            blocks.append(say(_QUASI_COMPLETE))
        return as_report(headline(function, f"not separable{restriction(convention)}"), blocks)
    blocks += rows.unit_blocks(function, convention, certificate.weights, certificate.bias)
    blocks.append(say(f"The checker confirmed this on {rows_text(function)}."))
    if bound:
        blocks.append(say(_bound_text(certificate, bound)))
        blocks += needs_tolerance(function, "That bound", bool(bound.moved))
    if convention.has_bias:
        blocks += map(say, means_little(function))
    return as_report(headline(function, f"separable{restriction(convention)}"), blocks)


def means_little(function: Function) -> list[str]:
    """A line for data with so few rows that labels drawn at random might well be separable too."""
    if not isinstance(function, Sample) or function.origin.encoding is None:
        return []
    if not _is_data(function) or len(set(function.labels)) < 2:
        return []
    from linsep.solve.data.capacity import notable_capacity  # it loads NumPy

    found = notable_capacity(function)
    if found is None:
        return []
    if found.rows == 1 << len(function.inputs) and all(len(set(c)) == 2 for c in function.columns):
        return []  # a whole truth table, some of whose rows repeat
    size = f"{found.rows:,} different rows in {counted(found.dimensions, 'dimension')}"
    share = f"{found.share:.0%} of all" if found.share < 0.995 else "nearly all"
    share = "all" if found.rows <= found.dimensions + 1 else share
    return [
        f"Separable means little here: so are {share} labellings of {size}, in general position "
        "(Cover)."
    ]


def _is_data(function: Function) -> bool:
    """Whether it could be the observations of a regression, and is not a rule written out."""
    origin = function.origin
    if isinstance(function, Circuit) or origin.formula or origin.circuit:
        return False
    if isinstance(function, Table):
        return bool(origin.lines) and not function.complete
    return not (is_bipolar(function) and function.row_count == 1 << len(function.inputs))


def _bound_text(unit: Unit, bound: WeightBound) -> str:
    total, least = number_text(unit.weight_sum), number_text(bound.lower_bound)
    if total == least:
        return (
            f"The absolute weights add up to {total}, the least possible for integers. "
            "The checker accepted the proof of that."
        )
    return (
        f"The absolute weights add up to {total}. The search stopped before it settled whether "
        f"that is the least: the checker accepted a proof that the least is at least {least}."
    )


def core_blocks(function: Function, core: Core, convention: Convention = GE) -> list[Block]:
    if not convention.has_bias:
        return _unbiased_core(Style(function, convention), core)
    shown = _large_core if len(core) > rows.SHOWN_ROWS else _small_core
    return shown(function, core) + needs_tolerance(function, "That", core.within_tolerance)


def cancelling_text(function: Function, core: Core, place: str) -> str:
    """How a core balances with no bias, as a clause. `place` is what shows its multipliers."""
    false, true = class_names(function)
    if len(core) == 1:
        return "this row is the origin"
    once_each = all(row.multiplier == 1 for row in core)
    times = "" if once_each else f", each counted as the {place} says,"
    if len(labels := {row.y for row in core}) == 1:
        return f"these rows of {true if 1 in labels else false}{times} add up to the origin"
    return f"these rows of {true}{times} add up to the same point as those of {false}"


def _unbiased_core(style: Style, core: Core) -> list[Block]:
    function = style.function
    false, true = class_names(function)
    labels = sorted({row.y for row in core}, reverse=True)
    needs = ", and ".join(
        f"a row of {(false, true)[y]} must score {style.sign(y)} 0" for y in labels
    )
    clause = cancelling_text(function, core, "last column")
    same = "the origin scores 0" if len(labels) == 1 else "their scores add up alike too"
    return [
        say(f"{clause[0].upper()}{clause[1:]}:"),
        rows.core_grid(function, core),
        *rows.more_rows(len(core)),
        say(f"With no bias {same}, but {needs}."),
        *needs_tolerance(function, "That", core.within_tolerance),
    ]


def _small_core(function: Function, core: Core) -> list[Block]:
    false, true = class_names(function)
    columns = rows.core_columns(function, core)
    if len(core) == 2 and tuple(core[0].x) == tuple(core[1].x):
        lead = "The same point has both labels:"
    elif core.within_tolerance:
        lead = f"A blend of these rows of {true} meets a blend of those of {false}:"
    elif rows.is_vote(function) and all(row.multiplier == 1 for row in core):
        sides = sorted(core, key=lambda row: -row.y)
        grid = TableBlock(
            "lp", [[("loses", "wins")[r.y], rows.inputs_on(function, r.x)] for r in sides]
        )
        return [say("The winning coalitions can trade members to become the losing ones:"), grid]
    elif has_plain_truth(function) and are_two_valued([row.x for row in core]):
        lead = "The true rows and the false rows of this core add up alike, input by input:"
    else:
        lead = f"A blend of these rows of {true} equals a blend of those of {false}:"
    legend = rows.column_legend(function, columns) if columns else []
    return [say(lead), rows.core_grid(function, core, columns=columns), *legend]


def _large_core(function: Function, core: Core) -> list[Block]:
    false, true = class_names(function)
    of_true = sum(row.y for row in core)
    equals = "meets" if core.within_tolerance else "equals"
    lead = (
        f"A blend of {counted(of_true, 'row')} of {true} {equals} a blend of "
        f"{len(core) - of_true:,} of {false}. The JSON answer lists them; these have the largest "
        "shares:"
    )
    ranked = Core(sorted(core, key=lambda row: -row.multiplier))
    largest, parts = ranked[: rows.LARGEST], rows.shares(ranked, rows.LARGEST)
    grid = rows.with_column(rows.row_grid(function, largest), "r", "share", map(rounded, parts))
    return [say(lead), grid]


def summary(
    function: Function,
    convention: Convention,
    certificate: Unit | Core | Unknown,
    bound: WeightBound | None,
) -> str:
    """The certificate in a few words, for a table of several answers."""
    if isinstance(certificate, Unknown):
        return certificate.reason
    if isinstance(certificate, Core):
        near = ", within the tolerance" if certificate.within_tolerance else ""
        return f"a core of {counted(len(certificate), 'row')}{near}"
    used = sum(map(bool, certificate.weights))
    text = Style(function, convention).rule_text(certificate.weights, certificate.bias)
    text = text if len(text) <= _SUMMARY_WIDTH else f"weights on {counted(used, 'input')}"
    if bound is None:
        return text
    ends = dict.fromkeys(map(number_text, (bound.lower_bound, certificate.weight_sum)))
    return f"{text}  (least sum: {' to '.join(ends)})"
