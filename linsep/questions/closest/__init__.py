"""Which unit gets fewest rows wrong?"""
