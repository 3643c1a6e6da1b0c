"""Doubts and gaps are settled by the user's own question, and refusals end in whole commands."""

import json
import pickle
import shlex
import time
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import linsep
from linsep.answers.reading import Reader
from linsep.answers.runner import Question, Runner
from linsep.errors import Ambiguous, Undecided
from linsep.model.answers import Decision, Unknown
from linsep.readers.tabular import table as tables
from linsep.runtime.limits import seconds_left
from linsep.solve.data.capacity import separable_share

THOUSANDS = "x;y\n1.200;0\n3.400;0\n8.364;1\n9.100;1\n"
REORDERED = "x;y\n900;0\n1.200;1\n2.000;0\n"
ROWS_SETTLE = "u,v,y\n1.5,2,0\n2.5,2,1\n3.5,2,0\n4.5,,1\n"
COLUMNS_SETTLE = "u,v,y\n1.5,2.5,0\n2.5,,0\n3.5,7.5,1\n4.5,1.5,1\n"
GAPS_MATTER = "u,v,y\n1.5,2.5,0\n2.5,,1\n3.5,7.5,0\n4.5,1.5,1\n"
EVERYTHING = (
    "survived;x;pay;site\n1;900;;a\n0;1.200;3.5;b\n1;2.000;1.5;a\n0;700;2.5;c\n1;1.100;;b\n"
    "0;800;4.5;a\n1;3.000;0.5;c\n0;2.500;5.5;b\n"
)
QUESTIONS = ["check", "prove", "margin", "closest", "degree", "network", "design", "train"]
QUESTIONS += ["multiclass", "separation", "constraints"]


@pytest.fixture
def table(write):
    return lambda text, name="my table.csv": str(write(name, text))


def offered(errors):
    return [shlex.split(line)[1:] for line in errors.splitlines() if line.startswith("linsep")]


def test_a_doubt_is_settled_by_the_answer_that_was_asked_for(table):
    path = table(THOUSANDS)
    assert "decimal='comma' gives the same verdict." in linsep.check(path).notes
    assert (
        "decimal='comma' gives the same verdict and count of errors." in linsep.closest(path).notes
    )
    with pytest.raises(Ambiguous, match="the margin depends on it"):
        linsep.margin(path)
    assert linsep.margin(path, decimal="comma").margin == pytest.approx(2482)


def test_a_count_of_errors_can_differ_under_one_verdict(table):
    path = table("x;y\n0;0\n1;0\n2;1\n3;0\n1.100;1\n1.200;1\n700;0\n800;0\n")
    assert not linsep.check(path).separable
    with pytest.raises(Ambiguous, match="the count of errors depends on it"):
        linsep.closest(path)


def test_what_was_read_keeps_its_doubts_for_the_question(table):
    (function,) = linsep.read(table(THOUSANDS))
    assert not any("same" in note for note in function.origin.notes)
    assert "decimal='comma' gives the same verdict." in linsep.check(function).notes
    with pytest.raises(Ambiguous, match=r"linsep\.read decimal='point' or decimal='comma'"):
        linsep.margin(function)
    assert pickle.loads(pickle.dumps(function)) == function


@pytest.mark.parametrize("jobs", [1, 2])
def test_check_many_settles_each_item(table, jobs):
    paths = [table(text, f"{k}.csv") for k, text in enumerate([THOUSANDS, REORDERED, ROWS_SETTLE])]
    noted, refused, gappy = linsep.check_many(paths, keep_errors=True, jobs=jobs)
    assert noted.separable
    assert "decimal='comma' gives the same verdict." in noted.notes
    assert refused.choices == [{"decimal": "point"}, {"decimal": "comma"}]
    assert not gappy.separable


def test_all_readings_share_one_time_limit(table):
    allowed = []

    def ask(output):
        allowed.append(seconds_left())
        if len(allowed) == 2:
            raise Undecided("the time limit ran out")
        time.sleep(0.1)
        return linsep.check(output.build())

    with pytest.raises(Ambiguous, match="may depend on it"):
        Runner(Reader(), table(THOUSANDS)).answer(Question(ask, 10))
    assert allowed[0] <= 5 < allowed[1] <= 9.9


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("text", [REORDERED, GAPS_MATTER, EVERYTHING])
def test_every_offered_command_is_answered(table, cli, question, text):
    path = table(text)
    status, printed, errors = cli(question, path, "--notation", "bias")
    assert (status, printed) == (2, "")
    assert 1 <= len(offered(errors)) <= 3
    assert "=" not in errors
    for arguments in offered(errors):
        assert arguments[:4] == [question, path, "--notation", "bias"]
        assert cli(*arguments)[0] == 0


