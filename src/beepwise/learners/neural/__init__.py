"""A neural network with one hidden layer."""
