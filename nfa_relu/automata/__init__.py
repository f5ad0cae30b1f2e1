"""Automata as sets and graphs. Nothing here imports torch."""
