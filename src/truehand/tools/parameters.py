"""Parameters that several tools share."""

from typing import Annotated

from truehand.tools.schemas import doc

ProcessId = Annotated[int | None, doc("Only this process's windows.")]
Count = Annotated[int, doc("2 for a double click.", ge=1, le=3)]
