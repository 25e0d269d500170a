"""The same training in other libraries. Each function returns the work to time."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from nnlib import car, classifier
from nnlib.classifier.problem import pose
from nnlib.classifier.training import SNAPSHOTS, sizes_for
from nnlib.engine.blueprint import Layer
from nnlib.engine.starts import starting_layers

Work = Callable[[], Any]


def _problem(settings: classifier.Settings) -> tuple[list[Layer], np.ndarray, np.ndarray, int]:
    problem = pose(settings)
    layers = starting_layers(sizes_for(settings, problem), settings.start, settings.seed)
    targets = problem.targets(np.arange(len(problem.dataset))).astype(np.float32)
    return layers, problem.dataset.points.astype(np.float32), targets, len(problem.train)


def pytorch(steps: int) -> Work:
    """The circle recipe, by the lesson's reference."""
    from nnlib.classifier import reference

    inputs, targets = (each[: reference.TRAINING_ROWS] for each in reference.load_data())
    return lambda: reference.train(reference.build_model(), inputs, targets, steps)


def scikit_learn(settings: classifier.Settings) -> Work:
    from sklearn.neural_network import MLPRegressor

    _, points, targets, rows = _problem(settings)
    model = MLPRegressor(
        hidden_layer_sizes=settings.hidden,
        alpha=settings.l2
        * settings.batch_size
        / 2,  # it halves the error, and divides alpha by the batch
        batch_size=settings.batch_size,
        max_iter=settings.steps * settings.batch_size // rows,
        n_iter_no_change=settings.steps,
        shuffle=False,
    )

    def work() -> None:
        with warnings.catch_warnings(action="ignore"):
            model.fit(points[:rows], targets[:rows, 0])

    return work


def jax_scan(settings: classifier.Settings, flat: bool) -> Work:
    """The whole run in one compiled scan, with snapshots. `flat` gives Adam a single vector."""
    import jax
    import optax
    from jax import numpy as jnp

    layers, points, targets, rows = _problem(settings)
    start = [
        (jnp.asarray(weights.T, "float32"), jnp.asarray(biases, "float32"))
        for weights, biases in layers
    ]
    looped = [jnp.asarray(np.tile(each[:rows], (2, 1))) for each in (points, targets)]
    adam = optax.adam(settings.learning_rate)
    adam = optax.flatten(adam) if flat else adam

    def loss(parameters: Any, values: Any, wanted: Any) -> Any:
        for weights, biases in parameters[:-1]:
            values = getattr(jax.nn, settings.activation)(values @ weights + biases)
        error = jnp.mean((values @ parameters[-1][0] + parameters[-1][1] - wanted) ** 2)
        return error + settings.l2 / 2 * sum(jnp.sum(weights**2) for weights, _ in parameters)

    def step(state: Any, number: Any) -> tuple[Any, None]:
        parameters, averages = state
        first = number * settings.batch_size % rows
        batch = (jax.lax.dynamic_slice_in_dim(each, first, settings.batch_size) for each in looped)
        changes, averages = adam.update(jax.grad(loss)(parameters, *batch), averages)
        return (optax.apply_updates(parameters, changes), averages), None

    def stretch(state: Any, numbers: Any) -> tuple[Any, Any]:
        state, _ = jax.lax.scan(step, state, numbers)
        return state, (state[0], loss(state[0], points, targets))

    numbers = jnp.arange(settings.steps // SNAPSHOTS * SNAPSHOTS).reshape(SNAPSHOTS, -1)
    run = jax.jit(
        lambda parameters: jax.lax.scan(stretch, (parameters, adam.init(parameters)), numbers)[1]
    )
    return lambda: float(run(start)[1][-1])


def car_reference(settings: car.Settings) -> Work:
    from nnlib.car.export import script

    reference: dict[str, Any] = {"__name__": "reference"}
    exec(script(settings), reference)
    sand, rng = car.sand_map(settings.map), np.random.default_rng(settings.seed)
    return lambda: reference["train"](reference["QNetwork"](settings.sizes), sand, rng)


def stable_baselines(settings: car.Settings) -> Work:
    from stable_baselines3 import DQN

    from nnlib.car.gym import CarEnv

    def work() -> None:
        agent = DQN(
            "MlpPolicy",
            CarEnv(settings),
            learning_rate=settings.learning_rate,
            buffer_size=settings.replay_size,
            learning_starts=100,
            batch_size=settings.batch_size,
            gamma=settings.discount,
            train_freq=settings.learn_every,
            policy_kwargs={"net_arch": list(settings.hidden), "optimizer_kwargs": {"fused": True}},
            device="cpu",
        )
        agent.learn(settings.steps)

    return work
