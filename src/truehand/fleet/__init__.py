"""Many tasks under one ledger: a file of tasks on fresh virtual desktops, or one task for each row on one desktop."""
