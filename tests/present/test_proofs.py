import re
import subprocess
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from sklearn import datasets

import linsep
from tests.support import AWKWARD_NAMES, MAGIC_SQUARE, SECURITY_COUNCIL, UNITED_STATES, tool

IRIS = datasets.load_iris(return_X_y=True)
WIDE_DATA = np.random.default_rng(0).integers(0, 999, (60, 12)) / 100, [0, 1] * 30
RESULTS = {
    "xor": lambda: linsep.check("xor"),
    "not": lambda: linsep.check("not"),
    "constant": lambda: linsep.check("1"),
    "empty": lambda: linsep.check("????"),
    "cube": lambda: linsep.check("a and (b or not c)", convention="gt", minimal=True),
    "cube-core": lambda: linsep.check("parity:3"),
    "magic": lambda: linsep.check(MAGIC_SQUARE),
    "council": lambda: linsep.check(SECURITY_COUNCIL),
    "states": lambda: linsep.check(UNITED_STATES),
    "comparator": lambda: linsep.check("comparator:40"),
    "setosa": lambda: linsep.check(*IRIS, positive=0),
    "virginica": lambda: linsep.check(*IRIS, positive=2),
    "plane": lambda: linsep.check(IRIS[0][:, :2], IRIS[1], positive=0),
    "triangle": lambda: linsep.check([[0, 0], [3, 0], [0, 3], [1, 0.5]], ["_a", "_a", "_a", "$b$"]),
    "twins": lambda: linsep.check([[0.5], [0.5]], [0, 1]),
    "huge": lambda: linsep.check([[10**400, 0], [10**400 + 1, 1e-300]], [0, 1]),
    "blends": lambda: linsep.check(*WIDE_DATA),
    "names-yes": lambda: linsep.check("or:9", inputs=AWKWARD_NAMES),
    "names-few": lambda: linsep.check("nand:3", inputs=AWKWARD_NAMES[:3]),
    "names-no": lambda: linsep.check("parity:4", inputs=AWKWARD_NAMES[3:7]),
    "names-wide": lambda: linsep.check("parity:9", inputs=AWKWARD_NAMES),
    "network": lambda: linsep.network("parity:3", skip=True),
    "network-patterns": lambda: linsep.network("(a and b and c) or (d and e)"),
    "network-none": lambda: linsep.network("and"),
    "degree-data": lambda: linsep.degree([[-1.5], [0], [0.25], [2]], [1, 0, 0, 1]),
    "degree": lambda: linsep.degree("xor", inputs=AWKWARD_NAMES[:2]),
}


@pytest.fixture(params=RESULTS)
def result(request):
    return RESULTS[request.param]()


def words(text):
    return " ".join(text.split())


@pytest.mark.parametrize(("convention", "true", "false"), [("ge", "≥", "<"), ("gt", ">", "≤")])
def test_the_xor_proof_has_each_step(convention, true, false):
    proof = words(linsep.check("xor", convention=convention).proof())
    assert "Claim. No perceptron computes x₁ ⊕ x₂." in proof
    assert f"(1) 0 0 │ 0 b {false} 0 (2) 0 1 │ 1 w₂ + b {true} 0" in proof
    assert (
        f"Add (2) and (3): w₁ + w₂ + 2b {true} 0 Add (1) and (4): w₁ + w₂ + 2b {false} 0" in proof
    )
    assert "Turning x₂ on pushes the output up from (1) to (2), and down from (3) to (4)" in proof


def test_the_direction_of_a_push_follows_the_rows():
    assert "up from (3) to (4), and down from (1) to (2)" in words(linsep.check("xnor").proof())


def test_multipliers_are_steps_and_data_is_a_blend():
    proof = words(linsep.check([[0], [1], [3]], ["b", "a", "b"]).proof())
    assert "Multiply (1) by 2: 2b ≥ 0 (1′) Multiply (2) by 3: 3w₁ + 3b < 0 (2′)" in proof
    assert "Add (1′) and (3): 3w₁ + 3b ≥ 0" in proof
    assert (
        "A blend of the rows of class b equals a blend of the rows of class a: both give (1)"
        in proof
    )


def test_fixed_inputs_are_named_once_and_their_weights_join_the_bias():
    proof = words(linsep.check("(x1 xor x2) and atleast(14, x3..x16)").proof())
    assert "Always 1 in these rows: x₃–x₁₆." in proof
    assert "Write c for b plus the weights" in proof
    assert "w₁ + w₂ + 2c < 0" in proof


def test_a_voting_rule_is_refuted_by_a_trade():
    proof = words(linsep.check(UNITED_STATES).proof())
    assert "Two winning coalitions can trade members so that both lose" in proof
    assert re.search(r"wins h\d+–h\d+", proof)
    assert len(proof) < 2500


def test_a_unit_says_what_the_eye_can_check():
    assert "1 1 │ 1 1 + 1 - 2 = 0 ≥ 0" in words(linsep.check("and").proof())
    proof = words(linsep.check(SECURITY_COUNCIL).proof())
    assert "7·5 + 1·4 - 39 = 0 ≥ 0" in proof
    assert (
        "proves nothing of the others. The checker confirmed the unit on all 32,768 rows" in proof
    )


