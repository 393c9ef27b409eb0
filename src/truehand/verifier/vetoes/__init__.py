"""What code saw during a run that speaks against it, whatever its checks or a model say."""

from truehand.verifier.assertions.base import Assessment
from truehand.verifier.evidence import Evidence
from truehand.verifier.vetoes import alerts, entries, lists, requests, saved_files, toggles


def objections(evidence: Evidence) -> list[Assessment]:
    """Each is `broken`, `vetoed` or `doubtful`."""
    found = (one for part in (requests, entries, saved_files, lists, toggles) for one in part.objections(evidence))
    return list(dict.fromkeys(found))


__all__ = ["alerts", "objections", "requests"]
