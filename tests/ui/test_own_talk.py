"""A talk's state and stored screens, without a browser."""

from nnlib import talks
from nnlib.ui.reports import Report
from nnlib.ui.session import Session
from nnlib.ui.state import State
from nnlib.ui.talking import offline, slides
from nnlib.ui.talking.screen import TalkScreen


def link_of(*screens):
    return talks.to_link(talks.Talk(slides=screens))


def test_undo_does_not_go_past_another_tabs_edit():
    session, mine = Session(), link_of(talks.Slide("car"))
    session.own_talk.earlier, session.own_talk.link = [link_of()], mine
    theirs = link_of(talks.Slide("car"), talks.Slide("forward"))
    session.take([Report(number=1, name="own_talk", value=theirs)])
    session.deliver()
    assert (session.own_talk.link, session.own_talk.earlier[-1]) == (theirs, mine)


def test_a_change_to_a_talk_that_was_emptied_meanwhile_is_dropped():
    state = State(talks.PATH, TalkScreen, {"talk": link_of()})
    state.receive(Report(name="set", setting="steps", value=10))
    assert not state.screen.tried


def test_a_file_names_the_settings_whose_menus_it_lacks():
    slide = talks.Slide("classifier", "steps=10&activation=tanh", controls=("activation",))
    options = offline.store(slides.showing(link_of(slide), 1))["options"]
    assert not options["controls"] and "tanh" in options["summary"].lower()
