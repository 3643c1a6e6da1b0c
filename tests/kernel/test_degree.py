from itertools import product

from tests.kernel.forging import (
    GONE,
    XOR_CORE,
    answer,
    assert_rejected,
    assert_too_large,
    circuit,
    claims,
    forgeries,
    row,
    sample,
    table,
    ticks,
    unit,
    vote,
)


def term(coefficient, *inputs):
    return {"inputs": [f"x{j}" for j in inputs], "coefficient": coefficient}


def polynomial(function, terms, bound, **keys):
    degree = max((len(term["inputs"]) for term in terms), default=0)
    return answer("degree", function, terms=terms, degree=degree, lower_bound=bound, **keys)


REFUTED = {"verdict": "not-separable"}
XOR_TERMS = [term(-1), term(1, 1), term(1, 2), term(-2, 1, 2)]
XOR = polynomial(table("0110"), XOR_TERMS, 2, core=XOR_CORE, **REFUTED)
AND = polynomial(
    circuit(2, [vote([2, 4], [1, 1], 2)]),
    [term(-1), term(2, 1), term(1, 2), term(-1, 1), term(-1)],
    1,
    core=[row([0, 0], 0), row([1, 1], 1)],
    verdict="separable",
    **unit([1, 1], -2),
)
# x² − 1 on −1, 0 and 1. With 0·x³ it states degree 3, which only a balance on x² could prove.
BENT_CORE = [row([-1], 1), row([0], 0, 2), row([1], 1)]
BENT_TERMS = [term(-1), term(1, 1, 1), term(0, 1, 1, 1)]
BENT = polynomial(sample([[-1, 0, 1]], [1, 0, 1]), BENT_TERMS, 2, core=BENT_CORE, **REFUTED)
# Its second input is 0 or 1, yet the first still needs its square.
WIDE_BENT = BENT | sample([[-1, 0, 1], [1, 1, 1]], [1, 0, 1])
WIDE_BENT["core"] = [r | {"x": [*r["x"], 1]} for r in BENT_CORE]
TRUE = polynomial(table("11"), [], 0, verdict="separable", **unit([0], 0))


@forgeries(
    (XOR, {"degree": 3}, "the terms are not of that degree"),
    (XOR, {"terms": GONE}, "the terms and their degree go together"),
    (XOR, {"degree": GONE}, "their degree go together"),
    (AND, {"core.1": GONE}, "not balance on the constant"),
    (WIDE_BENT, {"lower_bound": 3}, "balance on a monomial of degree 2"),
    (XOR, {"terms.1": GONE}, "the polynomial gets a row wrong"),
    (AND, {"terms.0": GONE}, "the polynomial gets a row wrong"),
    (XOR, {"terms.1.inputs": ["nobody"]}, "a term names no input"),
    (XOR, {"terms.1.power": 2}, "the key 'power' is unknown"),
    (XOR, {"lower_bound": 3}, "the lower bound is above the answer"),
    (XOR, {"weights": [1, 1]}, "it has weights or a bias"),
    (AND, {"bias": -1}, "the weights get a row wrong"),
    (AND, {"convention": "gt"}, "the weights get a row wrong"),
    (AND, {"core": GONE}, "the bound on the degree has no core"),
    (TRUE, {"core": []}, "the bound on the degree has no core"),
    (AND, {"core.0": GONE}, "does not balance on the constant"),
    (XOR, {"core": XOR_CORE[:2]}, "a monomial of degree 1"),
    (XOR, {"core": XOR_CORE[:2], "lower_bound": 1}, "does not balance in an input"),
    (XOR, {"terms.3": term(-2, 1, 2, 2), "degree": 3, "lower_bound": 3}, "monomial of degree 2"),
    (BENT, {"lower_bound": 3}, "a monomial of degree 2"),
)
def test_a_forgery_is_rejected(genuine, changes, message):
    assert_rejected(genuine, changes, message)


def test_each_claim_names_what_was_checked():
    assert claims(XOR)[:2] == [
        (
            "checked",
            "the function is the sign of the terms, of degree 2 (true at a sum of 0 or more)",
        ),
        ("checked", "degree: no fewer than 2"),
    ]


