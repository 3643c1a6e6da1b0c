import pytest

import linsep
from tests.present.pages import pdflatex, words


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(s, marks=pytest.mark.slow) for s in range(1, 10))]
)
def test_rosenblatts_machine_generalises(seed, tmp_path):
    result = linsep.rosenblatt(seed, timeout=None)
    assert result.test_accuracy >= 0.85
    assert result.pixels.function.row_count >= 1500
    assert (result.pixels.separable, result.associations.separable) == (False, True)
    assert (
        result.damage[0].accuracy
        > result.damage[5].accuracy
        > result.damage[-1].accuracy
        == result.chance
    )
    assert "chance: 50.0%" in str(result)
    result.plot(tmp_path / "machine.svg")
    assert "association units removed" in (tmp_path / "machine.svg").read_text("utf-8")
    assert "No perceptron that sees the 400 pixels" in words(result.proof())
    if seed == 0:
        result.save(tmp_path / "machine.tex")
        assert "Unseen images on the retina" in pdflatex(tmp_path / "machine.tex")
