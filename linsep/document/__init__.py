"""The JSON form of answers, and the way to the checker."""
