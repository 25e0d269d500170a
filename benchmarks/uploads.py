"""A class brings its own tables, over real websockets and upload requests."""

import asyncio
import io
import time
import zipfile
from collections.abc import Sequence

import numpy as np
import openpyxl
import psutil
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState

from benchmarks import driver
from benchmarks.report import figure
from benchmarks.viewer import Viewer, seeds

CLASS, AT_THE_LIMIT = 30, 5
FULL = "The server is full"


class Uploader(Viewer):
    def __init__(self, url: str, lesson: str) -> None:
        super().__init__(url, lesson)
        self.http = url
        self.session_id = self.uploader_id = self.remover_id = ""
        self.alerts: list[str] = []  # of the last run

    async def open(self, tab: str = "your_data") -> "Uploader":
        await self.arrive(f"seed={next(seeds)}&tab={tab}")
        return self

    async def upload(self, name: str, contents: bytes) -> None:
        asking = BackMsg()
        asking.file_urls_request.session_id = self.session_id
        asking.file_urls_request.file_names.append(name)
        await self.socket.send(asking.SerializeToString())
        message = ForwardMsg()
        while not message.HasField("file_urls_response"):
            message = ForwardMsg.FromString(await self.socket.recv(decode=False))
        urls = message.file_urls_response.file_urls[0]
        await asyncio.to_thread(self._put, urls.upload_url, name, contents)
        state = WidgetState(id=self.uploader_id)
        state.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(contents), file_id=urls.file_id, file_urls=urls
        )
        await self.rerun(self.query, state)

    @property
    def is_served(self) -> bool:
        return "table=" in self.query and not self.alerts

    def was_told(self, words: str) -> bool:
        return any(words in alert for alert in self.alerts)

    def _put(self, path: str, name: str, contents: bytes) -> None:
        with requests.Session() as browser:
            browser.trust_env = False
            (token,) = browser.get(f"{self.http}/_stcore/health").cookies.values()
            browser.headers["X-Xsrftoken"] = str(token)
            browser.put(self.http + path, files={"file": (name, contents)}).raise_for_status()

    def _is_last(self, message: ForwardMsg) -> bool:
        element = message.delta.new_element
        if message.HasField("new_session"):
            self.session_id, self.alerts = message.new_session.initialize.session_id, []
        if element.HasField("alert"):
            self.alerts.append(element.alert.body.replace("\\", ""))
            return False
        self.uploader_id = element.file_uploader.id or self.uploader_id
        if element.button.label.startswith("Remove"):
            self.remover_id = element.button.id
        return super()._is_last(message)


async def measure(server: driver.Server) -> None:
    await _a_class(server)
    await largest(server)
    await _at_the_limit(server, "CSVs", _alike(_csv(99_000, 13), CLASS))
    await _digits(server)
    await _refused(server)


async def largest(server: driver.Server) -> None:
    await _at_the_limit(server, "CSVs", [_csv(99_000, 13) for _ in range(AT_THE_LIMIT)])
    await _at_the_limit(server, "workbooks", [_workbook(50_000, 12) for _ in range(AT_THE_LIMIT)])


