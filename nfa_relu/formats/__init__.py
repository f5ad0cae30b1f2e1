"""Automata in files."""
