"""Where a grid's titles, column names and data are."""

import re

import numpy as np
import pandas as pd

from nnlib.data import numerals
from nnlib.data.cells import MAX_PREAMBLE, Grid
from nnlib.errors import InputError

_SAMPLE, _SUMMARY_ROWS = 300, 8
_YEAR = re.compile(r"(18|19|20)\d\d")
_SUMMARY = re.compile(r"((grand ?)?totals?|sum|mean|average):?", re.IGNORECASE)


class HeaderQuestion(InputError):
    """The header option would answer it."""


def sample(cells: pd.Series) -> pd.Series:
    """A few hundred of the cells that hold something."""
    some = cells.iloc[:: 1 + len(cells) // _SAMPLE]
    some = some[~numerals.missing(some)]
    return some if len(some) else cells[~numerals.missing(cells)].head(_SAMPLE)


def mostly_numbers(cells: pd.Series) -> bool:
    present = sample(cells)
    return len(present) > 0 and 2 * numerals.fits(present).sum() >= len(present)


def find_body(grid: Grid, header: bool | None) -> tuple[pd.DataFrame, list[str], int]:
    """The data rows, each column's name ("" if it has none), and the number of title lines."""
    cells = grid.cells
    if min(cells.shape) < 2:
        raise InputError("A table needs at least two rows and two columns; none was found.")
    filled = (cells != "").to_numpy()
    lengths = filled.shape[1] - filled[:, ::-1].argmax(axis=1)
    spaced = grid.separator.isspace() and grid.separator != "\t"

    top = cells.iloc[: MAX_PREAMBLE + 1]
    flat = pd.Series(top.to_numpy().ravel(), dtype="str")
    number = numerals.fits(flat).reshape(top.shape)
    word = ~number & ~numerals.missing(flat).reshape(top.shape)
    later = cells.iloc[min(len(cells) // 2, MAX_PREAMBLE) :]
    usual = filled[-len(later) :].mean(axis=0) >= 0.5
    numeric = usual & [mostly_numbers(column) for _, column in later.items()]
    if not usual.any():
        raise InputError("Every column is mostly empty, so no table was found.")

    numbers, words = number[:, numeric].sum(axis=1), word[:, numeric].sum(axis=1)
    width = int(np.flatnonzero(usual)[-1]) + 1
    alone = filled[: len(top)].sum(axis=1) == 1
    first = int(np.argmax((numbers > words) & ~alone))  # surely data, or 0 if none is
    if not numeric.any():  # only a line's fullness tells it from a title
        first = int(np.argmax((filled[: len(top)].sum(axis=1) >= usual.sum()) & ~alone))
    # The names are in the fullest line above it; in spaced text a title can be fuller still.
    fullness = (
        np.minimum(filled[:first].sum(axis=1), width) - (spaced & (lengths[:first] > width)) * width
    )
    variety = top.iloc[:first].nunique(axis=1).to_numpy()  # a line of units repeats itself
    names_at = max(
        range(first), key=lambda at: (fullness[at], words[at], variety[at], at), default=None
    )
    if names_at is not None and fullness[names_at] < max(2, usual.sum() / 2):
        names_at = None

    if not numeric.any():
        if names_at is None or filled[names_at, 0]:  # else the names of all but an index
            names_at = first
        header = _text_has_names(cells.iloc[names_at:]) if header is None else header
    elif header is None:
        header = _has_names(cells, first, names_at, numeric, numbers, words)
    top_row = first if names_at is None else names_at
    body = cells.iloc[top_row + header :]
    names = cells.iloc[top_row].tolist() if header else [""] * cells.shape[1]
    if header and spaced and lengths[top_row] == width - 1:  # R and pandas leave the index unnamed
        names = ["", *names[:-1]]
    elif (
        header
        and lengths[top_row] == width - 1
        and body.iloc[:, 0].is_unique
        and numeric[-1] != numeric[-2]
    ):
        raise InputError(
            f"Line {cells.index[top_row]} has one name too few for the {width} columns."
        )

    width = max(width, lengths[top_row]) if header or spaced else int(np.median(lengths[top_row:]))
    _check_lengths(body, lengths[top_row + header :], width, grid, spaced)
    _check_totals(body)
    kept = (body != "").any().to_numpy() | [bool(name) for name in names]
    return (
        body.loc[:, kept],
        [name for name, keep in zip(names, kept, strict=True) if keep],
        top_row,
    )


def _has_names(
    cells: pd.DataFrame,
    first: int,
    names_at: int | None,
    numeric: np.ndarray,
    numbers: np.ndarray,
    words: np.ndarray,
) -> bool:
    if names_at is not None and words[names_at] > numbers[names_at]:
        return True
    at = first if names_at is None else names_at
    row, below = cells.iloc[at], cells.iloc[at + 1 : at + 2_000]
    given = [cell for cell in row if cell]
    if len(given) > 2 and given == [str(index) for index in range(len(given))]:  # as pandas writes
        return not (below.to_numpy() == row.to_numpy()).all(axis=1).any()
    # A word that its column never repeats, while all the others do repeat, looks like a name.
    texts = [cells.columns[index] for index in np.flatnonzero(~numeric) if row.iloc[index]]
    counts = [
        cells[column].str.lower().str.replace(r"\s", "", regex=True).value_counts()
        for column in texts
    ]
    odd_word = any(
        len(count) > 2
        and count.iloc[-2] > 2
        and count.get("".join(row[column].lower().split())) == 1
        for column, count in zip(texts, counts, strict=True)
    )
    years = [
        all(map(_YEAR.fullmatch, line[numeric])) for line in cells.iloc[at : at + 2].to_numpy()
    ]
    if odd_word or words[at] or (years == [True, False] and numeric.sum() > 1):
        raise _question(cells.index[at])
    return False


def _text_has_names(cells: pd.DataFrame) -> bool:
    """With no numbers to go by: names do not come again further down, and values do."""
    repeated = (cells.iloc[1:] == cells.iloc[0]).any()[cells.iloc[0] != ""]
    if repeated.any() and not repeated.all():
        raise _question(cells.index[0])
    return not repeated.any()


def _question(line: int) -> HeaderQuestion:
    return HeaderQuestion(
        f"Line {line} could be column names or data. Say which, with the header option."
    )


def _check_totals(body: pd.DataFrame) -> None:
    """Other statistics, or a footnote, may follow them."""
    for line, row in body.tail(_SUMMARY_ROWS).iterrows():
        words = row[(row != "") & ~numerals.fits(row.astype("str"))]
        for column, word in words.head(1).items():
            if _SUMMARY.fullmatch(word) and (body[column] == word).sum() == 1:
                raise InputError(f"Line {line} looks like a row of totals: remove it.")


def _check_lengths(
    body: pd.DataFrame, lengths: np.ndarray, width: int, grid: Grid, spaced: bool
) -> None:
    """A row of another length has its cells under the wrong names. Notes are mostly words."""
    if not grid.separator:
        return
    odd = np.flatnonzero((lengths > width) | (spaced & (lengths < width)))
    for at in odd[:MAX_PREAMBLE]:
        numbers = numerals.fits(body.iloc[at].astype("str"))
        if numbers[0] or numbers.sum() >= min(2, width - 1):
            raise InputError(
                f"Line {body.index[at]} has {lengths[at]} cells, but the table has {width} columns."
            )
