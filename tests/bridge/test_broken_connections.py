"""Connections that break off, as those of a killed browser or a port scanner do."""

import socket
import struct
import sys

import pytest

from tests.support.client import Client, opening_request

NO_LINGERING = struct.pack("hh" if sys.platform == "win32" else "ii", 1, 0)
"""A socket with this option is reset when it is closed."""


@pytest.mark.parametrize("sent", [b"", opening_request()], ids=["nothing", "a request"])
def test_connections_that_are_reset_leave_the_port_open_and_no_message(bridge, sent):
    for _ in range(60):
        with socket.create_connection(("127.0.0.1", bridge.port)) as broken:
            broken.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, NO_LINGERING)
            broken.sendall(sent)
    with Client.review(bridge) as page:
        assert page.call("decisions") == []
    assert bridge.output == ""


def test_tabs_that_are_reset_leave_no_fault_and_let_the_bridge_stop(bridge, monkeypatch):
    def shutdown(connection, how, real=socket.socket.shutdown):
        """Windows raises this error when asyncio closes a connection that has been reset. Wine does not."""
        if how == socket.SHUT_RDWR:
            raise ConnectionResetError
        real(connection, how)

    monkeypatch.setattr(socket.socket, "shutdown", shutdown)
    for _ in range(10):
        with socket.create_connection(("127.0.0.1", bridge.port)) as tab:
            tab.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, NO_LINGERING)
            tab.sendall(opening_request())
            assert b" 101 " in tab.recv(4096)
    bridge.stop()
    assert bridge.output == ""
