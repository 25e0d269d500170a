"""Addresses at which other devices can reach this server. Finding them contacts nothing."""

import socket
from ipaddress import ip_address

import psutil
import streamlit as st

_PROXY_HEADERS = "Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP"


def is_local(host: str | None) -> bool:
    """Whether a name or address means "this computer", on whichever computer uses it."""
    try:
        address = ip_address((host or "").removeprefix("::ffff:"))
    except ValueError:
        return f".{host}".endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def viewer_is_here() -> bool:
    """Judged by the connection, since a browser can claim any address for its page."""
    peer = st.context.ip_address  # None for 127.0.0.1 and ::1
    proxied = any(header in st.context.headers for header in _PROXY_HEADERS)
    return is_local(peer or "localhost") and not proxied


def listens_to_network() -> bool:
    return st.get_option("server.address") in (None, "", "0.0.0.0", "::")


def on_network() -> dict[str, str]:
    """Each connected IPv4 address, with its interface's name. A VPN's comes last."""
    connected = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        (bool(entry.ptp), entry.address, name)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in connected
        and entry.family == socket.AF_INET
        and not (is_local(entry.address) or ip_address(entry.address).is_link_local)
    ]
    return {address: name for _, address, name in sorted(found, key=lambda each: each[0])}
