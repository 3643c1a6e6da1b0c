"""Which inequalities must a perceptron meet?"""
