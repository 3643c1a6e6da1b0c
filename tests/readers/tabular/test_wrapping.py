"""What surrounds the cells of a table makes no difference to it."""

import pytest

import linsep

ROWS = [(1.5, 2, 0), (2.5, 1, 0), (3.5, 4, 1), (4.5, 3, 1), (5.5, 3, 1)]


def lines(form):
    return "".join(form.format(*row) + "\n" for row in ROWS)


CSV, SPACED, TABS = lines("{},{},{}"), lines("{} {} {}"), lines("{}\t{}\t{}")
BARE = {
    "rows": "5\n" + CSV,
    "rows and inputs": "5,2\n" + CSV,
    "padded counts": "5,2,\n" + CSV,
    "counts last": "2 2 5\n" + SPACED,
    "counts above tabs": "2 2 5\n" + TABS,
    "a count on each line": "5\n2\n" + SPACED,
    "a title above counts": "My data\n5 2\n" + SPACED,
    "scikit-learn": "5,2,no,yes\n" + CSV,
    "FANN": "5 2 1\n" + lines("{} {}\n{}"),
    "outer bars": lines("| {} {} {} |"),
    "three bars": lines("| {} {} | {} |"),
    "tuples": lines("({}, {}, {}),"),
    "MATLAB on one line": "D = [" + lines("{} {} {};").replace("\n", " ") + "];",
    "MATLAB": "% points\nD = [\n" + lines("{}, {}, ...\n{}  % a row") + "];\n",
    "NumPy": "import numpy as np\nd = np.array([" + lines("[{}, {}, {}],") + "], dtype=float)\n",
    "C": "double d[5][3] = {" + lines("{{{}, {}, {}}},") + "};",
}
NAMED = {
    "counts": "5 3\nlen,mass,y\n" + CSV,
    "units": "len,mass,y\ncm,kg,\n" + CSV,
    "one unit": "len,mass,y\n,kg,\n" + CSV,
    "bracketed units": "len,mass,y\n(cm),(kg),-\n" + CSV,
    "spelled units": "len,mass,y\ninches,pounds,flag\n" + CSV,
    "a range of labels": "len,mass,y\ncm,kg,0/1\n" + CSV,
    "aligned units": "len mass y\ncm kg\n" + SPACED,
    "no units": "len,mass,y\n-,-,\n" + CSV,
    "types": "len,mass,y\nfloat,float,int\n" + CSV,
    "a title, units and types": "Fish\nlen,mass,y\nm,kg,class\nfloat,float,int\n" + CSV,
    "Orange": "len\tmass\ty\nc\tc\td\n\t\tclass\n" + TABS,
    "a box": "+----------+---+\n| len mass | y |\n+----------+---+\n" + lines("| {} {} | {} |"),
}


def rows_of(function):
    return [(*map(float, row), label) for row, label in function.rows()]


@pytest.mark.parametrize(
    ("text", "inputs"),
    [pytest.param(text, ("x1", "x2"), id=name) for name, text in BARE.items()]
    + [pytest.param(text, ("len", "mass"), id=name) for name, text in NAMED.items()],
)
def test_a_wrapped_table_has_the_rows_of_the_plain_one(write, text, inputs):
    (function,) = linsep.read(write("a.txt", text))
    assert (function.inputs, rows_of(function)) == (inputs, ROWS)


def test_a_large_file_may_count_its_rows_too(write):
    body = "".join(f"{k}.5,{k % 7}.25,{k % 2}\n" for k in range(4000))
    (function,) = linsep.read(write("a.csv", f"4000,2,2\n{body}"))
    assert function.row_count == 4000
    assert "Line 1 is not part of the table: '4000 2 2'." in function.origin.notes


def test_counts_that_could_be_a_row_are_asked_about(write):
    path = write("a.csv", "5,2,1\n" + CSV)
    with pytest.raises(linsep.InputError, match="may count the rows"):
        linsep.read(path)
    assert rows_of(*linsep.read(path, header=True)) == ROWS
    assert rows_of(*linsep.read(path, header=False)) == [(5, 2, 1), *ROWS]


def test_a_first_row_with_a_typo_is_no_second_header(write):
    with pytest.raises(linsep.InputError, match=r"a\.csv:2.*'one'"):
        linsep.check(write("a.csv", "len,mass,y\none,2,0\n" + CSV))


@pytest.mark.parametrize(
    "rows", ["T T T/T F F/F T F/F F F", "c d s/a d t/a b t/a b t", "- - -/+ - +/- + +/+ + -"]
)
def test_a_first_row_of_letters_or_signs_is_no_second_header(write, rows):
    (function,) = linsep.read(write("a.txt", "p q r\n" + rows.replace("/", "\n")), header=True)
    assert function.row_count == 4


def test_a_mistyped_truth_value_in_the_first_row_is_an_error(write):
    with pytest.raises(linsep.InputError, match="Flase"):
        linsep.check(write("a.csv", "p,q,r\nT,T,Flase\nT,F,True\nF,T,True\nF,F,False\n"))


