"""Seeing and acting on one desktop: the action path, and the verbs built on it."""
