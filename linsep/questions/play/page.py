"""The HTML file: the sources in `web/`, joined, with the rows and their answers as JSON.

`web/content.js` describes the JSON. Integers in it are text, since JavaScript would round them.
"""

import json
import re
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from math import lcm
from string import Template
from typing import NamedTuple

from linsep.answers.reading import Reader
from linsep.inequalities import is_strict
from linsep.kernel import Json
from linsep.model.answers import Unit
from linsep.model.circuits import tabulated
from linsep.model.functions import REST, Circuit, Function, LabelledRow, Sample, Table
from linsep.model.moved import radii_of
from linsep.model.numbers import Number, number_text
from linsep.model.rows import corner_number, has_signed_outputs, is_two_valued, located_rows
from linsep.present.notation import Style
from linsep.present.wording import output_word, visible
from linsep.questions.check.answer import Result
from linsep.questions.network.answer import NetworkResult
from linsep.readers.text import NAMED

# Each comes after those that it imports.
_MODULES = """exact content dom geometry unit learning state marks plane cube plot diagram sliders
    table trainer answer main""".split()
_IMPORT_OR_EXPORT = re.compile(r'^import \{[^}]*\} from "[^"]*";\n|^export ', re.MULTILINE)
_GATES = {
    1: ["not"],
    2: ["and", "or", "nand", "nor", "xor", "xnor", "implies"],
    3: ["and:3", "or:3", "nand:3", "nor:3", "majority:3", "parity:3"],
}


class Labelling(NamedTuple):
    """The answers for one choice of the rows' outputs."""

    checked: Result
    network: NetworkResult | None = None  # where one unit fails
    no_network: str = ""  # why there is none, if one unit fails


def page_html(labellings: Sequence[Labelling]) -> str:
    script = "\n".join(_IMPORT_OR_EXPORT.sub("", _source(f"{name}.js")) for name in _MODULES)
    # Without a "<", no name can end the element that holds the JSON.
    content = json.dumps(_content(labellings), separators=(",", ":")).replace("<", "\\u003c")
    function = labellings[0].checked.function
    return Template(_source("page.html")).substitute(
        verb="compute" if is_two_valued(function) else "separate",
        title=escape(_title(function)),
        style=f"<style>\n{_source('page.css')}</style>",
        content=f'<script id="content" type="application/json">{content}</script>',
        script=f'<script type="module">\n{script}</script>',
    )


def _source(name: str) -> str:
    return (files("linsep.questions.play") / "web" / name).read_text("utf-8")


def _title(function: Function) -> str:
    if not is_two_valued(function):
        words = (output_word(function, y) for y in (0, 1))
        false, true = (word if word == REST else f"class {word}" for word in words)
        return visible(f"{true} from {false}")
    return function.name.upper() if function.name in NAMED else visible(function.name)


def rows_of(function: Function) -> list[LabelledRow]:
    """In the order in which `constraints` numbers them."""
    listed = tabulated(function)
    assert not isinstance(listed, Circuit)
    return list(listed.rows())


def outputs_of(function: Function) -> str:
    labels = function.labels if isinstance(function, Sample) else (y for _, y in rows_of(function))
    return "".join(map(str, labels))


def _content(labellings: Sequence[Labelling]) -> Json:
    own = labellings[0].checked
    function, style = own.function, Style(own.function, own._convention)
    assert not isinstance(function, Circuit)
    points = [x for x, _ in function.rows()]
    radii = [radii_of(function, x) for x in points]
    one = lcm(*(value.denominator for row in (*points, *radii) for value in row))
    training_order = list(range(len(points)))
    if isinstance(function, Table):  # `train` takes a table's rows in the order of its file
        lines = [row.line or 0 for row in located_rows(function)]
        training_order.sort(key=lines.__getitem__)

    def scaled(rows: Sequence[Sequence[Number]]) -> list[list[str]]:
        return [[number_text(int(value * one)) for value in row] for row in rows]

    return {
        "name": _title(function),
        "inputs": list(map(visible, function.inputs)),
        "classes": [visible(style.output(y)) for y in (0, 1)],
        "notes": list(map(visible, own.notes)),
        "strict": is_strict(own._convention),
        "threshold": style.has_threshold,
        "weightLetter": style.weight_letter,
        "constantLetter": style.constant_letter,
        "signedOutputs": has_signed_outputs(function),
        "corners": is_two_valued(function),
        "one": number_text(one),
        "rows": scaled(points),
        "radii": scaled(radii) if any(map(any, radii)) else None,
        "trainingOrder": training_order,
        "outputs": outputs_of(function),
        "gates": _gates(function) if len(labellings) > 1 else {},
        "answers": {outputs_of(each.checked.function): _answer(each) for each in labellings},
    }


def _gates(function: Function) -> dict[str, str]:
    """The outputs of each named gate, if the rows are just the corners of a cube."""
    n, corners = len(function.inputs), [corner_number(x) for x, _ in rows_of(function)]
    if not is_two_valued(function) or sorted(corners) != list(range(2**n)):
        return {}
    columns = {name: outputs_of(Reader().one(name).build()) for name in _GATES[n]}
    return {
        name.partition(":")[0].upper(): "".join(column[k] for k in corners)
        for name, column in columns.items()
    }


def _unit(unit: Unit) -> list[str]:
    return [number_text(value) for value in (*unit.weights, unit.bias)]


def _answer(labelling: Labelling) -> Json:
    checked, network = labelling.checked, labelling.network
    answer: Json = {"certificate": checked.to_json()}
    if isinstance(checked.certificate, Unit):
        return answer | {"unit": _unit(checked.certificate)}
    # Of equal rows, the first stands for all.
    positions = {row: k for k, row in reversed(list(enumerate(rows_of(checked.function))))}
    core = sorted((positions[tuple(row.x), row.y], row.multiplier) for row in checked.certificate)
    answer["core"] = [{"row": k, "multiplier": number_text(times)} for k, times in core]
    answer["withinTolerance"] = checked.within_tolerance
    if network is None:
        return answer | {"noNetwork": visible(labelling.no_network)}
    hidden, (output,) = network.layers
    answer["network"] = {
        "hidden": list(map(_unit, hidden)),
        "output": _unit(output),
        "off": -1 if network.bipolar else 0,
        "lowerBound": network.lower_bound,
    }
    return answer
