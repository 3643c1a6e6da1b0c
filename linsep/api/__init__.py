"""The public functions. `linsep` exports them."""
