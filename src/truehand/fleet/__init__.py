"""Many tasks, each on a fresh virtual desktop, in local processes or on a Ray cluster."""
