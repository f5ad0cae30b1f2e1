"""Recurrent networks, and ways to get an automaton back out of one."""
