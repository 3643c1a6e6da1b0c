"""Plain text made safe for each format."""

import re
import unicodedata

from linsep.present.wording import typeset_signs, visible

_MAY_BREAK = "\N{ZERO WIDTH SPACE}"
_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma "
    "sigma tau upsilon varphi chi psi omega"
)
_SYMBOLS = (
    "∧wedge ∨vee ¬neg ⊕oplus →to ↔leftrightarrow ≥geq ≤leq ≈approx ·cdot ×times ∎blacksquare "
    "≠neq ↑uparrow ↓downarrow ±pm ∞infty ←leftarrow ⊤top ⊥bot √surd "
    "ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega"
)
_LATEX_MATH = {
    **{chr(ord("α") + k): f"\\{name} " for k, name in enumerate(_GREEK.split()) if name != "-"},
    **{entry[0]: f"\\{entry[1:]} " for entry in _SYMBOLS.split()},
    **{chr(ord("₀") + k): f"_{{{k}}}" for k in range(10)},
    "′": "'",
    "²": "^{2}",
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
    _MAY_BREAK: r"\hfil\penalty0\hfilneg{}",
    "—": r"\textemdash{}",
    "\N{NO-BREAK SPACE}": "~",
    "‘": "{`}",
    "’": "{'}",
    "“": "{``}",
    "”": "{''}",
}
_LATEX_LETTERS = set("ßæÆøØåÅðÐþÞłŁœŒ°µ²³£€")
_LATEX_ACCENTS = set("\u0300\u0301\u0302\u0303\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328")
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|#&~$@]|:(?=\S)|(?<=www)\.")
_LETTER = re.compile("[a-zA-Zα-ξπ-ω][₀-₉]*")
_MATHEMATICS_IN_TEXT = re.compile(r"(\b[a-zA-Z][₀-₉]+|−[0-9]{1,30}(?:\.[0-9]{1,30})?)")
_NOT_ARITHMETIC = re.compile(r"[a-zA-Z]+|\.\.|[^0-9 ()\[\]+=<>./;-]")
_SIGNS_IN_MATH = {",": r",\allowbreak ", "..": r"\ldots ", "*": r"\cdot "}
_LONG_WORD = re.compile(r"\S{32,}")
_LONG_NUMBER = re.compile(r"0[xX][0-9a-fA-F]{40,}|[0-9]{40,}")


def latex_math(text: str) -> str:
    return "".join(_LATEX_MATH.get(character, character) for character in text).strip()


def latex_variable(name: str) -> str:
    """A name in italics, for use in mathematics."""
    if name.isascii() and name.isalnum():
        return name if len(name) == 1 else rf"\mathit{{{name}}}"
    if _LETTER.fullmatch(name):
        return latex_math(name).replace("}_{", "")  # the digits of one subscript
    return rf"\textit{{{latex_text(name)}}}"


def latex_signs(text: str) -> str:
    """What stands between the variables of a formula, for use in mathematics."""

    def printed(piece: re.Match[str]) -> str:
        token = piece[0]
        if token.isascii() and token.isalpha():
            return rf"\operatorname{{{token}}}"
        if token in _LATEX_MATH:
            return _LATEX_MATH[token]
        return _SIGNS_IN_MATH.get(token) or rf"\text{{{latex_text(token)}}}"

    return _NOT_ARITHMETIC.sub(printed, text).replace("  ", " ")


def latex_text(text: str) -> str:
    """Plain text, but that a letter with a subscript and a negative number are mathematics."""
    pieces = _MATHEMATICS_IN_TEXT.split(typeset_signs(text))
    return "".join(
        f"${latex_math(piece).replace('}_{', '')}$" if k % 2 else _latex_words(piece)
        for k, piece in enumerate(pieces)
    )


def _latex_words(text: str) -> str:
    text = _breakable(_LONG_WORD, unicodedata.normalize("NFC", visible(text)))
    pieces = re.split("(?<=-)(?=-)", text)
    escaped = "{}".join("".join(map(_latex_character, piece)) for piece in pieces)
    return escaped.replace("}$$_{", "")  # the digits of one subscript


def _breakable(too_long: re.Pattern[str], text: str) -> str:
    """A long name, or a column typed out in full, would run off the page."""
    return too_long.sub(lambda word: _MAY_BREAK.join(re.findall(".{1,8}", word[0])), text)


def _latex_character(character: str) -> str:
    if character in _LATEX_TEXT or character.isascii():
        return _LATEX_TEXT.get(character, character)
    base, *accents = list(unicodedata.normalize("NFD", character))
    latin = ord(character) < 0x17F and base.isascii() and _LATEX_ACCENTS.issuperset(accents)
    if latin or character in _LATEX_LETTERS:
        return character
    # pdflatex stops at a character that its fonts lack.
    return f"{{[}}U+{ord(character):04X}{{]}}{_LATEX_TEXT[_MAY_BREAK]}"


def markdown_text(text: str) -> str:
    # GitHub looks for mathematics after it has undone backslashes, but not inside a span.
    return _MARKDOWN.sub(r"\\\g<0>", visible(typeset_signs(text))).replace(
        r"\$", r"<span>\$</span>"
    )


def typst_variable(name: str) -> str:
    """A name in italics, for use in mathematics. A word stays text that a reader can search for."""
    if len(name) == 1:
        return f"italic({typst_string(name)})"
    return f'#text(font: "New Computer Modern", style: "italic", {typst_string(name)});'


def typst_string(text: str) -> str:
    text = _breakable(_LONG_NUMBER, text)
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
