"""Debian's Firefox and WebKit, which Playwright cannot be relied on to drive.

Both clients speak WebDriver, so each has `execute_script` and elements that take clicks and keys.
"""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest
from marionette_driver.marionette import Marionette
from selenium import webdriver

_QUIET_FIREFOX = {  # on top of Marionette's own, which turn off updates and telemetry
    "network.dns.disabled": True,
    "network.connectivity-service.enabled": False,
    "network.captive-portal-service.enabled": False,
}


def _program(*names):
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH")


@contextmanager
def firefox(folder):
    program = _program("firefox-esr", "firefox")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    client = Marionette(
        bin=program,
        port=port,
        headless=True,
        prefs=_QUIET_FIREFOX,
        workspace=str(folder),
        gecko_log=str(folder),
    )
    try:
        client.start_session()
        client.set_window_rect(width=1280, height=900)
        yield client, client.navigate
    finally:
        client.cleanup()


@contextmanager
def _display():
    """WebKitGTK has no headless mode. Xvfb prints its display's number once it is ready."""
    command = _program("Xvfb"), "-displayfd", "1", "-screen", "0", "1280x900x24"
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            yield f":{int(screen.stdout.readline())}"
        finally:
            screen.terminate()


@contextmanager
def webkit(folder):
    program = _program("WebKitWebDriver")  # given its path, Selenium downloads nothing
    with _display() as display:
        environment = {**os.environ, "DISPLAY": display, "GDK_BACKEND": "x11", "HOME": str(folder)}
        service = webdriver.WebKitGTKService(program, env=environment)
        with webdriver.WebKitGTK(service=service) as client:
            client.set_window_size(1280, 900)
            yield client, client.get
