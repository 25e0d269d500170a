"""From a file's bytes to a grid of text cells."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, islice, tee, zip_longest
from typing import IO, Any, NamedTuple

import chardet
import pandas as pd
import pyarrow as pa

from nnlib.errors import InputError
from nnlib.progress import Progress

MAX_BYTES, MAX_ROWS, MAX_COLUMNS, MAX_UNPACKED = 10 * 2**20, 100_000, 200, 60 * 2**20
MAX_VALUES = 6_000_000  # cells, and again once each category is an input of its own
MAX_PREAMBLE = 30  # title and header lines
TOO_MANY_ROWS = f"The table has more than {MAX_ROWS:,} rows, which is the limit."
ENCODINGS = {  # what Windows saves as plain CSV in each part of the world
    "Windows-1252": "Western European",
    "Windows-1250": "Central European",
    "Windows-1251": "Cyrillic",
    "Windows-1253": "Greek",
    "Windows-1254": "Turkish",
    "GB18030": "Chinese",
    "CP932": "Japanese",
    "CP949": "Korean",
}

_UNICODE = "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le"
_LEAST_CONFIDENCE = 0.011  # digits keep even a right guess low; most wrong ones are under this
_WORKBOOK = b"PK\x03\x04"
_DAMAGED = "The workbook is damaged, or is not an .xlsx file."
_FILLED_LINE = re.compile(r"[^\s,;][^\r\n]*")
_NOTES = 10  # a sheet with fewer rows gives way to a longer one
_SPACES = ("  ", " ")  # a gap of two or more, which lets cells hold single spaces; or any gap
_NUMBER = re.compile(r"[$€£]?([-+−]?[\d.,]+(e[-+]?\d+)?)(\s?[^\d\s.,;|]{1,6})?", re.IGNORECASE)
_CELLS_AT_ONCE, _LONGEST_LINE = 100_000, 1_000_000

Lines = Iterable[tuple[int, Sequence[str]]]  # each row with its line number


class AlphabetQuestion(InputError):
    """The encoding option would answer it."""


class Grid(NamedTuple):
    cells: pd.DataFrame  # stripped text, indexed by line number; no blank rows or columns
    separator: str  # empty for a workbook
    sheet: str = ""
    encoding: str = ""


def read_grid(raw: bytes, sheet: str | None, encoding: str | None, progress: Progress) -> Grid:
    if len(raw) > MAX_BYTES:
        raise InputError(f"The file is larger than {MAX_BYTES // 2**20} MB, which is the limit.")
    if raw.startswith(_WORKBOOK):
        return _read_workbook(raw, sheet, progress)
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This is an old .xls or a password-protected workbook: save it as .xlsx.")
    if not encoding:
        found = chardet.detect(raw, max_bytes=MAX_BYTES, include_encodings=[*_UNICODE, *ENCODINGS])
        if (encoding := found["encoding"]) is None:
            raise InputError("This is not a table: save it as CSV UTF-8, or as .xlsx.")
        if found["confidence"] < _LEAST_CONFIDENCE:
            raise AlphabetQuestion(
                "The file's letters could belong to several alphabets. "
                "Say which, with the encoding option, or save it as CSV UTF-8."
            )
    try:
        filled = islice(_FILLED_LINE.finditer(raw.decode(encoding)), MAX_ROWS + MAX_PREAMBLE + 1)
    except (UnicodeError, LookupError):
        raise AlphabetQuestion(f"The file is not {encoding} text: save it as CSV UTF-8.") from None
    if (rows := sum(1 for _ in filled)) > MAX_ROWS + MAX_PREAMBLE:
        raise InputError(TOO_MANY_ROWS)
    del filled  # and with it the whole text

    lines = _lines(raw, encoding)
    first = list(islice(lines, 400))
    separator = _separator(first)
    cells = _gather(_split(chain(first, lines), separator), rows, progress)
    return Grid(cells, separator, "", encoding)


def _lines(raw: bytes, encoding: str) -> Iterator[str]:
    for number, line in enumerate(io.TextIOWrapper(io.BytesIO(raw), encoding), start=1):
        if len(line) > _LONGEST_LINE:
            raise InputError(f"Line {number} is too long to be a row of a table.")
        yield "\n" if number == 1 and line.startswith("sep=") else line  # a hint for Excel


def _split(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    if separator == "  ":
        lines, separator = (re.sub(r"\s{2,}|\t", "\t", line.strip()) for line in lines), "\t"
    elif separator == " ":
        lines = (" ".join(line.split()) for line in lines)
    dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": True}
    lines, again = tee(lines)
    reader, line = csv.reader(lines, **dialect), 1
    try:
        for row in reader:
            written = [*islice(again, reader.line_num + 1 - line)]
            if len(written) > 1 or (row and row[-1].endswith("\n")):
                # Only here is strictness worth its price: it refuses a space after a quote.
                next(csv.reader(written, strict=True, **dialect))
            yield line, row
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"Line {line} opens a quotation mark that is never closed.") from None


def _separator(lines: list[str]) -> str:
    """The separator that cuts most lines into equally many cells.

    Commas and spaces also occur inside cells, so among those the one that frees most numbers wins.
    """
    sample = [line.replace('"', "") if line.count('"') % 2 else line for line in lines]
    sample = [line[:20_000] for line in sample if line.strip()]

    def score(separator: str) -> int:
        rows = [row for line in sample for row in _split_leniently(line, separator)]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if 2 * widths.total() < len(rows) or not widths:
            return -1
        usual = widths.most_common(1)[0][0]
        cells = (cell for row in rows if len(row) == usual for cell in row)
        return sum(map(_number_length, cells))

    def even_lines(separator: str) -> int:
        widths = Counter(len(row) for line in sample for row in _split_leniently(line, separator))
        return max((count for width, count in widths.items() if width > 1), default=0)

    clear = next((separator for separator in ";\t|" if score(separator) > 0), None)
    if clear:
        return clear
    spaces = max(_SPACES, key=even_lines)
    rivals = [spaces] if even_lines(spaces) >= even_lines(",") else []
    return max((",", ";", "\t", *rivals), key=score)


def _split_leniently(line: str, separator: str) -> list[list[str]]:
    try:
        return [row for _, row in _split([line], separator)]
    except InputError:
        return []


def _number_length(cell: str) -> int:
    """Without any unit; 0 if the cell is no number."""
    match = _NUMBER.fullmatch(cell.strip())
    return len(match[1]) if match and not match[1].endswith(",") and cell.count(",") < 2 else 0


def _gather(lines: Lines, expected: int, progress: Progress) -> pd.DataFrame:
    """Rows go into Arrow a few at a time: millions of Python strings would not fit the server."""
    numbers: list[int] = []
    parts, width = [], 0  # each part has its columns end to end, in one block that frees whole
    for batch in _batches(lines):
        numbers += batch
        width = max(width, *map(len, batch.values()))
        if len(numbers) > MAX_ROWS + MAX_PREAMBLE:
            raise InputError(TOO_MANY_ROWS)
        if (len(numbers) - MAX_PREAMBLE) * width > MAX_VALUES:
            raise InputError(f"The table has more than {MAX_VALUES:,} cells, which is the limit.")
        given = [*chain.from_iterable(zip_longest(*batch.values(), fillvalue=""))]
        parts.append((pa.array(given, pa.string()), len(batch)))
        progress(min(1, len(numbers) / max(1, expected)))
    whole = {}
    for at in range(width):
        pieces = [part.slice(at * rows, rows) or pa.repeat("", rows) for part, rows in parts]
        cells = pd.Series(pa.concat_arrays(pieces), dtype="str").str.strip()
        if (cells != "").any():
            whole[at] = cells
    return pd.DataFrame(whole).set_axis(numbers) if whole else pd.DataFrame()


def _batches(lines: Lines) -> Iterator[dict[int, Sequence[str]]]:
    """The rows that hold something, without the empty cells that spreadsheets leave far right."""
    batch, width = {}, 0
    for line, row in lines:
        if not "".join(row).strip():
            continue
        if len(row) > width:
            row = list(row)
            while len(row) > width and not row[-1].strip():
                row.pop()
            if (width := len(row)) > MAX_COLUMNS:
                raise InputError(
                    f"The table has more than {MAX_COLUMNS} columns, which is the limit."
                )
        batch[line] = row
        if len(batch) * width >= _CELLS_AT_ONCE:
            yield batch
            batch = {}
    if batch:
        yield batch


def unpacked_size(raw: bytes) -> int:
    """How much text there is to read. A damaged workbook has none."""
    if not raw.startswith(_WORKBOOK):
        return len(raw)
    with suppress(InputError), _parsing():
        return sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(raw)).infolist())
    return 0


def sheet_names(raw: bytes) -> list[str]:
    """A workbook's visible sheets; none for any other file."""
    return list(_open_workbook(raw)[1]) if raw.startswith(_WORKBOOK) else []


