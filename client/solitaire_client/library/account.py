"""A player's devices, recovery code and data, which `Client.account` holds."""

from collections.abc import Awaitable
from typing import Any, Protocol, TypeVar

from solitaire_protocol import accounts, lobby
from solitaire_protocol.codes import shown_code

A = TypeVar("A", bound=lobby.Answer)


class AskLobby(Protocol):
    def __call__(
        self, expected: type[A], kind: type[lobby.Request], **fields: Any
    ) -> Awaitable[A]: ...


class Account:
    def __init__(self, ask: AskLobby) -> None:
        self._ask = ask

    async def devices(self) -> accounts.Devices:
        return await self._ask(accounts.Devices, accounts.AskDevices)

    async def device_code(self) -> str:
        """For `Client.sign_in` on another device. It works once, within five minutes."""
        return shown_code((await self._ask(accounts.CodeAnswer, accounts.NewCode)).code)

    async def recovery_code(self) -> str:
        """For `Client.sign_in` at any time, until the next is made."""
        answer = await self._ask(accounts.CodeAnswer, accounts.NewCode, recovery=True)
        return shown_code(answer.code)

    async def sign_out(self, device: str) -> None:
        """Voids the token of the device with this id, and closes its connections."""
        await self._ask(accounts.Devices, accounts.SignOut, device=device)

    async def download(self) -> str:
        """All that the server holds about this player, as JSON."""
        parts = [await self._ask(accounts.Data, accounts.AskData)]
        while (offset := parts[-1].next) is not None:
            parts.append(await self._ask(accounts.Data, accounts.AskData, offset=offset))
        return "".join(part.text for part in parts)

    async def delete(self, name: str) -> None:
        """Deletes this player for good, if `name` is theirs."""
        await self._ask(lobby.Ok, accounts.DeletePlayer, name=name)
