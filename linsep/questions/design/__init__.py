"""`design`: a unit with integer weights under conditions, or a proof that there is none."""
