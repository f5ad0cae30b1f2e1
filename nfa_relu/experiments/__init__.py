"""The tables of the paper and of the thesis, computed afresh."""
