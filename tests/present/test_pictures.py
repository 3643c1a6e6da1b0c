"""The pictures show what the proofs state."""

from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

import linsep
from linsep.present.plots.marks import clear_places
from tests.present.pages import pdflatex


def drawn(figure):
    """The points of each line and set of marks, by its name in the legend."""
    return {line.get_label().strip(): line.get_xydata() for line in figure.axes[0].lines}


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("SVG", b"<?xml")]
)
def test_pictures_come_in_three_kinds(tmp_path, suffix, start):
    linsep.check("xor").plot(tmp_path / f"a.{suffix}")
    assert (tmp_path / f"a.{suffix}").read_bytes().startswith(start)


def test_axes_carry_the_users_names(tmp_path):
    linsep.check("xor", inputs=["$left$", "<right>"]).plot(tmp_path / "a.svg")
    assert {"$left$", "<right>"} <= set(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())


def test_with_no_path_the_figure_is_returned_and_a_notebook_can_show_it():
    assert linsep.check("xor").plot()._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "equation", "threshold"),
    [
        ({}, "x₁ + x₂ − 2 = 0", 2),
        ({"convention": "gt"}, "x₁ + x₂ − 1 = 0", 1),
        ({"notation": "threshold", "bipolar": True}, "x₁ + x₂ = 1", 1),
    ],
)
def test_the_line_is_that_of_the_stated_unit(options, equation, threshold):
    line = drawn(linsep.check("and", **options).plot())[equation]
    assert line.sum(axis=1) == pytest.approx(threshold)


def test_the_caption_says_what_holds_on_the_line():
    assert "on it the output is 0" in linsep.check("and", convention="gt").proof("html")
    assert "on it the output is 1" in linsep.check("and").proof("html")


def test_wrong_rows_are_ringed():
    plane = drawn(linsep.verify("or", weights=[1, 1], threshold=1.5).plot())
    assert sorted(plane["wrong"].tolist()) == [[0, 1], [1, 0]]
    lanes = drawn(linsep.verify("majority:5", weights=[1, 1, 1, 1, 2], threshold=3).plot())
    assert lanes["wrong"].tolist() == [[3, 0]]
    assert len(drawn(linsep.verify("parity:3", weights=[1, 1, 1], bias=-0.5).plot())["wrong"]) == 3
    assert "wrong" not in drawn(linsep.check("or").plot())


def test_a_line_that_misses_the_picture_is_said_to():
    assert "x₁ + x₂ − 9 = 0, out of view" in drawn(
        linsep.verify("or", weights="1,1", bias=-9).plot()
    )


def test_the_command_draws_someones_own_line(cli, tmp_path):
    ran = cli("plot", "or", "--weights", "1,1", "--threshold", 1.5, "-o", "a.svg")
    assert "wrong on 2 of 4 rows" in ran.out
    assert "x₁ + x₂ = 1.5" in (tmp_path / "a.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--weights", "1,1", "--bias", 1, "--threshold", 1], "not both"),
        (["--bias", 1], "go with --weights"),
        (["--weights", "1,1,1"], "gives 3 numbers"),
    ],
)
def test_a_bad_unit_is_not_drawn(cli, tmp_path, options, said):
    ran = cli("plot", "or", *options, "-o", "a.svg")
    assert (ran.status, list(tmp_path.iterdir())) == (2, [])
    assert said in ran.err


def test_tikz_alone_builds_with_the_packages_that_it_names(cli, tmp_path):
    cli("plot", "a and not rain", "-o", "figure.tex")
    needs, picture = (tmp_path / "figure.tex").read_text("utf-8").split("\n", 1)
    assert picture.startswith(r"\begin{tikzpicture}")
    (tmp_path / "notes.tex").write_text(
        rf"\documentclass{{article}}{needs.removeprefix('% Needs:')}\usepackage{{lmodern}}"
        r"\begin{document}\input{figure}\end{document}"
    )
    assert "rain" in pdflatex(tmp_path / "notes.tex")


def test_labels_on_crossing_edges_keep_apart():
    edges = [((0, a), (1, b)) for a in range(3) for b in range(3)]
    size = (0.1, 0.15)
    for one, other in combinations(clear_places(edges, size), 2):
        assert (np.abs(one - other) >= size).any()
