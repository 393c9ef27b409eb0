"""Holds an action to its tier."""

import re

from truehand.desktop.session import Session
from truehand.errors import TruehandError
from truehand.names import plain, quoted
from truehand.safety import approval, audit, tiers, vault
from truehand.safety.intent import Intent
from truehand.safety.named_secrets import SecretUse


class Gate:
    """Lasts for one action, so an approval cannot be carried over to another."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._approved: set[str] = set()

    def authorize(self, intent: Intent) -> bool:
        """Raises unless the action may go on. True if a person was asked, so the screen must be read again."""
        session, settings = self._session, self._session.settings
        ruling = tiers.classify(intent, session.platform.system, settings.deny_apps)
        if ruling.tier == "blocked":
            raise TruehandError("blocked", f"This would {ruling.reason}. Truehand never does that; ask the user to.")
        session.trace(lambda: f"gate: {intent.verb} has the tier {ruling.tier}")
        self.apply_guards(intent)
        if any(self._asks_about(use, intent) for use in intent.secrets):
            return True
        subject = plain(ruling.subject)
        if ruling.tier == "auto" or subject in self._approved:
            return False
        apps = [window.app for window in intent.windows]
        asks = ruling.tier == "confirm" and settings.approve != "allow" and subject not in map(plain, settings.allow)
        if asks:
            self._ask(ruling, apps)
            self._approved.add(subject)
        control = ruling.control.name if ruling.control else None
        entry = session.secrets.redact({"apps": apps, "control": control}) | {"text": intent.text}
        audit.record(session.client.origin, intent.verb, entry, ruling.tier)
        return asks

    def apply_guards(self, intent: Intent) -> None:
        for guard in self._session.client.guards:
            guard(intent)

    def spend(self, intent: Intent) -> None:
        """The action was sent: doing it again needs a new approval."""
        if self._approved:
            ruling = tiers.classify(intent, self._session.platform.system, self._session.settings.deny_apps)
            self._approved.discard(plain(ruling.subject))

    def _asks_about(self, use: SecretUse, intent: Intent) -> bool:
        """Only a person's yes is remembered: a flag or a task's words approve for their own run alone."""
        settings, subject = self._session.settings, f"secret:{use.name}"
        allowed = {re.sub(r"[.-]", "_", name.casefold()) for name in settings.allow}
        if settings.approve == "allow" or subject in allowed:
            return False
        if self._session.client.secret_rights.claim(use) or vault.is_approved(*use):
            return False
        reason = f"type the secret {quoted(use.name)} in {quoted(use.place)} for the first time"
        self._ask(tiers.Ruling("confirm", reason, subject, next(iter(intent.controls), None)), [])
        vault.approve(*use)
        return True

    def _ask(self, ruling: tiers.Ruling, apps: list[str]) -> None:
        session = self._session
        data = {"control": ruling.subject}
        if session.settings.approve == "deny":
            raise TruehandError("denied", f"This would {ruling.reason}, and --approve is deny.", data)
        place = f" in {quoted(apps[0])}" if apps and apps[0] else ""
        question = approval.Approval(
            question=session.secrets.redact(f"Truehand wants to {ruling.reason}{place}."),
            origin=session.client.origin,
            box=ruling.control.box if ruling.control else None,
            # Some time must be left to act in.
            seconds=min(approval.SECONDS, session.remaining - 5),
        )
        answer = approval.ask(question, session.client.approvers, session.input_checkpoint)
        if answer is None:
            raise TruehandError(
                "needs_approval",
                f"This would {ruling.reason}, which a person must approve, and nobody did. "
                f"The user can do it themselves, or start Truehand with --allow {quoted(ruling.subject)}.",
                data,
            )
        if not answer:
            raise TruehandError(
                "denied", f"This would {ruling.reason}, and the user said no. Do not work round it.", data
            )
