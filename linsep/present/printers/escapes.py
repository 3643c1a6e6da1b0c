"""Plain text made safe for each format."""

import re
import unicodedata

from linsep.present.wording import visible

_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma "
    "sigma tau upsilon varphi chi psi omega"
)
_SYMBOLS = (
    "∧wedge ∨vee ¬neg ⊕oplus →to ↔leftrightarrow ≥geq ≤leq ≈approx ·cdot ×times ∎blacksquare "
    "ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega"
)
_LATEX_MATH = {
    **{chr(ord("α") + k): f"\\{name} " for k, name in enumerate(_GREEK.split()) if name != "-"},
    **{entry[0]: f"\\{entry[1:]} " for entry in _SYMBOLS.split()},
    **{chr(ord("₀") + k): f"_{{{k}}}" for k in range(10)},
    "′": "'",
    "−": "-",
}
_LATEX_TEXT = {
    **{character: f"\\{character}" for character in "#$%&_{}"},
    # In braces these start no optional argument and join no ligature.
    **{character: f"{{{character}}}" for character in "[]*"},
    **{character: f"${command.strip()}$" for character, command in _LATEX_MATH.items()},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "–": r"\textendash{}",
    "…": r"\dots{}",
    "“": "{``}",
    "”": "{''}",
}
_LATEX_LETTERS = set("ßæÆøØåÅðÐþÞłŁœŒ°µ²³£€")
_LATEX_ACCENTS = set("\u0300\u0301\u0302\u0303\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|#&~$@]|:(?=\S)|(?<=www)\.")
_LONG_NUMBER = re.compile(r"0[xX][0-9a-fA-F]{40,}|[0-9]{40,}")


def latex_math(text: str) -> str:
    return "".join(_LATEX_MATH.get(character, character) for character in text).strip()


def latex_text(text: str) -> str:
    pieces = re.split("(?<=-)(?=-)", unicodedata.normalize("NFC", visible(text)))
    escaped = "{}".join("".join(map(_latex_character, piece)) for piece in pieces)
    joined = escaped.replace("}$$_{", "")  # the digits of one subscript
    return _breakable(joined, r"\hfil\penalty0\hfilneg{}")


def _breakable(text: str, mark: str) -> str:
    """A column or a number typed out in full would run off the page."""
    return _LONG_NUMBER.sub(lambda word: mark.join(re.findall(".{1,8}", word[0])), text)


def _latex_character(character: str) -> str:
    if character in _LATEX_TEXT or character.isascii():
        return _LATEX_TEXT.get(character, character)
    base, *accents = list(unicodedata.normalize("NFD", character))
    latin = ord(character) < 0x17F and base.isascii() and _LATEX_ACCENTS.issuperset(accents)
    # pdflatex stops at a character that its fonts lack.
    return (
        character if latin or character in _LATEX_LETTERS else f"{{[}}U+{ord(character):04X}{{]}}"
    )


def markdown_text(text: str) -> str:
    # GitHub looks for mathematics after it has undone backslashes, but not inside a span.
    return _MARKDOWN.sub(r"\\\g<0>", visible(text)).replace(r"\$", r"<span>\$</span>")


def typst_string(text: str) -> str:
    text = _breakable(text, "\N{ZERO WIDTH SPACE}")
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
