"""What cells hold: numbers in any notation, dates, quantities, truth values and categories."""
