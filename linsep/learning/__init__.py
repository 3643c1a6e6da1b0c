"""The perceptron rule, and Rosenblatt's machine."""
