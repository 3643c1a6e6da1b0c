"""How few hidden units compute the function?"""
