"""Which functions make a good sheet of exercises?"""
