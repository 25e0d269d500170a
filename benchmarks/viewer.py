"""One member of the audience: speaks Streamlit's protocol as a browser does, and draws nothing."""

import asyncio
import contextlib
import itertools
import json
import random
import re
import time
from typing import Any, NamedTuple

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

from benchmarks import driver

seeds = itertools.count(1)
dice = random.Random(0)
DRAG_SECONDS = 0.8  # from reaching a slider to letting go


class Wait(NamedTuple):
    page: float  # seconds until the whole page has arrived
    stage: float


class Viewer:
    def __init__(self, url: str, lesson: str, agent: str | None = None) -> None:
        self.agent = agent
        self.url, self.lesson, self.query = url.replace("http", "ws", 1), lesson, ""
        self.slider: dict[str, Any] = {}  # the stage's first
        self.page_hash = self.courier_id = self.tabs_id = self.train_id = ""
        self.line_id = self.fragment_id = self.basis = ""
        self.hashes: list[str] = []  # of the player's code, which need not come again
        self.previews: set[str] = set()  # that have come
        self.places: list[int] = []  # in a queue, as the page has shown them
        self.rests_until, self.asking = 0.0, False
        self.stage_came, self.reports = 0.0, itertools.count(1)

    async def arrive(self, query: str = "") -> Wait:
        start = time.perf_counter()
        self.socket = await connect(
            f"{self.url}/_stcore/stream",
            max_size=None,
            ping_interval=None,
            open_timeout=driver.PATIENCE,
            proxy=None,
            user_agent_header=self.agent,
        )
        connecting = time.perf_counter() - start
        return Wait(*(connecting + part for part in await self.rerun(query)))

    async def drag(self) -> Wait:
        """Ask for previews as the player does, and let go. The wait counts from there."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(DRAG_SECONDS):
                while time.monotonic() > self.rests_until and (wishes := self._wishes()):
                    request = {"basis": self.basis, "number": next(self.reports), "wishes": wishes}
                    line = _trigger(self.line_id, "wishes", request)
                    await self.send(self.query, line, fragment=self.fragment_id)
                    self.asking = True
                    while self.asking:
                        await self.receive()
                await asyncio.Future()
        return await self.slide()

    def _wishes(self) -> list[dict[str, Any]]:
        stops, here, name = self.slider["stops"], self.slider["stop"], self.slider["name"]
        nearest = sorted(range(len(stops)), key=lambda at: abs(at - here))[1:]
        values = {f"{self.slider['basis']} {stops[at]}": stops[at] for at in nearest}
        return [
            {"key": key, "report": {"name": "set", "setting": name, "value": value}}
            for key, value in values.items()
            if key not in self.previews
        ]

    async def slide(self) -> Wait:
        """Let go of the first slider at another stop."""
        stops = [stop for at, stop in enumerate(self.slider["stops"]) if at != self.slider["stop"]]
        report = {"name": "set", "setting": self.slider["name"], "value": dice.choice(stops)}
        report |= {"number": next(self.reports), "page": self.lesson}
        before = self.slider["stop"]
        wait = await self.rerun(self.query, _trigger(self.courier_id, "reports", [report]))
        if self.slider["stop"] == before:
            raise RuntimeError("The slider did not move, so this measured nothing.")
        return wait

    async def sweep(self) -> Wait:
        """Open the classifier's map of settings, and train it."""
        tab = WidgetState(id=self.tabs_id, string_value="Map of settings")
        await self.rerun(self.query, tab)
        return await self.rerun(self.query, tab, WidgetState(id=self.train_id, trigger_value=True))

    async def new_run(self) -> Wait:
        return await self.rerun(f"seed={next(seeds)}")

    async def rerun(self, query: str, *widgets: WidgetState) -> Wait:
        start = time.perf_counter()
        await self.send(query, *widgets)
        while not await self.receive():
            pass
        return Wait(time.perf_counter() - start, self.stage_came - start)

    async def send(self, query: str, *widgets: WidgetState, fragment: str = "") -> None:
        request = BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = self.lesson, query
        request.rerun_script.page_script_hash = self.page_hash
        request.rerun_script.is_history_navigation = query != self.query
        request.rerun_script.fragment_id = fragment
        request.rerun_script.widget_states.widgets.extend(widgets)
        request.rerun_script.cached_message_hashes.extend(self.hashes)
        self.query = query
        await self.socket.send(request.SerializeToString())

    async def receive(self) -> bool:
        async with asyncio.timeout(driver.PATIENCE):
            message = ForwardMsg.FromString(await self.socket.recv(decode=False))
        name = message.delta.new_element.bidi_component.component_name
        if message.metadata.cacheable and name == "player":
            self.hashes.append(message.hash)
        return self._is_last(message)

    def _is_last(self, message: ForwardMsg) -> bool:
        element = message.delta.new_element
        if element.WhichOneof("type") in ("exception", "alert"):
            raise RuntimeError(f"{self.lesson}?{self.query}: {element}")
        component = element.bidi_component
        if component.component_name == "courier":
            self.courier_id = component.id
        if component.component_name == "stage" and self.lesson:
            self.stage_came = time.perf_counter()
            options = _options(component.bytes)
            self.basis, self.slider = options["basis"], next(iter(options["controls"]), {})
        if component.component_name == "parcel" and message.delta.fragment_id:
            self._open(component, message.delta.fragment_id)
        if place := re.search(r"number (\d+) in the queue", element.progress.text):
            self.places.append(int(place[1]))
        if element.button.label.startswith("Train"):
            self.train_id = element.button.id
        self.page_hash = message.navigation.page_script_hash or self.page_hash
        self.tabs_id = message.delta.add_block.tab_container.id or self.tabs_id
        if message.HasField("page_info_changed"):
            self.query = message.page_info_changed.query_string
        return (
            message.HasField("script_finished")
            and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY
        )

    def _open(self, parcel: Any, fragment_id: str) -> None:
        if not parcel.bytes:
            self.line_id, self.fragment_id = parcel.id, fragment_id
            if not json.loads(parcel.json)["crowded"]:
                self.rests_until = 0
            return
        options = _options(parcel.bytes)
        self.previews |= {preview["key"] for preview in options["previews"]}
        self.asking = "ends" not in options
        if "rest" in options:
            self.rests_until = time.monotonic() + options["rest"]


def _trigger(component_id: str, event: str, value: object) -> WidgetState:
    sent = json.dumps([{"event": event, "value": value}])
    return WidgetState(
        id=f"$$STREAMLIT_INTERNAL_KEY_{component_id}__events", json_trigger_value=sent
    )


def _options(data: bytes) -> dict[str, Any]:
    return json.loads(data[4 : 4 + int.from_bytes(data[:4], "little")])
