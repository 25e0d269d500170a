"""Share gives a link that other devices can open, or says why it cannot."""

import socket
from types import SimpleNamespace

import psutil
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

HERE = "http://localhost:8501/lab/car"
WIFI = {"lo": "127.0.0.1", "idle": "172.17.0.1", "cable": "169.254.3.4", "wifi": "192.168.1.20"}


def page():
    from nnlib.ui import share
    from nnlib.ui.screen import BaseScreen

    share.dialog(BaseScreen(at=3), [], "lecture")


@pytest.fixture
def share(monkeypatch):
    def share(url=HERE, peer=None, headers=(), listening=None, interfaces=WIFI):
        options = {"server.address": listening, "server.port": 8501}
        entries = {
            name: [
                SimpleNamespace(family=socket.AF_INET6, address="fd00::1", ptp=None),
                SimpleNamespace(family=socket.AF_INET, address=address, ptp=name == "vpn"),
            ]
            for name, address in interfaces.items()
        }
        statuses = {name: SimpleNamespace(isup=name != "idle") for name in interfaces}
        monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
        monkeypatch.setattr(psutil, "net_if_stats", lambda: statuses)
        monkeypatch.setattr(st, "get_option", options.get)
        monkeypatch.setattr(
            st, "context", SimpleNamespace(url=url, ip_address=peer, headers=headers)
        )
        app = AppTest.from_function(page, default_timeout=60).run()
        assert not app.exception
        return app

    return share


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1", "[::1]", "0.0.0.0", "lab.localhost"])
@pytest.mark.parametrize("peer", [None, "::ffff:127.0.0.1"])
def test_localhost_becomes_the_network_address(share, host, peer):
    app = share(HERE.replace("localhost", host), peer)
    assert app.code[0].value == "http://192.168.1.20:8501/lab/car?at=3"
    assert app.get("html") and not app.selectbox


def test_a_choice_of_networks(share):
    app = share(interfaces={"vpn": "10.8.0.2", **WIFI})
    assert app.selectbox[0].options == ["192.168.1.20 (wifi)", "10.8.0.2 (vpn)"]
    assert app.selectbox[0].set_value("10.8.0.2").run().code[0].value.startswith("http://10.8.0.2:")


@pytest.mark.parametrize(
    ("situation", "cause"),
    [
        ({"listening": "127.0.0.1"}, "without `server.address`"),
        ({"interfaces": {"lo": "127.0.0.1"}}, "No network address"),
        ({"peer": "203.0.113.9"}, "open the app at its network address"),
        ({"headers": {"X-Forwarded-For": "127.0.0.1"}}, "open the app at its network address"),
    ],
)
def test_no_code_and_no_address_where_they_would_not_do(share, situation, cause):
    app = share(**situation)
    assert app.code[0].value == f"{HERE}?at=3"
    assert cause in app.info[0].value and not app.get("html")


@pytest.mark.parametrize(
    ("length", "coded", "warned"),
    [(2_953, True, False), (2_954, False, False), (9_000, False, True)],
)
def test_a_public_link_is_kept_and_a_long_one_gets_a_note(share, length, coded, warned):
    url = "https://lab.example/".ljust(length - len("?at=3"), "x")
    app = share(url)
    assert app.code[0].value == f"{url}?at=3"
    assert (bool(app.get("html")), not app.info, bool(app.warning)) == (coded, coded, warned)
