"""What the page must know of its server: which desktop it operates, and the flags that would start it again."""

import shlex
from importlib.metadata import version
from typing import Any

from truehand.server.service import Service
from truehand.settings import Settings


def about(service: Service) -> dict[str, Any]:
    settings = service.settings
    if settings.sandbox:
        reach, heading, desktop = 0, "Sandbox", "a sandbox"
    elif settings.virtual:
        reach, heading, desktop = 1, "Virtual desktop", "a virtual desktop with all your files"
    else:
        reach, heading, desktop = 2, "Desktop", "your real desktop"
    return {
        "version": version("truehand"),
        "hasAgent": service.runner is not None,
        "canRecord": service.machine.takeover.is_offered,
        "pipeline": settings.pipeline,
        # How much of the user's own is within the agent's reach. A tab warns when it grows.
        "reach": reach,
        "heading": heading,
        "desktop": desktop,
        "flags": shlex.join(_flags(settings)),
    }


def _flags(settings: Settings) -> list[str]:
    flags = ["--sandbox"] if settings.sandbox else ["--virtual"] if settings.virtual else []
    for folder in settings.share:
        flags += ["--share", str(folder)]
    flags += ["--no-network"] if settings.no_network else []
    flags += ["--sandbox-home", settings.sandbox_home] if settings.sandbox_home else []
    return flags + (["--port", str(settings.port)] if settings.port != Settings.model_fields["port"].default else [])
