"""See and operate a real desktop, and report only what was seen to happen."""
