"""Opening the private server to the local network."""

import ipaddress
import socket
from contextlib import suppress
from typing import Final

import ifaddr

from solitaire_client.home.gateway import Gateway
from solitaire_protocol.codes import DEFAULT_PORT

EVERYWHERE: Final = "0.0.0.0"
_TUNNELS: Final = ("tun", "utun", "wg", "wireguard", "tailscale", "zt")
_VIRTUAL: Final = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "hyper-v")
_ELSEWHERE: Final = "192.0.2.1"
"""Reserved for documentation, so that only the default route leads there."""


class LanGateway(Gateway):
    async def open(self, host: str) -> None:
        try:
            # On the usual port, friends are known again from one day to the next.
            port = await self.listen(host, DEFAULT_PORT)
        except OSError:
            port = await self.listen(host, 0)
        hosts = own_addresses() if host == EVERYWHERE else [f"[{host}]" if ":" in host else host]
        self.addresses = [f"{each}:{port}" for each in hosts]
        self.url = f"ws://{self.addresses[0]}"


def address_towards(host: str) -> str | None:
    """This machine's address on the route to `host`. Connecting a UDP socket sends nothing."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect((host, DEFAULT_PORT))
        return str(probe.getsockname()[0])
    return None


def own_addresses() -> list[str]:
    """This machine's IPv4 addresses, likeliest first, or loopback if it is on no network."""
    ranked, default = [], address_towards(_ELSEWHERE)
    for adapter in ifaddr.get_adapters():
        for text in (each.ip for each in adapter.ips if isinstance(each.ip, str)):
            if not (ip := ipaddress.ip_address(text)).is_loopback:
                # A VPN may hold the default route, but friends in the room are not on it.
                name = adapter.nice_name.lower()
                rank = (name.startswith(_TUNNELS), text != default, name.startswith(_VIRTUAL))
                ranked.append(((*rank, ip.is_link_local, not ip.is_private), text))
    return [text for _, text in sorted(ranked)] or ["127.0.0.1"]
