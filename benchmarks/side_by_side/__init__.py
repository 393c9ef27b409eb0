"""Truehand beside other tools, on one desktop in one run. docs/benchmarks.md has the method."""
