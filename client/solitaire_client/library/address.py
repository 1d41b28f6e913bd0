"""Server addresses and invitations, as people type them."""

import ipaddress
import re
from typing import Final, NamedTuple
from urllib.parse import parse_qs, urlsplit

from solitaire_engine.errors import quoted
from solitaire_protocol.codes import DEFAULT_PORT, plain_code, shown_code

_SCHEMES: Final = {"http": "ws", "ws": "ws", "https": "wss", "wss": "wss"}
_LOCAL_DOMAINS: Final = (".localhost", ".local", ".lan", ".internal", ".home.arpa")
_PAGE: Final = re.compile(
    r"/(ws/rooms|join|watch|replay|club|tournament|board)/([^/]+)$|/(?:ws|sign-in)$"
)


class AddressError(ValueError):
    """The text is not a server's address."""


class ParsedCode(NamedTuple):
    """A code or a record's id, and the server, if it came in a link."""

    code: str
    server: str | None


def server_address(typed: str) -> str:
    """`ws://HOST:PORT` for `host`, `host:port`, `http(s)://…`, `ws(s)://…` or an invitation."""
    text = typed.strip()
    bare = "://" not in text
    if bare and text.count(":") > 1 and "[" not in text:
        text = f"[{text}]"
    try:
        parts = urlsplit(f"ws://{text}" if bare else text)
        host, port = parts.hostname or "", parts.port or (DEFAULT_PORT if bare else None)
        host.encode("idna")
    except ValueError:
        host = ""
    if not re.fullmatch(r"[\w.:%-]+", host) or parts.scheme not in _SCHEMES:
        raise AddressError(
            f"{quoted(typed)} is not a server's address. Write host, host:port or a link."
        )
    place = (f"[{host}]" if ":" in host else host) + (f":{port}" if port else "")
    return f"{_SCHEMES[parts.scheme]}://{place}{_PAGE.sub('', parts.path.rstrip('/'))}"


def without_command(typed: str) -> str:
    """An invitation is copied as a command, and may be pasted whole where its link belongs."""
    return re.sub(r"^dsol\s+(join|watch)\s+", "", typed.strip()).strip('"')


def parse_code(typed: str) -> ParsedCode:
    """Reads a bare code, or a link that ends in a page and a code, such as `/join/CODE`."""
    if "/" not in typed:
        return ParsedCode(plain_code(typed), None)
    page = _PAGE.search(re.split(r"[?#]", typed.strip())[0].rstrip("/"))
    if not page or not page[2]:
        raise AddressError(f"The link {quoted(typed)} has no code in it.")
    return ParsedCode(plain_code(page[2]), server_address(typed))


def key_in(typed: str) -> str | None:
    """The server's key for new players, in a link or an address that ends in `?key=`."""
    # The link may have been copied with the end of its sentence.
    given = parse_qs(typed.strip().partition("?")[2].partition("#")[0]).get("key", [""])[0]
    return found[0] if (found := re.match(r"[A-Za-z0-9_-]{1,64}", given)) else None


def link_to(server: str, page: str, code: str, key: str = "") -> str:
    """The link that opens a page such as `join` in a browser."""
    return f"http{server.removeprefix('ws')}/{page}/{shown_code(code)}" + f"?key={key}" * bool(key)


def for_shell(link: str) -> str:
    """zsh refuses a bare `?`. Double quotes are the kind that every shell reads."""
    return f'"{link}"' if "?" in link else link


def is_local(server: str) -> bool:
    """Whether it is on this machine or a private network, which no proxy is expected to reach."""
    host = (urlsplit(server).hostname or "").rstrip(".")
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(_LOCAL_DOMAINS)
