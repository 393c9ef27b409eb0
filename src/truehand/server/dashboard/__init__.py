"""The dashboard: its static files, the routes only it uses, who may open it, and a report as one file."""
