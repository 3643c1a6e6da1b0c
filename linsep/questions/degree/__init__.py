"""Which is the least degree of a polynomial whose sign is the function?"""
