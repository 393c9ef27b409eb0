"""Wrong runs that are made from the stored evidence of right ones. See `__main__`."""
