"""What may be done, who must agree first, and how to stop it."""
