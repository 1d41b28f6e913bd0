"""The home folder, and writing to it so that a crash or a second window loses nothing."""

import asyncio
import os
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Final

import filelock
from platformdirs import user_data_path

from solitaire_engine.text import text_of
from solitaire_protocol.common import RefusedError

LOCK_WITHIN: Final = 60.0


class HomeError(RefusedError):
    """Something in the home folder cannot be used. It is shown as any refusal is."""

    def __init__(self, message: str) -> None:
        super().__init__("home", message)


def home() -> Path:
    """The folder, which may not exist yet."""
    if chosen := os.environ.get("DSOL_HOME"):
        return Path(chosen).expanduser().absolute()
    return user_data_path("double-solitaire", appauthor=False)


@contextmanager
def using(path: Path) -> Iterator[None]:
    """Turns a fault of the file system into a sentence."""
    try:
        yield
    except OSError as error:
        raise HomeError(f"Cannot use {path}: {error.strerror or error}.") from None


def read(path: Path) -> bytes | None:
    with using(path):
        try:
            return path.read_bytes()
        except FileNotFoundError:
            return None


def decoded(data: bytes) -> str:
    """Every start reads files, and the library behind `text_of` is too slow to load for UTF-8."""
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return data.decode("utf-8-sig")
    return text_of(data)


def write(path: Path, data: bytes) -> None:
    """Replaces the file wholly or not at all, with one that only its owner can read."""
    with using(path):
        _make_room_for(path)
        handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.")
        try:
            with os.fdopen(handle, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(handle)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)


def try_lock(path: Path) -> filelock.BaseFileLock | None:
    """The lock, held, or None if someone has it. It ends with its process, however that ends."""
    with using(path.parent):
        _make_room_for(path)
        lock = filelock.FileLock(path, mode=0o600, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            return None
        return lock


@asynccontextmanager
async def locked(name: str) -> AsyncIterator[None]:
    path, loop = home() / "locks" / f"{name}.lock", asyncio.get_running_loop()
    deadline = loop.time() + LOCK_WITHIN
    while not (lock := try_lock(path)):
        if loop.time() > deadline:
            raise HomeError(f"Another dsol has held {path} for a minute. Is it suspended?")
        await asyncio.sleep(0.02)
    try:
        yield
    finally:
        lock.release()


def _make_room_for(path: Path) -> None:
    # `parents` are made without the mode, so the home is made by itself.
    for folder in (home(), path.parent):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
