"""The independent model: its criteria before a run, what it is shown afterwards, and its cited rulings."""
