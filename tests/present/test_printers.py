"""Each format builds, fits its page, and keeps names as text."""

import pickle
import re
from xml.etree import ElementTree

import pytest

import linsep
from linsep.present.blocks import TableBlock
from linsep.present.printers.slides import Illustration, frames_of
from linsep.present.printers.text import as_prose
from tests.present.pages import KINDS, Page, pdf_text, pdflatex, result_of
from tests.support import AWKWARD_NAMES


def some_quickly(*quick):
    """Every kind in CI, and these elsewhere too."""
    return [k if k in quick else pytest.param(k, marks=pytest.mark.slow) for k in KINDS]


@pytest.mark.parametrize("kind", KINDS)
def test_html_is_self_contained_and_its_mathematics_well_formed(kind):
    html = result_of(kind).proof("html")
    page = Page(html)
    assert "script" not in page.tags
    assert "svg" in page.tags
    assert all(link.startswith("#") for link in page.links)
    for element in re.findall(r"<math>.*?</math>|<svg.*?</svg>", html, re.DOTALL):
        assert len(ElementTree.fromstring(element))


@pytest.mark.parametrize("inputs", [AWKWARD_NAMES[:3], ["<b>", "\\x", "$%#"]])
@pytest.mark.parametrize("question", ["check", "train", "degree", "constraints"])
def test_names_stay_text(question, inputs):
    result = getattr(linsep, question)("nand:3", inputs=inputs)
    page = Page(result.proof("html", figure=False))
    assert all(name in page.text for name in inputs)
    assert not {"script", "b"} & page.tags
    for latex in (result.proof("latex", figure=False), result.proof(slides=True, figure=False)):
        assert not re.search(r"\\input|\\x|(?<!\\)#", latex)
    assert not re.search(r"(?<!\\)<(script|b)>", result.proof("markdown"))


def test_control_characters_are_spelled_out():
    assert "\x1b" not in linsep.check("xor", inputs=["\x1b[2J", "b"]).proof()


@pytest.mark.parametrize("kind", some_quickly("virginica", "setosa", "names-few", "train"))
def test_pdflatex_builds_the_write_up_within_the_margins(kind, tmp_path):
    result_of(kind).save(tmp_path / "proof.tex")
    text = pdflatex(tmp_path / "proof.tex")
    assert "Figure 1:" in text
    assert "Remark." in text


@pytest.mark.parametrize("kind", some_quickly("xor", "virginica", "train"))
def test_slides_fit_their_frames(kind, tmp_path):
    result_of(kind).save(tmp_path / "slides.tex", slides=True)
    frames = (tmp_path / "slides.tex").read_text("utf-8").count(r"\begin{frame}")
    assert pdflatex(tmp_path / "slides.tex").count("\f") >= frames > 1


@pytest.mark.parametrize("suffix", ["tex", "pdf"])
def test_a_deck_opens_with_the_table_and_reveals_the_proof(suffix, tmp_path):
    path = tmp_path / f"slides.{suffix}"
    linsep.check("xor").save(path, slides=True)
    first, *proof, last = (pdflatex if suffix == "tex" else pdf_text)(path).split("\f")[:-1]
    assert "No perceptron computes" in first
    assert "span a common point" in first
    assert len(re.findall(r"\b[01]\b", first)) >= 12
    # Four inequalities, two sums and the conclusion come one by one.
    assert [page.count("<") + page.count("≥") for page in proof] == [1, 2, 3, 4, 5, 6, 7, 7]
    assert "share a midpoint" in " ".join(last.split())


@pytest.mark.parametrize("kind", KINDS)
def test_no_frame_is_nearly_empty(kind):
    for frame in frames_of(result_of(kind)._slides(), pictured=True):
        parts = [piece.content for piece in frame.pieces]
        if not any(isinstance(part, Illustration) for part in parts):
            text = as_prose(parts)
            assert max(text.count("\n"), len(text) / 80) >= 5, frame.title


def test_each_exercise_has_the_task_on_its_frame():
    frames = linsep.exercises(2).proof(slides=True).split(r"\begin{frame}")[1:]
    assert len(frames) > 1
    assert all("give weights" in frame and "tabular" in frame for frame in frames)


@pytest.mark.parametrize("inputs", [6, 13])
def test_a_wide_trace_keeps_its_weights(inputs):
    rows = [[k + 11 for k in range(inputs)], [0] * (inputs - 1) + [-1]]
    text = linsep.train(rows, [0, 1], trace=True, epochs=1).proof()
    trace = text.partition("start")[2].partition("The run was stopped")[0]
    assert all(f"-{k + 11}" in trace for k in range(inputs - 1))


