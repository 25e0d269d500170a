"""The classifier's sentence: what to look at, or what is wrong and which cure was seen to help."""

from collections.abc import Callable
from functools import partial

from nnlib import classifier
from nnlib.classifier.diagnosis import Diagnosis
from nnlib.classifier.view.screen import Screen
from nnlib.ui import uploads, work
from nnlib.ui.page import Page
from nnlib.ui.staging import Button

_LEADS = {
    "network": "Each neuron's map is one simple pattern, and the boundary is their weighted sum.",
    "hidden": "Hidden layers bend the grid, since the output can draw only straight lines.",
    "gradients": "A layer learns from the gradient that reaches it, back from the output.",
}


def lead(screen: Screen) -> str:
    if screen.is_changing:
        return f"The sliders by the picture now change only what follows step {screen.since:,}."
    return _LEADS[screen.view]


def give_verdict(page: Page[Screen], trained: work.Done[classifier.Run]) -> Callable[[], None]:
    """Say what is known now. The function returned tries the cures, once the page is all sent."""
    if page.screen.edits or page.screen.off:
        page.verdict("This is the trained network with your edits.")
    elif uploads.current(page.state, "model"):
        page.verdict("This is your loaded model, as it was saved, on the data in view.")
    elif page.wants_verdict and (found := page.compute(classifier.diagnose, trained).value):
        if not work.is_known(classifier.advise, trained, page.screen.hide):
            _without_cure(page, found)
            return page.unless_crowded(partial(_advise, page, trained, found))
        _advise(page, trained, found)
    return lambda: None


def _advise(page: Page[Screen], trained: work.Done[classifier.Run], found: Diagnosis) -> None:
    advice = work.compute(classifier.advise, trained, page.screen.hide).value
    if not advice or not advice.changes:
        _without_cure(page, found._replace(sentence=(advice or found).sentence))
        return
    changes = [(Screen.control(name), value) for name, value in advice.changes.items()]
    listed = "; ".join(f"{control.label} {control.describe(value)}" for control, value in changes)
    cure = Button(advice.action, {"name": "set", "changes": advice.changes}, listed)
    page.verdict(advice.sentence, alarm=True, button=cure)


def _without_cure(page: Page[Screen], found: Diagnosis) -> None:
    """A low score may be all that noise allows, and a penalty silences spare ReLUs: no alarm."""
    page.verdict(found.sentence, alarm=found.kind not in ("low", "dead"))
