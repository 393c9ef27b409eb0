"""The user's one-time agreement that Truehand may see and operate their desktop."""

from datetime import UTC, datetime

from truehand import storage
from truehand.errors import TruehandError

FORMAT = 1
NOTICE = (
    "Truehand lets an AI model see your screen and use your mouse and keyboard, with all your rights. "
    "What is on the screen goes to the model that you connect. Push the pointer into a corner of the screen, "
    "or run `truehand stop`, to stop it."
)


def is_given() -> bool:
    return (storage.home() / "consent").is_file()


def give() -> None:
    if not is_given():
        accepted = datetime.now(UTC).isoformat(timespec="seconds")
        storage.write_json(storage.folder() / "consent", {"format": FORMAT, "accepted": accepted})


def revoke() -> None:
    (storage.home() / "consent").unlink(missing_ok=True)


def require() -> None:
    if not is_given():
        raise TruehandError(
            "no_consent",
            "The user has not yet agreed to let Truehand operate this desktop. "
            "They can run `truehand consent --accept`, or add --accept to the command.",
        )
