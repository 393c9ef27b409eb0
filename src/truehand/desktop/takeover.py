"""A person takes a virtual desktop over, and hands it back. Meanwhile no other caller looks or acts."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from truehand.safety.secrets import Secrets

_POLL_SECONDS = 0.05


class Stopwatch:
    """Runs for as long as anybody has started it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._starters = 0
        self._started = self._earlier = 0.0

    @property
    def seconds(self) -> float:
        with self._lock:
            return self._earlier + (time.monotonic() - self._started if self._starters else 0)

    def start(self) -> None:
        with self._lock:
            self._started = self._started if self._starters else time.monotonic()
            self._starters += 1

    def stop(self) -> None:
        with self._lock:
            self._starters -= 1
            self._earlier += 0 if self._starters else time.monotonic() - self._started

    @contextmanager
    def running(self) -> Iterator[None]:
        self.start()
        try:
            yield
        finally:
            self.stop()


class Takeover:
    def __init__(self, secrets: Secrets) -> None:
        self.is_offered = False
        """Whether a dashboard serves this desktop, so that a person could come."""
        self.is_held = False
        self.request: str | None = None
        """Why a run wants a person to take over."""
        self.recording: str | None = None
        """The task that the person is demonstrating."""
        self.count = 0
        """Of hand-backs. Whatever was seen before the latest is out of date."""
        self.person_time = Stopwatch()
        """Time spent by a person, or in waiting for one. It does not count against a task."""
        self._secrets = secrets
        self._ordinary_texts: list[str] = []
        self._changed = threading.Condition()

    def begin(self) -> None:
        """Call it with the input held, so that no action is cut in two."""
        with self._changed:
            if not self.is_held:
                self.is_held = True
                self.person_time.start()

    def end(self) -> None:
        """Also answers a request that nobody took up."""
        with self._changed:
            if self.is_held:
                self.person_time.stop()
                self.count += 1
            self.is_held, self.request, self.recording = False, None, None
            self._changed.notify_all()

    def wait(self, checkpoint: Callable[[], None]) -> None:
        """Until the desktop has been handed back."""
        self._wait_while(lambda: self.is_held, checkpoint)

    def ask(self, reason: str, checkpoint: Callable[[], None], seconds: float) -> bool:
        """Ask for a person, and wait until they have finished. False if nobody answers in that time."""
        deadline = time.monotonic() + seconds
        self.request = reason
        try:
            with self.person_time.running():
                self._wait_while(
                    lambda: self.is_held or (bool(self.request) and time.monotonic() < deadline), checkpoint
                )
            return self.request is None
        finally:
            self.request = None

    def note_typed(self, text: str, *, is_ordinary: bool) -> None:
        """Mask what the person typed. `is_ordinary` says that its field is known not to be a secret one."""
        if is_ordinary and text not in self._secrets:
            self._ordinary_texts.append(text)
        elif not is_ordinary and text in self._ordinary_texts:
            self._ordinary_texts.remove(text)
        self._secrets.add(text)

    def forget_ordinary_texts(self) -> None:
        """For a new task, in which a word that was once typed into a search box must be a word again."""
        while self._ordinary_texts:
            self._secrets.discard(self._ordinary_texts.pop())

    def _wait_while(self, condition: Callable[[], bool], checkpoint: Callable[[], None]) -> None:
        while condition():
            checkpoint()
            with self._changed:
                self._changed.wait_for(lambda: not condition(), _POLL_SECONDS)
