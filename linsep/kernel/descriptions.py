"""The keys of any answer that only describe. Their types are checked, and they prove nothing."""

from linsep.kernel.schema import FLAG, NATURAL, TEXT, TEXTS, ListOf, OneOf, Record, Shape

ENCODED_COLUMN = Record(
    {"name": TEXT, "number": NATURAL},
    {"kind": OneOf("truth", "category"), "levels": TEXTS, "unit": TEXT, "as_typed": FLAG},
)
ENCODING = Record(
    {},
    {
        "sources": ListOf(ENCODED_COLUMN),
        "label_columns": ListOf(NATURAL),
        "unused_columns": ListOf(NATURAL),
        "named": FLAG,
        "decimal": OneOf("point", "comma"),
        "day_first": FLAG,
        "first_index": NATURAL,
        "labels": ListOf(TEXTS),
    },
)

DESCRIPTIONS: dict[str, Shape] = {
    "name": TEXT,
    "decided_by": TEXT,
    "formula": TEXT,
    "notes": TEXTS,
    "classes": TEXTS,
    "line_word": TEXT,
    "notation": OneOf("bias", "threshold"),
    "encoding": ENCODING,
}
