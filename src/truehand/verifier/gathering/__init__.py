"""Gathers the evidence from the live desktop. All else in the verifier is a pure function of it, or asks a model."""