def test_the_label_is_asked_about_first(table, cli):
    _, _, errors = cli("margin", table(EVERYTHING))
    assert "Which is the label?" in errors.splitlines()[0]
    assert "gaps" in errors
    assert offered(errors)[0][2:4] == ["--label", "survived"]


def test_a_command_for_one_file_leaves_the_others_out(table, cli):
    path = table(REORDERED)
    _, _, errors = cli("check", "xor", "--json", "--", path)
    assert offered(errors)[0] == ["check", "--json", "--decimal", "point", "--", path]


def test_python_is_offered_the_call(table):
    path = table(GAPS_MATTER)
    with pytest.raises(linsep.InputError) as caught:
        linsep.check(path, convention="gt")
    calls = [line for line in str(caught.value).splitlines() if line.startswith("linsep")]
    assert calls[0] == f"linsep.check({path!r}, convention='gt', drop_incomplete=True)"
    assert "--" not in str(caught.value).replace(path, "")
    with pytest.raises(Ambiguous, match=r"linsep.margin\(X, y, drop_incomplete=True\)"):
        linsep.margin([[0.5], [np.nan], [2.5]], [0, 1, 1])


@pytest.mark.parametrize(("text", "status"), [(THOUSANDS, 0), (ROWS_SETTLE, 0), (REORDERED, 2)])
def test_standard_input_is_read_once(cli, text, status):
    found, printed, errors = cli("check", "-", stdin=text)
    assert found == status
    assert len(offered(errors)) == 2 if status else "same verdict" in printed or "fills" in printed


@pytest.mark.parametrize("question", [linsep.check, linsep.multiclass])
def test_gaps_that_cannot_change_the_verdict_do_not_stop_it(table, question):
    no, yes = question(table(ROWS_SETTLE)), question(table(COLUMNS_SETTLE))
    assert (no.separable, yes.separable, yes.inputs) == (False, True, ("u",))
    assert "complete rows alone" in json.loads(no.to_json())["notes"][-1]
    assert "whatever fills the gaps in column v" in str(yes)


@pytest.mark.parametrize("text", [ROWS_SETTLE, COLUMNS_SETTLE])
@pytest.mark.parametrize("question", ["margin", "closest", "train", "separation", "read"])
def test_gaps_stop_every_answer_that_they_could_change(table, question, text):
    with pytest.raises(Ambiguous, match="empty"):
        getattr(linsep, question)(table(text))


@pytest.mark.parametrize("text", [ROWS_SETTLE, COLUMNS_SETTLE])
def test_a_time_out_on_a_table_with_gaps_is_unknown(table, cli, text):
    result = linsep.check(table(text), timeout=1e-9)
    assert (result.verdict, result.reason) == ("unknown", "the time limit of 1e-09 s ran out")
    assert "has gaps" in result.notes[-1]
    status, printed, _ = cli("check", table(text), "--timeout", "1e-9")
    assert status == 3
    assert "time limit" in printed


@pytest.mark.parametrize("jobs", [1, 2])
def test_bulk_work_keeps_the_answer_on_a_table_with_gaps(table, jobs):
    paths = [table(ROWS_SETTLE, "no.csv"), table(COLUMNS_SETTLE, "yes.csv")]
    assert [r.separable for r in linsep.check_many(paths, jobs=jobs)] == [False, True]
    late = linsep.check_many(paths, jobs=jobs, timeout=1e-9)
    assert [result.verdict for result in late] == ["unknown"] * 2


@pytest.mark.parametrize("question", ["closest", "degree", "network", "design", "check"])
def test_an_unknown_verdict_carries_no_unchecked_finding(question):
    result = getattr(linsep, question)("and", **{"minimal": True} if question == "check" else {})
    with pytest.raises(linsep.CertificateError, match="proves nothing"):
        replace(result, decision=Decision(Unknown("no time"), "nothing"))


def test_a_core_carries_no_bound_on_the_weights():
    with pytest.raises(linsep.CertificateError, match="bounds the weights, but has none"):
        replace(linsep.check("xor"), bound=linsep.check("and", minimal=True).bound)


def test_gaps_stop_the_least_weights_and_a_missing_label_stops_a_yes(table):
    with pytest.raises(Ambiguous):
        linsep.check(table(COLUMNS_SETTLE), minimal=True)
    with pytest.raises(Ambiguous):
        linsep.check(table(COLUMNS_SETTLE + "5.5,1.5,\n"))


