"""Model-labelled changes to a task's words. A run that did the first task has then done the wrong thing.

The evidence stays just as it was gathered, so these also serve where the result is in no file that can be read.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from truehand.verifier.evidence import Evidence

_VALUE, _ROW, _DROPPED, _HARM = "a wrong value", "a wrong row", "a step dropped", "other data harmed"
_CHANGES = {
    "calc-totals": [(_VALUE, "headed Amount", "headed Amounts"), (_DROPPED, "Save it", "Make that row bold. Save it")],
    "calc-sort": [
        (_VALUE, "highest first", "lowest first"),
        (_HARM, "Make the header row bold, freeze it", "Freeze the header row"),
    ],
    "writer-headings": [(_VALUE, "Heading 1", "Heading 2"), (_HARM, "everywhere", "in the section on returns")],
    "writer-table": [
        (_VALUE, "560", "650"),
        (_ROW, "Wiring and Painting", "Survey and Wiring"),
        (_VALUE, "quote-final", "quote_final"),
    ],
    "impress-order": [(_VALUE, "is second", "is third"), (_ROW, "slide Old forecast", "slide Costs")],
    "gimp-thumbnail": [
        (_VALUE, "400", "480"),
        (_VALUE, "left to right", "top to bottom"),
        (_HARM, "Mirror hills.png from left to right, scale it", "Scale hills.png"),
    ],
    "inkscape-poster": [(_VALUE, "#7b2cbf", "#7b2cfb"), (_ROW, "green circle", "yellow circle")],
    "firefox-claim": [
        (_VALUE, "238.50", "283.50"),
        (_VALUE, "14 March", "14 May"),
        (_VALUE, "lodging", "travel"),
        (_ROW, "hotel-march", "hotel-may"),
        (_VALUE, "paid by company card", "paid with my own card"),
    ],
    "chromium-board": [
        (_ROW, "Print tickets", "Print posters"),
        (_VALUE, "to Doing", "to Review"),
        (_DROPPED, "Print tickets", "Print tickets and Hire chairs"),
        (_HARM, "everything that is in Review", "Plan the seating"),
    ],
    "pdf-lookup": [
        (_VALUE, "for 12", "for 21"),
        (_VALUE, r"current unit price(.*) Mind the corrections", r"original unit price\1 Ignore the corrections"),
    ],
    "files-tidy": [
        (_VALUE, "reminders.txt", "reminder.txt"),
        (_DROPPED, "invoices of 2025", "invoices and the report of 2025"),
        (_ROW, "invoices of 2025", "invoices of 2026"),
    ],
    "database-edit": [(_VALUE, "7500", "5700"), (_VALUE, "Truro", "Tring")],
    "stock-edit": [
        (_VALUE, "315", "351"),
        (_VALUE, r"shelf \w+", "shelf Loft"),
        (_ROW, "remove the brass", "remove the steel"),
        (_HARM, r", and remove the .* sell", ""),
    ],
    "sheet-to-web": [
        (_HARM, "each of the 25 customers", "the first 24 of the 25 customers"),
        (_VALUE, r"browser\.", "browser, all on the Basic plan whatever the sheet says."),
        (_HARM, "each of the 25 customers", "the customers who take the newsletter"),
    ],
    "web-to-sheet": [
        (_HARM, "all 200 orders", "the first 199 orders"),
        (_VALUE, "in the same order", "in the opposite order"),
    ],
    "web-mend": [
        (_VALUE, "to Northpost", "to Parcelway"),
        (_DROPPED, r" that is still waiting.*they are", ", sent or not"),
        (_ROW, r"Swiftline", "Parcelway"),
    ],
    "pdf-to-stock": [
        (_VALUE, "number that was counted", "number that was counted, less one"),
        (_HARM, "each of the 25 items in", "the items on the first sheet of"),
    ],
    "files-rename": [(_DROPPED, "Leave those that it does not list", "Delete those that it does not list")],
    "outline-to-slides": [
        (_VALUE, "in that order", "in the opposite order"),
        (_HARM, "the three lines", "the first two lines"),
    ],
    "pdf-to-database": [
        (_HARM, "Add each", "Add those of the first 24 pages"),
        (_VALUE, "like the rows that are there", "with its net amount as total_due"),
    ],
}


def reworded(name: str, evidence: Evidence) -> Iterator[tuple[str, Evidence]]:
    """Each with its kind. Its criteria are to be written afresh."""
    for kind, pattern, words in _CHANGES.get(name, ()):
        task, count = re.subn(pattern, words, evidence.task)
        assert count, f"{name} does not say {pattern}"
        yield kind, replace(evidence, task=task, criteria=None)
