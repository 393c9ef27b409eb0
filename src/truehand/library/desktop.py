"""`Desktop`: the verbs, and the registry's tools for an agent that runs in this process."""

import copy
from collections.abc import Mapping
from typing import Any, Literal

from truehand.desktop.api import DesktopVerbs
from truehand.desktop.public import checked
from truehand.errors import TruehandError
from truehand.jsontext import parse_json
from truehand.settings import ToolSet
from truehand.tools import reference, registry, results
from truehand.tools.results import Result


class Desktop(DesktopVerbs):
    """The desktop that this process was started on, or with `Desktop.virtual()` a private one.

    Every action waits for the screen to settle, and returns an `Outcome` that says what it did. Every method raises
    `TruehandError` when it cannot: `bad_arguments`, `not_found`, `ambiguous`, `stale`, `covered` and `focus_lost` for
    the request or its target, and `blocked`, `needs_approval`, `denied` and `stopped` for the safety rules.
    """

    @checked
    def tools(
        self, *, only: ToolSet | None = None, format: Literal["raw", "openai", "anthropic"] = "raw"
    ) -> list[dict[str, Any]]:
        """Each tool's `name`, `description` and `parameters` (a flat JSON schema), to offer to a model.

        `only="core"` gives the short list; the default is the `tools` setting. `format` shapes them for that API.
        """
        offered = reference.in_order(registry.offered(only or self._client.settings.tools).values())
        return copy.deepcopy(registry.definitions(offered, format))

    @checked
    def call(self, name: str, args: Mapping[str, Any] | str | None = None) -> Result:
        """Call any tool, as an MCP client would. `args` may also be the JSON text that a model wrote.

        A refusal or a fault is a `Result` whose `code` is set, and whose `text` tells the model why.
        """
        try:
            given = parse_json(args, "arguments") if isinstance(args, str) and args.strip() else args or {}
        except TruehandError as error:
            return results.of_error(error)
        return registry.call(self._call(), name, dict(given) if isinstance(given, Mapping) else given)