def test_terms_that_come_to_zero_give_no_degree():
    cancelling = [*XOR_TERMS, term(5, 1, 1, 2), term(-5, 2, 1, 1)]
    for padded in (BENT, XOR | {"terms": cancelling, "degree": 3}):
        right, stated, *_ = claims(padded)
        assert right == claims(XOR)[0] == claims(padded | {"degree": 2})[0]
        assert stated == ("unproved", "the stated degree, whose terms add up to 0")
        assert {assurance for assurance, _ in claims(padded | {"degree": 2})} == {"checked"}


def test_a_search_that_stopped_has_only_its_bound():
    bound_alone = answer("degree", table("0110"), lower_bound=2, core=XOR_CORE, **REFUTED)
    assert claims(bound_alone)[0] == ("checked", "degree: no fewer than 2")


def test_no_rows_have_any_polynomial():
    assert claims(
        polynomial(sample([[]], []), [term(1, 1, 1)], 0, verdict="separable", **unit([0], 0))
    )


def parity(n, values):
    """Its rows, with these values for 0 and 1, balance on each monomial of degree below n."""
    points = list(product(values, repeat=n))
    core = [row(x, x.count(values[1]) % 2) for x in points]
    function = sample(list(zip(*points, strict=True)), [r["y"] for r in core])
    return answer("degree", function, lower_bound=n, core=core, **REFUTED)


def test_only_inputs_of_0_and_1_need_no_powers(monkeypatch):
    monkeypatch.setattr("linsep.kernel.values.MAX_STEPS", 6 * 2 * 8)  # six monomials of degree 2
    assert claims(parity(3, (0, 2)))
    monkeypatch.setattr("linsep.kernel.values.MAX_STEPS", 6 * 2 * 8 - 1)
    assert claims(parity(3, (0, 1)))
    assert_too_large(parity(3, (0, 2)), "the monomials")


def test_long_monomials_are_refused(monkeypatch):
    monkeypatch.setattr("linsep.kernel.values.MAX_BITS", 20_000)
    assert_too_large(parity(3, (0, 2**1000)), "grow too long")


def test_an_input_repeated_200000_times_is_a_power():
    terms = [*XOR_TERMS[:3], term(-2, 1, *[2] * 200_000)]
    assert claims(polynomial(table("0110"), terms, 2, core=XOR_CORE, **REFUTED))


def test_a_high_power_of_long_values_is_refused():
    terms = [term(1, *[1] * 2000)]
    for function in (sample([["9e999"] * 3], [1] * 3), sample([[1]], [1], ["9e999"])):
        assert_too_large(polynomial(function, terms, 0, **REFUTED), "grow too long")


def test_many_terms_on_many_rows_are_refused(monkeypatch):
    monkeypatch.setattr("linsep.kernel.values.MAX_STEPS", 100_000)
    function = sample([[1] * 20_000], [1] * 20_000)
    assert_too_large(
        polynomial(function, [term(1, *[1] * k) for k in (1, 2, 3)], 0, **REFUTED), "the polynomial"
    )


def test_a_row_with_both_labels_refutes_every_degree_at_once():
    core = [row([-1], 0), row([-1], 1)]
    hopeless = answer("degree", sample([[-1, -1]], [0, 1]), lower_bound=10**9, core=core, **REFUTED)
    assert ticks(hopeless) < 100
    assert claims(hopeless | sample([], [0, 1]) | {"core": [row([], 0), row([], 1)]})


def test_too_many_monomials_are_refused(monkeypatch):
    wide = sample([[0, 0, 1, 1], [0, 1, 0, 1], *[[0] * 4] * 40], [0, 1, 1, 0])
    core = [row(r["x"] + [0] * 40, r["y"]) for r in XOR_CORE]
    monkeypatch.setattr("linsep.kernel.values.MAX_STEPS", 100)
    assert_too_large(polynomial(wide, XOR_TERMS, 2, core=core, **REFUTED), "the monomials")
