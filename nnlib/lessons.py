"""The lessons, in the order in which they are taught."""

from typing import NamedTuple


class Lesson(NamedTuple):
    path: str  # its URL path, its file in pages/ and its folder in nnlib/
    title: str
    summary: str
    opens_fragments: bool = False  # takes what follows a # in any page's address

    @property
    def file(self) -> str:
        return f"pages/{self.path}.py"


LESSONS = (
    Lesson("perceptron", "Perceptron", "One neuron finds a line by correcting its mistakes."),
    Lesson("forward", "Forward propagation", "Neurons in layers: follow every number by hand."),
    Lesson("descent", "Gradient descent", "Step downhill on the loss, until a curve fits."),
    Lesson(
        "classifier",
        "Classifier",
        "Gradient descent bends the line round a circle.",
        opens_fragments=True,
    ),
    Lesson("car", "DQN car", "No labels, only rewards: a network learns to drive."),
)
