"""What code saw during a run that speaks against it, whatever its checks or a model say."""

from truehand.verifier.assertions.base import Assessment
from truehand.verifier.evidence import Evidence
from truehand.verifier.vetoes import alerts, entries, lists, long_numbers, requests, saved_files, toggles


def objections(evidence: Evidence) -> list[Assessment]:
    """Each is `broken`, `vetoed` or `doubtful`."""
    parts = (requests, entries, long_numbers, saved_files, lists, toggles)
    late = (Assessment("vetoed", f"after the last look, {detail}") for detail in evidence.afterwards)
    return list(dict.fromkeys((*(one for part in parts for one in part.objections(evidence)), *late)))


__all__ = ["alerts", "objections", "requests"]
