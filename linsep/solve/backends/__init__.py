"""One module for each outside solver. No other module imports them."""
