"""The player's devices, their recovery code and their data, in plain sentences."""

from contextlib import suppress

from solitaire_client.home import account
from solitaire_client.text.asking import Asking
from solitaire_protocol.common import RefusedError


async def look_after(ask: Asking) -> None:
    visit, say = ask.visit, ask.say

    async def sign_in() -> None:
        if typed := await ask.answer("Type a device code or your recovery code."):
            say(await account.sign_in(visit, typed))

    async def add() -> None:
        code = await account.device_code(visit)
        say(f"The code is {code.code}. It works once, for five minutes.")
        say(f"Type it under Settings on the other device, or open {code.link}")
        if ask.console.interactive:
            say(await account.arrival(visit, code))

    async def sign_out() -> None:
        devices = (await account.devices(visit)).devices
        if (number := await ask.choose(list(map(account.device_words, devices)))) is not None:
            say(await account.sign_out(visit, devices[number]))

    async def recovery() -> None:
        if (await account.devices(visit)).recovery:
            say(account.REPLACES)
            if await ask.choose(["Make a new one"]) is None:
                return
        say(f"Your recovery code is {await account.recovery_code(visit)}.", account.KEEP_IT)

    async def download() -> None:
        say(await account.save_data(visit))

    async def delete() -> None:
        if name := await ask.answer(f"{account.DELETES} Type your name to go ahead, or quit."):
            say(await account.delete(visit, name))

    choices = {"Sign in with a code": sign_in}
    with suppress(RefusedError):
        listed = await account.devices(visit)
        say(*(f"Signed in: {account.device_words(each)}." for each in listed.devices))
        say(account.recovery_words(listed))
        choices |= {"Add a device": add, "Sign a device out": sign_out}
        choices |= {"Make a recovery code": recovery, "Download my data": download}
        choices |= {"Delete my player": delete}
    if (number := await ask.choose(list(choices))) is not None:
        await list(choices.values())[number]()