@contextmanager
def _parsing() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception:  # openpyxl passes on whatever a damaged part makes its parsers raise
        raise InputError(_DAMAGED) from None


@_parsing()
def _open_workbook(raw: bytes) -> tuple[Any, dict[str, str]]:
    """A reader that has read no cells yet, and where in the archive each visible sheet is."""
    from openpyxl.reader.excel import ExcelReader

    if unpacked_size(raw) > MAX_UNPACKED:
        raise InputError(
            f"The workbook unpacks to more than {MAX_UNPACKED // 2**20} MB, which is the limit. "
            "Save it as CSV."
        )
    reader = ExcelReader(io.BytesIO(raw), read_only=True, data_only=True)
    reader.read_manifest()
    reader.read_workbook()
    return reader, {
        sheet.name: part.target
        for sheet, part in reader.parser.find_sheets()
        if sheet.state == "visible" and "chartsheet" not in part.Type
    }


def _read_workbook(raw: bytes, chosen: str | None, progress: Progress) -> Grid:
    """The chosen sheet, or the first that holds a table."""
    reader, paths = _open_workbook(raw)
    if chosen is not None and chosen not in paths:
        raise InputError(f"There is no sheet “{chosen}”. There are: {', '.join(paths)}.")
    with _parsing():
        reader.read()
        rows = {
            name: _count_rows(reader.archive.open(paths[name]))
            for name in ([chosen] if chosen else paths)
        }

    def texts(name: str) -> Iterator[list[str]]:
        with _parsing():
            reader.wb[name].reset_dimensions()  # other programs write wrong ones
            for row in reader.wb[name].values:
                yield ["" if cell is None else str(cell) for cell in row]

    for name in sorted(rows, key=lambda name: -min(rows[name], _NOTES)):
        with naming_sheet(name):
            if rows[name] > MAX_ROWS + MAX_PREAMBLE:
                raise InputError(TOO_MANY_ROWS)
            cells = _gather(enumerate(texts(name), start=1), rows[name], progress)
        if min(cells.shape) >= 2:
            return Grid(cells, "", name)
    return Grid(pd.DataFrame(), "", chosen or "")


def _count_rows(sheet: IO[bytes]) -> int:
    """Nearly all those that end in a value. It refuses a long sheet without parsing it."""
    with sheet:
        return sum(part.count(b"</c></row>") for part in iter(partial(sheet.read, 2**20), b""))


@contextmanager
def naming_sheet(sheet: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"Sheet “{sheet}”: {error}" if sheet else str(error)) from None
