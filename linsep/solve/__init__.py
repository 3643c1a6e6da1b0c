"""The methods that find certificates. Nothing here is trusted: the kernel checks what they return.

`decide` is the way in. It hands a function to `screens` and `tables`, or to the methods in
`circuits` or `data`. Tables and circuits are solved by `row_generation` around the exact `simplex`,
and `batch` does many tables at once. `integer` optimises integer weights, and `backends` holds the
calls to outside solvers. CONTRIBUTING.md lists the method of each file.
"""
