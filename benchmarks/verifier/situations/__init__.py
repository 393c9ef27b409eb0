"""Ordinary situations that were written to fool the verifier, and the means to play and judge more. See `__main__`."""
