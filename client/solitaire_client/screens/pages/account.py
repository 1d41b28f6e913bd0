"""The player's devices, their recovery code and their data."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

from solitaire_client.home import account
from solitaire_client.screens.desk import FAULTS, Desk
from solitaire_client.screens.parts.dialogs import Ask, confirm, tell, wait_for
from solitaire_client.screens.parts.form import FormPage
from solitaire_client.screens.parts.qr import QrPage
from solitaire_client.screens.parts.rows import Row
from solitaire_client.wording import safe
from solitaire_protocol.accounts import Device, Devices

T = TypeVar("T")


class AccountPage(FormPage):
    title = "Devices and data"
    legend = (("↑↓", "choose"),)

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.listed: Devices | None = None
        self._why_not = "Asking the server…"

    def opened(self) -> None:
        self.later(self._load())

    async def _load(self) -> None:
        try:
            self.listed = await account.devices(self.desk.visit)
        except FAULTS as error:
            self.listed, self._why_not = None, safe(error)

    def form(self) -> list[Row]:
        if not (listed := self.listed):
            return [Row("Sign in with a code", self._ask_for_code, "i", about=self._why_not)]
        add = "Be the same player on a phone or another computer, by a short code or a QR code."
        other = "Become your player from another device. The one here is kept."
        save = partial(self._do, "Downloading", partial(account.save_data, self.desk.visit))
        rows = [
            Row("Add a device", self._add, "a", about=add),
            Row("Sign in with a code", self._ask_for_code, "i", about=other),
            Row("Make a recovery code", self._recovery, "r", about=account.recovery_words(listed)),
            Row("Download my data", save, "d", about="A file of all that the server has on you."),
            Row("Delete my player", self._ask_for_name, about="For good. It asks first."),
        ]
        for each in listed.devices:
            words, sign_out = safe(account.device_words(each)), partial(self._sign_out, each)
            rows.append(Row(words, sign_out, about="Enter signs it out.", group="Signed in"))
        return rows

    def _do(self, doing: str, work: Callable[[], Awaitable[str]]) -> None:
        def done(words: str) -> None:
            self.rows.at = 0
            self.opened()
            tell(self.desk, "Done", safe(words))

        self._wait_for(doing, work, done)

    def _wait_for(
        self, doing: str, work: Callable[[], Awaitable[T]], then: Callable[[T], object]
    ) -> None:
        async def attempt() -> T:
            try:
                return await work()
            except FAULTS:
                self.opened()  # This device may have been signed out from another.
                raise

        wait_for(self.desk, doing, attempt, then)

    def _add(self) -> None:
        def show(code: account.DeviceCode) -> None:
            self.desk.open(_CodePage(self, code))

        self._wait_for("Making a code", partial(account.device_code, self.desk.visit), show)

    def _ask_for_code(self) -> None:
        def sign_in(typed: str) -> None:
            self._do("Signing in", partial(account.sign_in, self.desk.visit, typed))

        text = "Type the code from Add a device on your other device, or your recovery code."
        self.desk.open(Ask(self.desk, "Sign in", text, sign_in))

    def _recovery(self) -> None:
        def show(code: str) -> None:
            self.opened()
            tell(self.desk, "Your recovery code", f"{code}\n\n{account.KEEP_IT}")

        work = partial(account.recovery_code, self.desk.visit)
        make = partial(self._wait_for, "Making a code", work, show)
        if self.listed and self.listed.recovery:
            confirm(self.desk, "Make a new code?", account.REPLACES, "Make a new one", make)
        else:
            make()

    def _sign_out(self, device: Device) -> None:
        do = partial(self._do, "Signing out", partial(account.sign_out, self.desk.visit, device))
        text = safe(f"{account.device_words(device)}. It will need a code to sign in again.")
        confirm(self.desk, "Sign it out?", text, "Sign it out", do)

    def _ask_for_name(self) -> None:
        def delete(name: str) -> None:
            self._do("Deleting", partial(account.delete, self.desk.visit, name))

        text = f"{account.DELETES} To go ahead, type your name."
        self.desk.open(Ask(self.desk, "Delete my player?", text, delete))


class _CodePage(QrPage):
    """It goes as soon as its code has been used, or has run out."""

    def __init__(self, parent: AccountPage, code: account.DeviceCode) -> None:
        how = "Scan this, or type the code under Settings on the other device."
        if not parent.desk.visit.reachable:
            how = "Only this computer can reach your private server. Open the link in its browser."
        once = "It works once, for five minutes. Whoever uses it is you."
        super().__init__(parent.desk, f"Add a device: {code.code}", code.link, how, once, code.link)
        self._parent, self._code = parent, code

    def opened(self) -> None:
        self.later(self._wait())

    async def _wait(self) -> None:
        try:
            news = await account.arrival(self.desk.visit, self._code)
        except FAULTS as error:
            news = str(error)
        self.close()
        self._parent.opened()
        tell(self.desk, "Add a device", safe(news))
