"""`multiclass`: whether one linear machine fits all the classes."""
