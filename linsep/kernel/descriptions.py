"""The keys of any answer that only describe. Their types are checked, and they prove nothing."""

from linsep.kernel.schema import SUBTREE, TEXT, TEXTS, OneOf, Shape

DESCRIPTIONS: dict[str, Shape] = {
    "name": TEXT,
    "decided_by": TEXT,
    "formula": TEXT,
    "notes": TEXTS,
    "classes": TEXTS,
    "line_word": TEXT,
    "notation": OneOf("bias", "threshold"),
    "encoding": SUBTREE,
}
