"""Running jobs side by side."""

import asyncio
from collections.abc import Awaitable


async def first_of(*jobs: Awaitable[object]) -> None:
    """Runs the jobs until one ends, and stops the rest."""
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        outcomes = await asyncio.gather(*tasks, return_exceptions=True)
    for outcome in outcomes:
        if isinstance(outcome, Exception):
            raise outcome
