"""A scripted stand-in for the model that writes the criteria and judges a run.

with ModelServer(*steps, answers=judging("Order sent")) as server: ...
"""

import re

CRITERION = "The outcome is there."


def judging(quote, *, met="yes", wants_answer=False):
    """Rules the same on every question, and cites the last line with `quote`. It cites that even if there is none."""

    def answer(request):
        if "You write the criteria" in request.text:
            return {"criteria": [CRITERION], "wants_answer": wants_answer}
        return rulings(request.text, quote, met)

    return answer


def rulings(prompt, quote, met="yes"):
    evidence, _, questions = prompt.rpartition("# Questions")
    lines = re.findall(rf"^(\d+) .*{re.escape(quote)}", evidence, re.MULTILINE)
    ruling = {
        "citations": [{"line": int(lines[-1]) if lines else 1, "quote": quote}],
        "reason": "So it says.",
        "met": met,
    }
    numbers = re.findall(r"^(\d+)\. ", questions, re.MULTILINE)
    return {"suspicions": [], "show": [], "rulings": [{"question": int(n), **ruling} for n in numbers]}