def test_the_proofs_symbols_give_way_to_the_users_names():
    assert "v₁·b + v₂·w1 + β ≥ 0" in linsep.check("b xor w1").proof()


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


def test_html_is_self_contained_and_its_mathematics_well_formed(result):
    html = result.proof("html")
    page = Page(html)
    assert "script" not in page.tags
    assert all(link.startswith("#") for link in page.links)
    assert ("svg" in page.tags) == (result.question != "degree")
    for element in re.findall(r"<math>.*?</math>|<svg.*?</svg>", html, re.DOTALL):
        assert len(ElementTree.fromstring(element))


def test_names_stay_text():
    result = RESULTS["names-few"]()
    assert all(name in Page(result.proof("html")).text for name in AWKWARD_NAMES[:3])
    assert r"\input" not in result.proof("latex")
    assert r"a\_b%\#<span>\$</span> | \<script\> | \\input{x}" in result.proof("markdown")
    assert "\x1b" not in linsep.check("xor", inputs=["\x1b[2J", "b"]).proof()


def pdf_text(path):
    return subprocess.run(
        [tool("pdftotext"), path, "-"], capture_output=True, text=True, check=True
    ).stdout


def pdflatex(path):
    command = [tool("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", path.name]
    ran = subprocess.run(command, cwd=path.parent, capture_output=True, timeout=120)
    assert ran.returncode == 0, ran.stdout[-1500:]
    return pdf_text(path.with_suffix(".pdf"))


def test_pdflatex_builds_the_write_up(result, tmp_path):
    result.save(tmp_path / "proof.tex")
    assert "Claim." in pdflatex(tmp_path / "proof.tex")


def test_pdflatex_takes_any_letter(tmp_path):
    letters = "".join(map(chr, [*range(32, 0x180), *range(0x391, 0x3CA), 0x20AC, 0x1F600]))
    linsep.check("xor", inputs=["a--b", letters]).save(tmp_path / "proof.tex")
    assert "a--b" in pdflatex(tmp_path / "proof.tex")


def test_a_fragment_builds_with_the_packages_that_it_names(tmp_path):
    needs, body = linsep.check("xor").proof("latex", fragment=True).split("\n", 1)
    packages = needs.removeprefix("% Needs:")
    (tmp_path / "notes.tex").write_text(
        rf"\documentclass{{article}}{packages}\usepackage{{lmodern}}\begin{{document}}{body}\end{{document}}"
    )
    assert "No number is both" in pdflatex(tmp_path / "notes.tex")


def test_typst_builds_the_write_up(result, tmp_path):
    result.save(tmp_path / "proof.pdf")
    text = pdf_text(tmp_path / "proof.pdf")
    assert "Claim." in text
    assert ("<script>" in text) == ("<script>" in result.inputs)


def test_a_refutation_of_sixteen_inputs_fits_one_page(tmp_path):
    result = linsep.check("atleast(4, x1..x8) and atleast(4, x9..x16)")
    result.save(tmp_path / "a.pdf")
    result.save(tmp_path / "b.tex")
    assert [pdf_text(tmp_path / "a.pdf").count("\f"), pdflatex(tmp_path / "b.tex").count("\f")] == [
        1,
        1,
    ]


def test_a_notebook_shows_mathematics():
    result = linsep.check("xor")
    assert "<math>" in result._repr_html_()
    assert result.proof("latex")._repr_html_() == result._repr_html_()
    assert result.proof("markdown")._repr_markdown_() == result.proof("markdown")


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("SVG", b"<?xml")]
)
def test_pictures_come_in_three_kinds(tmp_path, suffix, start):
    linsep.check("xor").plot(tmp_path / f"a.{suffix}")
    assert (tmp_path / f"a.{suffix}").read_bytes().startswith(start)


def test_axes_carry_the_users_names(tmp_path):
    linsep.check("xor", inputs=["$left$", "<right>"]).plot(tmp_path / "a.svg")
    assert {"$left$", "<right>"} <= set(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())


def test_a_network_of_many_rows_shows_each_pattern_of_hidden_values():
    text = words(linsep.network("(a and b and c) or (d and e)").proof())
    assert "patterns of values. Here is a row for each:" in text
    assert "a b c d e │ f │ h₁ h₂ output 0 0 0 0 0 │ 0 │" in text


def test_a_degree_works_through_both_sides():
    text = words(linsep.degree("xor").proof())
    assert "0 0 │ 0 -1 < 0 0 1 │ 1 0 ≥ 0 1 0 │ 1 0 ≥ 0 1 1 │ 0 -1 < 0" in text
    assert "true rows false rows 1 │ 2 2 x₁ │ 1 1 x₂ │ 1 1" in text


def test_powers_are_typeset():
    result = linsep.degree([[-1.5], [0], [0.25], [2]], [1, 0, 0, 1])
    assert "x₁² ≥ 0" in result.proof()
    assert "x_{1}^{2}" in result.proof("latex")
