"""What the form of every kind of control holds, in each toolkit."""

COUNTRIES = ["Albania", "Brazil", "Chile", "Peru", *(f"Region {number}" for number in range(1, 61)), "Zambia"]
ACTIONS = ["Keep", "Delete"]
START = {
    "Name": "old",
    "Reference": "",
    "Notes": "",
    "Code": "",
    "Newsletter": False,
    "Locked": False,
    "Country": "Albania",
    "Action": "Keep",
    "Quantity": 1,
    "Volume": 20,
    "Plan": "Free",
    "Attachment": "",
    "pressed": [],
}
"""Reference takes 10 characters. Code passes the focus to Pay when it has 4. Locked cannot be ticked."""
BUTTONS = ["Unsubscribe", "Edit", "Edit", "Q1 — “plan”…", "Pay"]
