"""Work that people hand over, in real apps, played four ways. README.md has the method."""
