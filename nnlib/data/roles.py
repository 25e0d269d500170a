"""Which column is the label, which ones a network should not learn from, and why."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from nnlib.data import columns, numerals
from nnlib.data.dataset import Dataset
from nnlib.data.layout import mostly_numbers, sample

FEW_CLASSES, MAX_CATEGORIES = 10, 50
IDENTIFIER = "it identifies the rows"

_ALWAYS_LABELS = "label", "target"
_LABELS = "y", "outcome", "survived", "exited", "churn", "species", "diagnosis", "class"
_PERHAPS_LABELS = "default", "variety", "result", "passed", "category"
_IDENTIFIER_NAME = re.compile(
    r"(?i:index|#|row ?(names?)?|unnamed: 0|(.*[\W_])?(id|no\.?|nr\.?|number)|id[\W_].*"
    r"|(row|customer|client|user|passenger|patient|student|employee)(id|number))"
    r"|.*[a-z](Id|ID|No|Number)"
)
_NEARLY_ALL = 0.9
_NO_FLUKE = 20  # in fewer rows, a column can match the label by chance
_GLANCE = 50  # rows, in which nearly every column shows that it does not


def named_labels(cells: pd.DataFrame, names: Sequence[str]) -> list[str]:
    """Those of `names` that are conventional for a label, the likeliest first."""
    words = [*_ALWAYS_LABELS, *_LABELS, *_PERHAPS_LABELS]
    if "x" in map(str.lower, cells):
        words.remove("y")
    return [
        name
        for word in words
        for name in names
        if name.lower() == word
        and (word in (*_ALWAYS_LABELS, "y") or columns.distinct(cells[name]) <= FEW_CLASSES)
    ]


def settles(named: list[str], last: str) -> bool:
    return len(named) == 1 and (named[0].lower() not in _PERHAPS_LABELS or named[0] == last)


def has_many_values(values: np.ndarray) -> bool:
    """Whether numbers are amounts to predict, and not names of classes."""
    kinds = np.unique(values)
    measured = (kinds != kinds.round()).any() and len(kinds) > max(2, len(values) / 2)
    return len(kinds) > FEW_CLASSES or bool(measured)


def flaw(cells: pd.Series, numeric: bool) -> str:
    """Why a column is no use as a feature; empty if it is of use."""
    if numeric and sample(cells).nunique() > 1:
        return ""
    present = cells[~numerals.missing(cells, numeric)]
    values = columns.distinct(present)
    if values < 2:
        return "it has only one value" if values else "it is empty"
    if numeric or values <= min(max(FEW_CLASSES, len(present) / 2), MAX_CATEGORIES, len(cells) - 1):
        return ""
    if mostly_numbers(present):
        return (
            f"it mixes numbers with text such as “{present[~numerals.fits(present)].iloc[0][:40]}”"
        )
    if values >= _NEARLY_ALL * len(present):
        return IDENTIFIER
    return f"its {values:,} different values are too many for categories"


def numbers_the_rows(cells: pd.Series, heading: str, has_header: bool) -> bool:
    """Under a heading such as `id`, or none, distinct whole numbers; with no header, 1, 2, 3..."""
    if not (_IDENTIFIER_NAME.fullmatch(heading) if heading else cells.name == "column 1"):
        return False
    values = numerals.parse(cells, ".")
    if has_header:
        return len(np.unique(values[values == values.round()])) >= max(2, _NEARLY_ALL * len(cells))
    return len(values) > 10 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def is_copy(cells: pd.Series, labels: pd.Series) -> bool:
    """Whether a column is the classes under other names, as `alive` is for `survived`."""
    first = set(zip(cells.head(_GLANCE).tolist(), labels.head(_GLANCE).tolist(), strict=True))
    first = {pair for pair in first if not any(each.lower() in numerals.MISSING for each in pair)}
    if not _match_one_to_one(first) or cells.head(1_000).nunique() > FEW_CLASSES + 1:
        return False
    known = ~numerals.missing(cells, False) & ~numerals.missing(labels, False)
    pairs = pd.DataFrame({"cell": cells[known], "label": labels[known]}).drop_duplicates()
    enough = known.sum() >= max(_NO_FLUKE, 4 * len(pairs))
    return bool(enough and len(pairs) > 1 and _match_one_to_one(pairs.to_numpy().tolist()))


def _match_one_to_one(pairs: Collection[Sequence[str]]) -> bool:
    return all(len(set(side)) == len(pairs) for side in zip(*pairs, strict=True))


def giveaways(dataset: Dataset) -> list[str]:
    """The columns from which alone the label follows, in every row that has them."""
    return [
        column.name
        for column, (_, values) in zip(dataset.columns, dataset.cells(), strict=True)
        if _gives_away(values, dataset, ~dataset.gaps[:, dataset.spans[column.name].start])
    ]


def _gives_away(values: np.ndarray, dataset: Dataset, known: np.ndarray) -> bool:
    values, is_text = values[known], values.dtype.kind == "U"
    labels = (dataset.labels if dataset.regression else dataset.class_index)[known]
    if len(values) < _NO_FLUKE or np.ptp(labels) == 0:
        return False
    if dataset.regression:
        return (
            not is_text and np.ptp(values) > 0 and abs(np.corrcoef(values, labels)[0, 1]) > 0.9999
        )
    by_class = pd.Series(values).groupby(labels)
    if is_text:
        kinds = len(pd.unique(values))
        return by_class.nunique().sum() == kinds <= len(values) / 4
    ranges = by_class.agg(["min", "max"]).sort_values("min").to_numpy()
    return bool((ranges[:-1, 1] < ranges[1:, 0]).all())
