"""The automaton as a network: compile, trace, evaluate in batches, read back."""
