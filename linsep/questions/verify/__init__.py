"""Is this answer, saved or one's own, right?"""
