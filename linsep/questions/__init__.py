"""Questions beyond the verdict: least weights, networks, degrees, nearest units, counts."""
