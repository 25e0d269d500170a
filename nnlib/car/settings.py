"""What a viewer can change about the car's training."""

from typing import Annotated, Any

from pydantic import Field

from nnlib.car.maps import MAPS
from nnlib.car.policy import POLICIES
from nnlib.car.world import REWARDS, SENSES
from nnlib.data.drawing import Drawing
from nnlib.settings import BaseSettings, Control, Seed, even_stops, log_stops

MAX_DEPTH = 4
_WIDTHS = (1, 2, 3, 4, 6, 8, 12, 16, 20, 30, 48, 64, 96, 128)


class Settings(BaseSettings):
    """The defaults are the tuned recipe; `Settings(**RECIPES["course"])` is the course's."""

    learning_rate: Annotated[
        float,
        Control("Learning rate", "The size of Adam's steps.", log_stops(1e-6, 1, (1, 3))),
    ] = 0.01
    hidden: Annotated[
        tuple[int, ...],
        Field(min_length=1, max_length=MAX_DEPTH),
        Control("Hidden size", "Neurons in each hidden layer.", _WIDTHS, costly=True, layers=True),
    ] = (30,)
    steps: Annotated[
        int,
        Control(
            "Steps",
            "Moves that the car makes while it learns.",
            log_stops(10, 1_000_000, (1, 2, 3, 5)),
            costly=True,
        ),
    ] = 20_000
    seed: Seed = 0

    map: Annotated[str, Control("Map", choices=MAPS)] = "dunes"
    drawing: Drawing = ""
    senses: Annotated[
        str,
        Control(
            "Senses",
            "On the way back, place and heading are of the map turned round.",
            choices={name: senses.label for name, senses in SENSES.items()},
        ),
    ] = "near"
    restart_every: Annotated[
        int,
        Control(
            "Steps between random restarts",
            "Dropping the car somewhere new shows it the whole map. 0 is never.",
            (0, 20, 50, 100, 200, 500, 1_000, 5_000),
        ),
    ] = 100
    reward: Annotated[str, Control("Reward", choices=REWARDS)] = "progress"
    sand_penalty: Annotated[float, Control("Sand penalty", stops=(0, 0.1, 0.2, 0.5, 1, 2, 5))] = 1
    edge_penalty: Annotated[float, Control("Edge penalty", stops=(0, 0.1, 0.2, 0.5, 1, 2, 5))] = 1

    discount: Annotated[
        float,
        Control(
            "Discount",
            "How much the next step's value counts. At 0 only the next reward matters.",
            (0, 0.3, 0.5, 0.7, 0.8, 0.85, 0.9, 0.95, 0.97, 0.98, 0.99),
        ),
    ] = 0.95
    batch_size: Annotated[int, Control("Batch size", stops=(1, 4, 16, 32, 64, 100, 128, 256))] = 64
    replay_size: Annotated[
        int, Control("Replay size", "Steps kept in memory.", log_stops(1, 100_000, (1,)))
    ] = 100_000
    learn_every: Annotated[int, Control("Steps between updates", stops=(1, 2, 4, 8, 16))] = 2
    target_every: Annotated[
        int,
        Control(
            "Updates between target network copies",
            "Targets come from an older copy of the network. 1 is no target network.",
            log_stops(1, 5_000),
        ),
    ] = 20
    double: Annotated[
        bool, Control("Double DQN", "One network picks the next action and the other values it.")
    ] = True
    rate_fades: Annotated[
        bool, Control("Fade the learning rate", "In a straight line, to 5% at the last step.")
    ] = True
    keep_best: Annotated[
        bool,
        Control(
            "Keep the best brain",
            "Q-learning wobbles. Late brains take validation drives on the training map, "
            "and the one that earns most is kept.",
        ),
    ] = True

    policy: Annotated[str, Control("Action rule", choices=POLICIES)] = "epsilon"
    epsilon: Annotated[
        float,
        Control(
            "Epsilon",
            "The share of random moves at first. It fades to a twentieth of that by halfway.",
            even_stops(0, 1, 0.05),
        ),
    ] = 0.2
    temperature: Annotated[
        float,
        Control(
            "Temperature",
            "Multiplies the Q-values before softmax, as in the course: higher is surer. "
            "Test drives use it too, unless the action rule is argmax.",
            log_stops(0.1, 1_000),
        ),
    ] = 1_000

    @property
    def sizes(self) -> list[int]:
        return [SENSES[self.senses].inputs, *self.hidden, 3]


RECIPES: dict[str, dict[str, Any]] = {
    "tuned": {},
    "goal": {
        "reward": "goal",
        "sand_penalty": 0.1,
        "edge_penalty": 0.1,
        "senses": "position",
        "hidden": (32, 32),
        "steps": 150_000,
        "learning_rate": 0.002,
        "discount": 0.99,
        "batch_size": 32,
        "learn_every": 4,
        "target_every": 100,
        "keep_best": False,
    },
    "course": {
        "learning_rate": 0.001,
        "restart_every": 0,
        "reward": "course",
        "batch_size": 100,
        "learn_every": 1,
        "target_every": 1,
        "rate_fades": False,
        "keep_best": False,
        "double": False,
        "discount": 0.9,
        "policy": "softmax",
        "temperature": 100,
    },
    "walls": {
        "map": "walls",
        "learning_rate": 0.003,
        "senses": "position",
        "hidden": (32, 32),
        "steps": 300_000,
        "discount": 0.99,
    },
}