def test_latex_is_as_an_author_would_write_it():
    latex = linsep.check("rain and not b", bipolar=True).proof("latex")
    for part in (r"\begin{theorem}", r"\begin{proof}", r"\begin{figure}", r"\caption"):
        assert part in latex
    assert len(re.findall(r"\\label\{(thm|fig):", latex)) == 2
    assert r"$\mathit{rain} \wedge \neg b$" in latex
    assert "$-1$ & $-1$" in latex
    assert "{``}setosa{''}" in result_of("setosa").proof("latex", figure=False)


def test_fragments_go_into_one_document_that_has_no_theorems(tmp_path):
    results = [linsep.check("xor", convention=convention) for convention in ("ge", "gt")]
    body = "".join(result.proof("latex", fragment=True) for result in results)
    packages = r"\usepackage[T1]{fontenc}\usepackage{lmodern,amsmath,amssymb,array,graphicx,tikz}"
    (tmp_path / "notes.tex").write_text(
        rf"\documentclass{{article}}{packages}\begin{{document}}{body}\end{{document}}"
    )
    pdflatex(tmp_path / "notes.tex")
    assert "Theorem 2" in pdflatex(tmp_path / "notes.tex")  # a second run reads the labels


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
    assert "last two inequalities contradict" in pdflatex(tmp_path / "notes.tex")


@pytest.mark.parametrize("kind", some_quickly("virginica", "names-few", "states", "train"))
def test_typst_builds_the_write_up(kind, tmp_path):
    result = result_of(kind)
    result.save(tmp_path / "proof.pdf")
    text = pdf_text(tmp_path / "proof.pdf")
    assert "Remark." in text
    assert ("<script>" in text) == ("<script>" in result.proof())


def test_a_refutation_of_sixteen_inputs_fits_one_page(tmp_path):
    result = linsep.check("atleast(4, x1..x8) and atleast(4, x9..x16)")
    result.save(tmp_path / "a.pdf")
    result.save(tmp_path / "b.tex")
    assert [pdf_text(tmp_path / "a.pdf").count("\f"), pdflatex(tmp_path / "b.tex").count("\f")] == [
        1,
        1,
    ]


def test_a_write_up_can_do_without_its_figure(cli):
    assert "tikzpicture" in cli("prove", "xor", "--format", "latex").out
    assert "tikzpicture" not in cli("prove", "xor", "--slides", "--no-figure").out
    assert "<svg" not in linsep.check("xor").proof("html", figure=False)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--slides", "-o", "a.md"], "--slides gives LaTeX for Beamer or a PDF, not markdown"),
        (["--no-figure"], "--no-figure goes with --format or -o"),
        (["-o", "a.md", "--plot", "a.tex"], "Markdown cannot show TikZ"),
        (["-o", "a.tex", "--plot", "a.tex"], "need a file each"),
    ],
)
def test_options_that_do_not_go_together(cli, tmp_path, options, said):
    ran = cli("train", "xor", *options)
    assert (ran.status, list(tmp_path.iterdir())) == (2, [])
    assert said in ran.err


@pytest.mark.parametrize(
    ("keywords", "said"),
    [
        ({"format": "html", "slides": True}, "gives LaTeX for Beamer"),
        ({"slides": "no"}, "slides= is True or False"),
        ({"figure": 3}, "figure= is the picture's address"),
    ],
)
def test_keywords_that_are_not_understood(keywords, said):
    with pytest.raises(linsep.InputError, match=said):
        linsep.check("xor").proof(**keywords)


@pytest.mark.parametrize("kind", ["xor", "train", "constraints", "census", "degree"])
def test_a_notebook_shows_tables_and_a_picture(kind):
    assert {"table", "svg"} <= Page(result_of(kind)._repr_html_()).tags


def test_a_notebook_shows_the_text_of_a_proof_typeset():
    result = linsep.check("xor")
    assert "<math>" in result._repr_html_()
    assert result.proof("latex")._repr_html_() == result._repr_html_()
    assert result.proof("markdown")._repr_markdown_() == result.proof("markdown")


@pytest.mark.parametrize("format", ["text", "markdown", "latex", "html"])
def test_the_text_of_a_proof_can_be_pickled(format):
    text = linsep.check("xor").proof(format, figure=False)
    assert isinstance(text, str)
    assert pickle.loads(pickle.dumps(text)) == text


def test_a_slide_keeps_a_table_with_the_words_that_introduce_it():
    result = linsep.multiclass([[0], [1], [2], [3]], ["r", "g", "b", "r"])
    frames = frames_of(result._slides(), pictured=True)
    assert not any(isinstance(frame.pieces[0].content, TableBlock) for frame in frames)
