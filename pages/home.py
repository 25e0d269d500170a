"""What Neural Lab is, and the five lessons as one path."""

import streamlit as st

from nnlib import talks
from nnlib.lessons import LESSONS
from nnlib.ui import navigation, player, session, work
from nnlib.ui.hosting import warmup
from nnlib.ui.sheet import frame

navigation.ensure_routed()
session.open_home()
with frame():
    st.title("Neural Lab", anchor=False)
    st.markdown(
        "Five lessons, from one neuron to a car that teaches itself to drive.  \n"
        "Drag a slider and the trained result follows. "
        "Rewind to any step, and see the arithmetic behind any number."
    )
    with st.container(key="card_lecture", border=True, gap=None):
        lecture = talks.built_in()
        navigation.to_talk("lecture", f"**The lecture: {lecture.title}**")
        st.markdown(f"{len(lecture.slides)} screens for a clicker, with every slider live.")
    columns, status = st.columns(len(LESSONS)), st.empty()
    st.caption(
        "The lessons draw on a Danish classroom exercise, DataCamp's *Introduction to Deep "
        "Learning in Python*, Michael Nielsen's *Neural Networks and Deep Learning*, a "
        "Chinese-language TensorFlow 1 tutorial and Udemy's *Artificial Intelligence A-Z*."
    )

pictures = []
for number, (lesson, column) in enumerate(zip(LESSONS, columns, strict=True), 1):
    with column.container(key=f"card_{lesson.path}", border=True, height="stretch"):
        label = f"**{number}\\. {lesson.title}**"
        navigation.link(lesson, label=label, icon=":material/arrow_forward:", icon_position="right")
        pictures.append(st.container(height=220, border=False))
        st.markdown(lesson.summary)

for lesson, picture in zip(LESSONS, pictures, strict=True):
    packed = work.compute(warmup.preview, lesson.path, status=status).value
    with picture:
        player.show(f"preview_{lesson.path}", packed)
