"""Questions and numbered choices."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from solitaire_client.home.visit import Visit
from solitaire_client.library.dialer import UnreachableError
from solitaire_client.screens.start import Start
from solitaire_client.text.console import QUITS, Console
from solitaire_client.wording import about_words
from solitaire_engine.rules.description import describe
from solitaire_engine.rules.games import FAMILIES
from solitaire_engine.rules.judge import rules_for
from solitaire_protocol.common import RefusedError

Choices: TypeAlias = Sequence[tuple[str, Start | Callable[[], Awaitable[Start | None]]]]
"""Each leads to a start, or does something that may."""


@dataclass(frozen=True)
class Asking:
    visit: Visit
    console: Console

    def say(self, *lines: str) -> None:
        self.console.say(*lines)

    async def answer(self, question: str) -> str:
        """Empty if the player gives up."""
        self.say(question)
        line = await self.console.line() or ""
        return "" if line.lower() in QUITS else line

    async def sure(self, question: str) -> bool:
        sure = (await self.answer(f"{question} Type yes or no.")).lower() in ("y", "yes")
        self.say("" if sure else "Nothing was changed.")
        return sure

    async def choose(self, choices: Sequence[str]) -> int | None:
        """The index of the choice, or None if the player gives up."""
        numbers = [str(number) for number in range(1, len(choices) + 1)]
        self.say(*(f"{n}. {choice}." for n, choice in zip(numbers, choices, strict=True)))
        while True:
            which = f"a number from 1 to {len(choices)}" if choices[1:] else "1"
            self.say(f"Type {which}, or quit.")
            line = await self.console.line()
            if line is None or line.lower() in QUITS:
                return None
            if line in numbers:
                return numbers.index(line)

    async def choose_game(self) -> str | None:
        if (family := await self.choose(list(FAMILIES))) is None:
            return None
        games = [describe(rules_for(game.id)) for game in list(FAMILIES.values())[family]]
        number = await self.choose([f"{game.name}. {about_words(game)[:-1]}" for game in games])
        return None if number is None else games[number].id

    async def once(self, choices: Choices) -> tuple[bool, Start | None]:
        """Whether the player leaves these choices, and for where. A refusal is only told."""
        number = await self.choose([words[0].upper() + words[1:] for words, _ in choices])
        if number is None:
            return True, None
        chosen = choices[number][1]
        try:
            start = await chosen() if callable(chosen) else chosen
        except (RefusedError, UnreachableError) as error:
            self.say(str(error))
            return False, None
        return start is not None, start

    async def until_leaving(self, choices: Choices) -> Start | None:
        while not (found := await self.once(choices))[0]:
            pass
        return found[1]
