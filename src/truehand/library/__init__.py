"""The public `Desktop` and `AsyncDesktop`: the desktop's verbs, and the tools."""
