"""Can a single perceptron compute this?"""
