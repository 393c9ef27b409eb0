"""The apps that tasks open."""
