"""What does the perceptron rule do on this function?"""
