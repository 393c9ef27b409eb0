"""The one reader of saved documents, and what changed between two readings of one."""

from truehand.documents.changes import Change, changes
from truehand.documents.content import Cell, Damaged, Document, Part, Unreadable
from truehand.documents.reader import LARGEST_FILE, read

__all__ = ["LARGEST_FILE", "Cell", "Change", "Damaged", "Document", "Part", "Unreadable", "changes", "read"]
