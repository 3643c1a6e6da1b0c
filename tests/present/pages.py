"""Results of every kind, and ways to read the pages that they make."""

import re
import subprocess
from functools import cache
from html.parser import HTMLParser

import numpy as np
import pandas as pd
from sklearn import datasets

import linsep
from tests.support import AWKWARD_NAMES, MAGIC_SQUARE, SECURITY_COUNCIL, UNITED_STATES, tool

IRIS = datasets.load_iris()
FLOWERS = pd.DataFrame(IRIS.data, columns=IRIS.feature_names), IRIS.target_names[IRIS.target]
WIDE_DATA = np.random.default_rng(0).integers(0, 999, (60, 12)) / 100, [0, 1] * 30
TEXTBOOK = {"bipolar": True, "notation": "threshold"}
_RESULTS = {
    "xor": lambda: linsep.check("xor"),
    "not": lambda: linsep.check("not"),
    "constant": lambda: linsep.check("1"),
    "empty": lambda: linsep.check("????"),
    "cube": lambda: linsep.check("a and (b or not c)", convention="gt", minimal=True),
    "cube-core": lambda: linsep.check("parity:3", **TEXTBOOK),
    "map": lambda: linsep.check("0xe8a1f3c4"),
    "magic": lambda: linsep.check(MAGIC_SQUARE),
    "council": lambda: linsep.check(SECURITY_COUNCIL, notation="threshold"),
    "states": lambda: linsep.check(UNITED_STATES),
    "comparator": lambda: linsep.check("comparator:40"),
    "setosa": lambda: linsep.check(*FLOWERS, positive="setosa"),
    "virginica": lambda: linsep.check(*FLOWERS, positive="virginica"),
    "plane": lambda: linsep.check(IRIS.data[:, :2], IRIS.target, positive=0),
    "triangle": lambda: linsep.check([[0, 0], [3, 0], [0, 3], [1, 0.5]], ["_a", "_a", "_a", "$b$"]),
    "twins": lambda: linsep.check([[0.5], [0.5]], [0, 1]),
    "huge": lambda: linsep.check([[10**400, 0], [10**400 + 1, 1e-300]], [0, 1]),
    "averages": lambda: linsep.check(*WIDE_DATA),
    "names-yes": lambda: linsep.check("or:9", inputs=AWKWARD_NAMES),
    "names-few": lambda: linsep.check("nand:3", inputs=AWKWARD_NAMES[:3]),
    "names-no": lambda: linsep.check("parity:4", inputs=AWKWARD_NAMES[3:7]),
    "names-wide": lambda: linsep.check("parity:9", inputs=AWKWARD_NAMES),
    "network": lambda: linsep.network("parity:3", skip=True),
    "network-patterns": lambda: linsep.network("(a and b and c) or (d and e)"),
    "network-none": lambda: linsep.network("and"),
    "closest": lambda: linsep.closest("xor"),
    "degree-data": lambda: linsep.degree([[-1.5], [0], [0.25], [2]], [1, 0, 0, 1]),
    "degree-long": lambda: linsep.degree("parity:6", notation="threshold"),
    "degree": lambda: linsep.degree("xor", inputs=AWKWARD_NAMES[:2]),
    "train": lambda: linsep.train("or", rule="batch", start="random", rate=0.5, **TEXTBOOK),
    "train-cycle": lambda: linsep.train("xor", rule="sign", inputs=AWKWARD_NAMES[1:3]),
    "train-data": lambda: linsep.train(*FLOWERS, positive="setosa", epochs=1),
    "constraints": lambda: linsep.constraints("majority:4"),
    "constraints-data": lambda: linsep.constraints(*FLOWERS, positive="setosa"),
    "census": lambda: linsep.census(3, jobs=1),
}
KINDS = list(_RESULTS)


@cache
def result_of(kind):
    return _RESULTS[kind]()


def words(text):
    return " ".join(str(text).split())


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name.endswith(("href", "src"))]

    def handle_data(self, text):
        self.text += text


def pdf_text(path):
    return subprocess.run(
        [tool("pdftotext"), path, "-"], capture_output=True, text=True, check=True
    ).stdout


def pdflatex(path):
    """The text of the built file, in which nothing may run over the margin or off the page."""
    command = [tool("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", path.name]
    ran = subprocess.run(
        command, cwd=path.parent, capture_output=True, text=True, errors="replace", timeout=120
    )
    assert ran.returncode == 0, ran.stdout[-1500:]
    assert not re.findall("Overfull.*|.*multiply defined.*", ran.stdout)
    return pdf_text(path.with_suffix(".pdf"))
