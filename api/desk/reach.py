"""Where the server is reached from: this computer alone, the hall's network, or a public address."""

import time

from starlette.types import Scope

from winkeye.api.serving import network
from winkeye.api.serving.network import EVERY_ADDRESS, LOOPBACK, Network
from winkeye.api.serving.server import Server
from winkeye.rules.errors import WinkeyeError


class Reach:
    def __init__(self, host: str, port: int, public_url: str | None, chosen: str | None = None) -> None:
        self.host, self.port, self.public_url = host, port, public_url
        self.chosen = chosen
        """The address that the organiser wants phones to use, whenever the computer has it."""
        self.phones: set[str] = set()
        """The addresses of the other devices that have got through."""
        self.moved_at: str | None = None
        """When the address for phones last changed."""
        self._last: Network | None = None
        self.note_networks(network.networks())

    @property
    def is_open(self) -> bool:
        return not network.is_loopback(self.host)

    @property
    def hall_urls(self) -> list[str]:
        """Best first."""
        return network.urls(self.host, self.port, self.addresses)

    @property
    def url(self) -> str:
        return self.public_url or self.hall_urls[0]

    @property
    def own_url(self) -> str:
        """For a browser on this computer, whatever becomes of the network."""
        return network.urls(self.host, self.port, [])[0]

    def note_networks(self, networks: list[Network]) -> None:
        """The links stay on a real network for as long as the computer has it. Losing it a while is no change."""
        last, self.networks = self._last, networks
        ranked = sorted(networks, key=lambda each: (each.address != self.chosen, each.is_virtual, each != last))
        if last and not last.is_virtual:
            ranked = [each for each in ranked if each.address == self.chosen or not each.is_virtual]
        self.addresses = [each.address for each in ranked]
        if ranked and not (last and ranked[0].address == last.address):
            if self.is_open and last:
                self.moved_at = time.strftime("%H:%M")
            self._last, self.phones = ranked[0], set()

    def note_visitor(self, scope: Scope) -> None:
        """A tunnel's visitors come in at loopback, and this computer's browser comes from one of its own addresses."""
        if (client := scope.get("client")) and (server := scope.get("server")):
            theirs, ours = (each[0].removeprefix("::ffff:") for each in (client, server))
            own = [each.address for each in self.networks]
            if ours in own and theirs not in own:
                self.phones.add(theirs)

    async def let_phones_join(self, server: Server, may_join: bool) -> None:
        """Linux won't listen on one address and on all of them at once, so the old listener goes first."""
        if may_join == self.is_open:
            return
        host = EVERY_ADDRESS[0] if may_join else LOOPBACK
        server.stop_listening()
        try:
            listener = network.listen(host, self.port)
        except WinkeyeError:
            await server.listen(network.listen(self.host, self.port))
            raise
        await server.listen(listener)
        self.host, self.phones, self.moved_at = host, set(), None
        if not may_join:
            server.hang_up_except_at(LOOPBACK)
