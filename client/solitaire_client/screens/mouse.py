"""What the mouse did."""

from typing import NamedTuple


class Mouse(NamedTuple):
    """`kind` is press, right, drag or release. `at` is when it happened, in seconds."""

    kind: str
    x: int
    y: int
    at: float | None = None
