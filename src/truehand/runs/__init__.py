"""Run reports: their format, writing them as a run goes, and keeping them."""
