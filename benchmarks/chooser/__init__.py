"""How often the local chooser picks the right command of a real app."""
