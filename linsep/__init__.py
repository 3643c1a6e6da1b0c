"""linsep."""
