"""One member of the audience: speaks Streamlit's protocol as a browser does, and draws nothing."""

import asyncio
import itertools
import json
import random
import time
from typing import Any, NamedTuple

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

from benchmarks import driver

seeds = itertools.count(1)
dice = random.Random(0)


class Wait(NamedTuple):
    page: float  # seconds until the whole page has arrived
    stage: float


class Viewer:
    def __init__(self, url: str, lesson: str) -> None:
        self.url, self.lesson, self.query = url.replace("http", "ws", 1), lesson, ""
        self.slider: dict[str, Any] = {}  # the stage's first
        self.page_hash = self.courier_id = self.tabs_id = self.train_id = ""
        self.stage_came, self.reports = 0.0, itertools.count(1)

    async def arrive(self, query: str = "") -> Wait:
        start = time.perf_counter()
        self.socket = await connect(
            f"{self.url}/_stcore/stream",
            max_size=None,
            ping_interval=None,
            open_timeout=driver.PATIENCE,
            proxy=None,
        )
        connecting = time.perf_counter() - start
        return Wait(*(connecting + part for part in await self.rerun(query)))

    async def slide(self) -> Wait:
        """Let go of the first slider at another stop."""
        stops = [stop for at, stop in enumerate(self.slider["stops"]) if at != self.slider["stop"]]
        report = {"name": "set", "setting": self.slider["name"], "value": dice.choice(stops)}
        report |= {"number": next(self.reports), "page": self.lesson}
        trigger = json.dumps([{"event": "reports", "value": [report]}])
        line = f"$$STREAMLIT_INTERNAL_KEY_{self.courier_id}__events"
        before = self.slider["stop"]
        wait = await self.rerun(self.query, WidgetState(id=line, json_trigger_value=trigger))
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
        request, start = BackMsg(), time.perf_counter()
        request.rerun_script.page_name, request.rerun_script.query_string = self.lesson, query
        request.rerun_script.page_script_hash = self.page_hash
        request.rerun_script.is_history_navigation = query != self.query
        request.rerun_script.widget_states.widgets.extend(widgets)
        self.query = query
        await self.socket.send(request.SerializeToString())
        async with asyncio.timeout(driver.PATIENCE):
            while not self._is_last(ForwardMsg.FromString(await self.socket.recv(decode=False))):
                pass
        return Wait(time.perf_counter() - start, self.stage_came - start)

    def _is_last(self, message: ForwardMsg) -> bool:
        element = message.delta.new_element
        if element.WhichOneof("type") in ("exception", "alert"):
            raise RuntimeError(f"{self.lesson}?{self.query}: {element}")
        component = element.bidi_component
        if component.component_name == "courier":
            self.courier_id = component.id
        if component.component_name == "stage" and self.lesson:
            self.stage_came = time.perf_counter()
            options = component.bytes[4 : 4 + int.from_bytes(component.bytes[:4], "little")]
            self.slider = json.loads(options)["controls"][0]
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
