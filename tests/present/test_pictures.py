"""The pictures show what the proofs state."""

from itertools import combinations, product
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


def arrows(figure):
    """The row that each starts from, and its direction."""
    texts = figure.axes[0].texts
    return {(tuple(text.xy), tuple(np.sign(text.xyann))) for text in texts if text.arrow_patch}


def is_shaded(axes, point):
    return any(patch.get_path().contains_point(point) for patch in axes.patches)


def test_a_row_on_the_line_points_into_its_side():
    assert arrows(linsep.check("and").plot()) == {((1, 1), (1, 1))}
    assert arrows(linsep.check("or", convention="gt").plot()) == {((0, 0), (-1, -1))}


@pytest.mark.parametrize("options", [{}, {"skip": True}, {"convention": "gt"}, {"bipolar": True}])
@pytest.mark.parametrize("function", ["xor", "xnor", "nand"])
def test_the_shaded_region_holds_the_true_rows_with_room_around_them(function, options):
    result = linsep.network(function, **options)
    (axes,) = result.plot(view="regions").axes
    for (x, y), step in product(result.function.rows(), [(0.03, 0.02), (-0.03, -0.02)]):
        assert is_shaded(axes, np.add(x, step)) == y


def test_the_labelled_lines_of_the_regions_are_the_stated_units():
    result = linsep.network("xor")
    figure = result.plot(view="regions")
    lines = [line for line in figure.axes[0].lines if line.get_label().startswith("h")]
    for line, unit in zip(lines, result.found.hidden, strict=True):
        assert np.allclose(line.get_xydata() @ unit.weights + unit.bias, 0)
    assert len(arrows(figure)) == 4
    assert any("moved off the rows" in text.get_text() for text in figure.legends[0].texts)


@pytest.mark.parametrize("function", ["and", "nor", "a and not b"])
def test_the_shaded_part_of_weight_space_is_the_solutions(function):
    result = linsep.check(function)
    axes = result.plot(view="weights").axes[0]
    for w in np.random.default_rng(0).uniform(-2.4, 2.4, (200, 2)):
        right = all((w @ x + result.bias >= 0) == y for x, y in result.function.rows())
        assert is_shaded(axes, w) == right


def test_hidden_space_says_where_each_row_lands():
    (axes,) = linsep.network("xor").plot(view="hidden").axes
    assert {"from 00", "from 01, 10", "from 11"} <= {text.get_text() for text in axes.texts}


def test_a_neuron_shows_its_weights():
    (axes,) = linsep.check("rain and not cold").plot(view="neuron").axes
    assert {"rain", "cold", "1", "−1", "b = −1"} <= {text.get_text() for text in axes.texts}


@pytest.mark.parametrize("rule", ["online", "batch", "sign"])
def test_each_update_has_a_frame(rule):
    run = linsep.train("or", rule=rule)
    titles = [axes.get_title() for axes in run.plot(view="steps").axes]
    assert len(titles) == run.updates + 1
    assert titles[-1].endswith(f"w = {run.weights}, b = {run.bias}".replace("-", "−"))


def test_a_legend_fits_its_picture():
    figure = linsep.margin([[0, 0], [1, 3]], ["a rather long name" * 2, "b" * 30]).plot()
    assert figure.legends[0].get_window_extent().width <= figure.bbox.width


def test_every_view_builds_as_tikz(cli, tmp_path):
    lines = ["plot and --view neuron -o", "plot xor --view weights -o"]
    lines += [f"network xor --view {view} --plot" for view in ("regions", "hidden")]
    body = ""
    for line in [*lines, "train or --view steps --plot"]:
        assert cli(*line.split(), "view.tex").status == 0
        body += (tmp_path / "view.tex").read_text("utf-8") + "\\newpage\n"
    packages = body.partition("\n")[0].removeprefix("% Needs:")
    (tmp_path / "all.tex").write_text(
        rf"\documentclass{{article}}{packages}\usepackage{{lmodern}}"
        rf"\usepackage[landscape,margin=1cm]{{geometry}}\begin{{document}}{body}\end{{document}}"
    )
    assert "the row corrected" in pdflatex(tmp_path / "all.tex")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("plot xor --view neuron -o a.svg", "no view 'neuron'. It has weights."),
        ("plot parity:3 --view weights -o a.svg", "only for one or two inputs"),
        ("network parity:3 --view regions --plot a.svg", "needs two inputs"),
        ("train or:3 --view steps --plot a.svg", "needs two inputs"),
        ("train or --view steps", "--view goes with --plot"),
    ],
)
def test_a_view_that_cannot_be_drawn(cli, tmp_path, line, said):
    ran = cli(*line.split())
    assert (ran.status, list(tmp_path.iterdir())) == (2, [])
    assert said in ran.err


@pytest.mark.parametrize("table", ["1101", "1100", "1010", "1011", "0011", "0111", "0001"])
@pytest.mark.parametrize("options", [{}, {"convention": "gt"}, {"bipolar": True}])
def test_a_corners_score_stands_clear_of_the_line(table, options):
    (axes,) = linsep.check(table, **options).plot().axes
    (line,) = (line for line in axes.lines if "=" in line.get_label())
    on_page = line.get_transform().transform_path(line.get_path())
    scores = [text.get_window_extent() for text in axes.texts if text.get_text()]
    assert len(scores) == 4
    assert not any(on_page.intersects_bbox(box, filled=False) for box in scores)
