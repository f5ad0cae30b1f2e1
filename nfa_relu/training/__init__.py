"""Gradient descent on automata: under a mask, or from labelled words alone."""