async def _a_class(server: driver.Server) -> None:
    """Each has a file of their own, so that nothing is shared."""
    lessons = ["classifier", "perceptron"] * (CLASS // 2)
    usual = [await Uploader(server.url, lesson).open("") for lesson in lessons]
    room = [await Uploader(server.url, lesson).open() for lesson in lessons]
    seconds = await _all_upload(room, "class.csv", [_csv(13_000, 10) for _ in room])
    served = sum(viewer.is_served for viewer in room)
    name, detail = f"Of {CLASS} who upload 1 MB at once, served", f"the last after {seconds:.0f} s"
    figure(name, served, least=CLASS, unit="", detail=detail)
    for lesson in dict.fromkeys(lessons):
        built_in, own = [
            await _slider_cost(server, [viewer for viewer in group if viewer.lesson == lesson])
            for group in (usual, room)
        ]
        name = f"{lesson}: a slider on them, over built-in data"
        figure(name, own / built_in, most=1.5, detail=f"{own:.0f} against {built_in:.0f} ms")
    await _leave(*usual, *room)


async def _at_the_limit(server: driver.Server, kind: str, files: Sequence[bytes]) -> None:
    room = [await Uploader(server.url, "classifier").open() for _ in files]
    seconds = await _all_upload(room, "large", files)
    served = [viewer for viewer in room if viewer.is_served]
    told = sum(viewer.was_told(FULL) for viewer in room)
    await asyncio.gather(*(viewer.slide() for viewer in served))
    figure(
        f"Of {len(room)} {kind} of {len(files[0]) / 1e6:.0f} MB at once, served or told",
        len(served) + told,
        least=len(room),
        unit="",
        detail=f"{len(served)} served, the last after {seconds:.0f} s",
    )
    await _leave(*room)


async def _digits(server: driver.Server) -> None:
    digits = np.random.default_rng(next(seeds)).integers(0, 10, (26_000, 200))
    digits[:, -1] = digits[:, :3].sum(axis=1) > 13
    file = _written(digits, "%d")
    for lesson in "classifier", "perceptron":
        viewer = await Uploader(server.url, lesson).open()
        await viewer.upload("digits.csv", file)
        if not viewer.is_served:
            raise RuntimeError(f"The digits were not served: {viewer.alerts}")
        cost = await _slider_cost(server, [viewer] * 2)
        figure(f"{lesson}: a slider on 26,000 x 200 digits", cost, unit="ms")
        await _leave(viewer)


async def _refused(server: driver.Server) -> None:
    usual, viewer = [await Uploader(server.url, "perceptron").open() for _ in range(2)]
    await viewer.upload("lines.csv", b"1\n" * 5_000_000)
    if not viewer.was_told("more than 100,000 rows"):
        raise RuntimeError(f"The lines were not refused: {viewer.alerts}")
    before, after = [await _slider_cost(server, [each] * 10) for each in (usual, viewer)]
    figure("A slider beside 10 MB of refused lines", after / before, most=1.5)
    await _leave(usual, viewer)


async def _all_upload(room: Sequence[Uploader], name: str, files: Sequence[bytes]) -> float:
    start = time.perf_counter()
    await asyncio.gather(*(each.upload(name, file) for each, file in zip(room, files, strict=True)))
    return time.perf_counter() - start


async def _slider_cost(server: driver.Server, viewers: Sequence[Uploader]) -> float:
    """The server's processor time for one move, in milliseconds."""
    process = psutil.Process(server.pid)
    before = sum(process.cpu_times()[:2])
    for viewer in viewers:
        await viewer.slide()
    return 1000 * (sum(process.cpu_times()[:2]) - before) / len(viewers)


async def _leave(*viewers: Uploader) -> None:
    """A session outlives its connection, so each first removes its table."""
    for viewer in viewers:
        if viewer.remover_id:
            await viewer.rerun(viewer.query, WidgetState(id=viewer.remover_id, trigger_value=True))
        await viewer.socket.close()


def _measurements(rows: int, features: int) -> np.ndarray:
    """[rows, features + 1], with a class last."""
    points = np.random.default_rng(next(seeds)).normal(size=(rows, features + 1))
    points[:, -1] = points[:, 0] + points[:, 1] ** 2 + 0.2 * points[:, -1] > 1
    return points


def _names(columns: int) -> list[str]:
    return [*(f"x{at}" for at in range(1, columns)), "label"]


def _written(rows: np.ndarray, style: str | list[str]) -> bytes:
    file = io.BytesIO()
    np.savetxt(file, rows, style, ",", header=",".join(_names(rows.shape[1])), comments="")
    return file.getvalue()


def _csv(rows: int, features: int) -> bytes:
    return _written(_measurements(rows, features), ["%.4f"] * features + ["%d"])


def _alike(csv: bytes, count: int) -> list[bytes]:
    """Files that differ only in the name of their first column, which is quick to write."""
    return [b"file%d_%s" % (number, csv) for number in range(count)]


def _workbook(rows: int, features: int) -> bytes:
    """openpyxl writes the line of names, and the numbers go in by hand, which is far quicker."""
    book, empty, full = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.worksheets[0].append(_names(features + 1))
    book.save(empty)
    cells = "".join(f'<c r="{chr(65 + at)}#"><v>%.15g</v></c>' for at in range(features + 1))
    body = "".join(
        f'<row r="#">{cells % tuple(row)}</row>'.replace("#", str(line))
        for line, row in enumerate(_measurements(rows, features).tolist(), start=2)
    )
    with zipfile.ZipFile(empty) as old, zipfile.ZipFile(full, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            part = old.read(name).decode().replace("</sheetData>", f"{body}</sheetData>")
            new.writestr(name, part, compresslevel=1)
    return full.getvalue()
