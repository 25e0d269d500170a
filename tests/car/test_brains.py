import io
from fractions import Fraction

import pytest
import torch
from torch import nn

from nnlib import car


def saved(contents, **options):
    file = io.BytesIO()
    torch.save(contents, file, **options)
    return file.getvalue()


def course_network():
    return nn.ModuleDict({"fc1": nn.Linear(5, 30), "fc2": nn.Linear(30, 3)})


def with_tensor(name, tensor):
    return saved({"state_dict": course_network().state_dict() | {name: tensor}})


def test_a_saved_brain_opens_the_way_the_course_opens_it(tmp_path):
    model, path = car.train().model, tmp_path / "last_brain.pth"
    car.save_brain(model, path)
    checkpoint, theirs = torch.load(path, weights_only=True), course_network()
    optimizer = torch.optim.Adam(theirs.parameters(), lr=0.001)
    theirs.load_state_dict(checkpoint["state_dict"])
    optimizer.load_state_dict(checkpoint["optimizer"])
    assert torch.equal(theirs["fc2"].weight, model.fc2.weight)
    theirs["fc2"](theirs["fc1"](torch.ones(5))).sum().backward()
    optimizer.step()
    assert not torch.equal(theirs["fc2"].weight, model.fc2.weight)
    assert (car.drive(car.load_brain(path)).path == car.drive(model).path).all()


@pytest.mark.parametrize("zipped", [True, False])
def test_renamed_and_resized_layers_load(zipped):
    model = nn.Sequential(
        nn.Linear(5, 7), nn.ReLU(), nn.Linear(7, 4, bias=False), nn.ReLU(), nn.Linear(4, 3)
    )
    brain = car.load_brain(
        saved({"state_dict": model.state_dict()}, _use_new_zipfile_serialization=zipped)
    )
    states = torch.linspace(-1, 1, 30).reshape(6, 5)
    torch.testing.assert_close(brain(states), model(states))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (saved({"state_dict": Fraction(1, 2)}), "not safe"),
        (saved({"state_dict": course_network().state_dict()})[:900], "damaged"),
        (b"", "damaged"),
        (bytes(5_000_001), "too large"),
        (with_tensor("fc1.weight", torch.zeros(1).expand(10**5, 10**5)), "too large"),
        (with_tensor("fc1.bias", torch.full((30,), torch.nan)), "not finite"),
        (with_tensor("fc1.weight", torch.zeros(30, 4)), "takes 4 inputs"),
        (with_tensor("fc2.weight", torch.zeros(3, 29)), "do not fit"),
        (saved(nn.Linear(5, 2).state_dict()), "gives 2 Q-values"),
        (saved([1, 2]), "dictionary"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_a_message_naming_the_cause(content, cause):
    with pytest.raises(ValueError, match=cause):
        car.load_brain(content)