def test_orange_states_the_label_the_categories_and_what_is_no_input(write):
    head = "y\tsize\tcode\tday\nd\tc\td\tc\nclass\t\t\tmeta\n"
    path = write("a.tab", head + "no\t1.5\t1\t.3\nyes\t1.5\t2\t.9\nno\t1.5\t3\t.2\nno\t2\t3\t.1\n")
    result = linsep.check(path)
    assert (result.function.name, result.inputs) == ("y", ("size", "code=1", "code=2", "code=3"))
    assert linsep.check(path, keep="day").inputs[-1] == "day"


@pytest.mark.parametrize("form", ["{} {} | {}", "| {} {} | {} |", "{}, {} | {}"])
def test_words_beside_a_bar_are_cells(write, form):
    rows = ["sky wind go", "sun low yes", "sun high no", "rain low no", "rain high yes"]
    result = linsep.check(write("a.txt", "\n".join(form.format(*row.split()) for row in rows)))
    assert result.inputs == ("sky=rain", "sky=sun", "wind=high", "wind=low")
    assert not result.separable


@pytest.mark.parametrize(
    ("text", "inputs"),
    [
        ("body mass | y\n2 kg | 0\n5 kg | 1\n2 kg | 0\n", ("body mass",)),
        (
            "| eye colour | y |\n|---|---|\n" + "| dark blue | 0 |\n| pale blue | 1 |\n" * 2,
            ("eye colour=dark blue", "eye colour=pale blue"),
        ),
    ],
)
def test_a_quantity_or_a_cell_of_markdown_stays_whole(write, text, inputs):
    assert linsep.check(write("a.txt", text)).inputs == inputs


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("[[0 0 0]\n [0 1 1]\n ...\n [1 1 0]]", r":3: '\.\.\.' stands for cells"),
        ("X = [0 0; 0 1; 1 0];\ny = [0; 1; 1];", "one matrix alone"),
        ("D = [0 0 1 1; 0 1 0 1; 0 1 1 0]';", "one matrix alone"),
        ("D = [0 0 0; 0 1 1", "brackets"),
    ],
)
def test_a_matrix_that_is_not_the_whole_table_is_refused(write, text, said):
    with pytest.raises(linsep.InputError, match=said):
        linsep.check(write("a.m", text))


@pytest.mark.parametrize(
    "text",
    [
        "who,p1,p2,p3,p4,p5\nlimp,0,1,0,1,1\ncough,0,0,1,1,0\nsick,0,1,1,0,1\n",
        "who,ann,bo,cy,di,ed\nlimp,0,1,0,1,1\ncough,0,0,1,1,0\nclass,0,1,1,0,1\n",
        "x1,0,1,0,1,1\nx2,0,0,1,1,1\nx3,1,0,1,1,0\ny,0,1,1,0,1\n",
        "gene,s1,s2,s3,s4\n"
        + "".join(f"g{k},{k}.1,{k}.7,{k}.2,{k}.9\n" for k in range(9))
        + "class,ill,well,ill,well\n",
        ",a,b,c,d,e\nlen,1.5,2.5,3.5,4.5,5.5\nmass,2,1,4,3,3\nspecies,cat,cat,dog,dog,dog\n",
        "len,1.5,2.5,3.5,4.5,5.5\nmass,2,1,4,3,7\nkind,cat,cat,dog,dog,dog\n",
    ],
)
def test_a_table_on_its_side_is_refused_as_such(write, text):
    with pytest.raises(linsep.InputError, match="on its side"):
        linsep.check(write("a.csv", text))


def test_a_wide_table_with_named_rows_is_upright(write):
    text = "who,p1,p2,p3,p4,sick\nann,0,1,0,1,1\nbo,0,0,1,1,0\ncy,0,1,1,0,1\n"
    assert linsep.check(write("a.csv", text)).function.name == "sick"


def test_libsvm_with_words_or_several_labels_needs_no_suffix(write, monkeypatch):
    monkeypatch.chdir(write("pets", "tame 1:2 2:1\nwild 1:3\n").parent)
    assert linsep.check("pets").function.origin.classes == ("tame", "wild")
    write("tags", "a,b 1:1\n 2:1\nb 1:1 2:1\n")
    found = {function.name: sorted(rows_of(function)) for function in linsep.read("tags")}
    assert found == {
        "a": [(0, 1, 0), (1, 0, 1), (1, 1, 0)],
        "b": [(0, 1, 0), (1, 0, 1), (1, 1, 1)],
    }


@pytest.mark.parametrize("targets", [(1.5, 2.25, 0.3, 7.1, 4.4, 9.2), (151, 75, 141, 206, 135, 97)])
def test_the_target_of_a_regression_is_no_class(write, targets):
    path = write("a.svm", "".join(f"{y} 1:{k}\n" for k, y in enumerate(targets, 1)))
    with pytest.raises(linsep.InputError, match="target of a regression"):
        linsep.check(path)


def test_full_width_digits_are_digits(tmp_path):
    plain, wide = tmp_path / "plain.csv", tmp_path / "wide.csv"
    text = "a,b,y\n-1.5,20,0\n2.5,+1,1\n3.25,400,2\n"
    plain.write_text(text)
    wide.write_text(text.translate(str.maketrans("-+.012345", "－＋．０１２３４５")), "utf-8")
    found, wanted = linsep.read(wide), linsep.read(plain)
    assert [(f.name, f.labels, f.row(0), f.row(1), f.row(2)) for f in found] == [
        (f.name, f.labels, f.row(0), f.row(1), f.row(2)) for f in wanted
    ]
