"""Kinds of file: each can write itself, and say how a saved file differs from it."""