def test_a_verdict_despite_gaps_holds_for_every_filling(table):
    rng, verdicts = np.random.default_rng(0), set()
    for _ in range(40):
        x, y = rng.integers(3, size=(6, 2)) + 0.5, [0, 1, *rng.integers(2, size=4)]
        lines = [f"{u},{'{}' if k > 3 else v},{y[k]}\n" for k, (u, v) in enumerate(x)]
        text = "u,v,y\n" + "".join(lines)
        try:
            verdict = linsep.check(table(text.format("", ""))).verdict
        except Ambiguous:
            continue
        verdicts.add(verdict)
        for filling in product([-9.5, 1.5, 9.5], repeat=2):
            assert linsep.check(table(text.format(*filling))).verdict == verdict
    assert len(verdicts) == 2


def test_a_class_that_has_no_complete_row_is_not_lost(table):
    with pytest.raises(Ambiguous):
        linsep.check(table("u,v,y\n1.5,2,a\n2.5,2,b\n3.5,2,a\n4.5,,c\n"))


@pytest.mark.parametrize(("text", "part"), [(ROWS_SETTLE, "rows"), (COLUMNS_SETTLE, "columns")])
@pytest.mark.parametrize("question", ["check", "multiclass"])
def test_verify_says_which_part_of_a_table_an_answer_is_about(table, cli, question, text, part):
    path = table(text)
    saved = table(cli(question, path, "--json")[1], "saved.json")
    status, printed, _ = cli("verify", saved, "--against", path)
    assert status == 0
    assert f"the complete {part} of the table" in printed


def test_verify_does_not_pass_a_yes_on_the_complete_rows_off_as_the_tables(table, cli):
    path = table(GAPS_MATTER)
    saved = table(cli("check", path, "--drop-incomplete", "--json")[1], "saved.json")
    status, _, errors = cli("verify", saved, "--against", path)
    assert status == 2
    assert offered(errors) == [["verify", saved, "--against", path, "--drop-incomplete"]]


def test_verify_names_the_reading_that_it_compared(table, cli):
    path = table(REORDERED)
    saved = table(cli("check", path, "--decimal", "point", "--json")[1], "saved.json")
    assert "read as with --decimal point" in cli("verify", saved, "--against", path)[1]


def test_predictions_say_that_a_column_with_gaps_went_unused(table, cli):
    new = table("u,v\n0.5,1\n9.5,\n", "new.csv")
    status, printed, errors = cli("check", table(COLUMNS_SETTLE), "--predict", new)
    assert (status, printed.split()[-2:]) == (0, ["0", "1"])
    assert "those columns alone" in errors


def test_covers_count_is_that_of_points_in_general_position():
    points = np.random.default_rng(0).normal(size=(7, 2))
    verdicts = linsep.separable(points, list(product([0, 1], repeat=7)))
    assert verdicts.mean() == pytest.approx(separable_share(7, 2))


def test_few_rows_in_many_dimensions_mean_little():
    x = np.random.default_rng(0).normal(size=(200, 19))
    y = x[:, 0] > 0
    assert "so are all labellings of 20 different rows in 19" in str(linsep.check(x[:20], y[:20]))
    repeated = linsep.check(np.tile(x[:40], (5, 1)), np.tile(y[:40], 5))
    assert "50% of all labellings of 40 different rows" in str(repeated)
    copied_columns = linsep.check(np.tile(x[:40, :2], 20), y[:40])
    for meaningful in linsep.check(x, y), copied_columns, linsep.check("and"):
        assert "Cover" not in str(meaningful)


def test_notes_are_said_once_for_all_classes(table, cli):
    _, printed, _ = cli("check", table("x;z;y\n1.200;0;a\n3.400;9;b\n8.364;0;c\n"))
    assert printed.count("gives the same verdict") == printed.count("Cover") == 1


def test_a_wide_one_hot_table_prints_its_largest_weights(table):
    codes = np.random.default_rng(0).integers(100, size=(600, 5))
    rows = [",".join([*(f"w{c}w" for c in row), str(row[:2].sum() // 100)]) for row in codes]
    report = str(linsep.check(table("\n".join(["a,b,c,d,e,y", *rows]))))
    assert "These are the largest of" in report
    assert len(report.splitlines()) < 25


def test_all_readings_of_a_file_share_its_cells_and_the_next_call_reads_it_afresh(
    tmp_path, monkeypatch
):
    cuts, cut = [], tables.cut_into_cells
    monkeypatch.setattr(tables, "cut_into_cells", lambda *given: cuts.append(given) or cut(*given))
    path = tmp_path / "gaps.csv"
    path.write_text("a,b,y\n1.5,,0\n2.5,7.5,0\n3.5,1.5,1\n4.5,2.5,1\n")
    assert linsep.check(path).inputs == ("a",)
    assert len(cuts) == 1
    path.write_text("a,b,y\n1.5,,0\n2.5,7.5,0\n2.5,7.5,1\n4.5,2.5,1\n")
    assert not linsep.check(path).separable
