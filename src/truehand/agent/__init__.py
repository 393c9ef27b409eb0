"""The one loop, and the deciders that drive it."""
