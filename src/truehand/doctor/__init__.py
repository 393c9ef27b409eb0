"""Tries each ability for real, and names the remedy for each fault."""
