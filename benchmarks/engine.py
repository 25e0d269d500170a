"""Training speed beside JAX, PyTorch, scikit-learn and Stable-Baselines3, on one core."""

import itertools
import os
from functools import partial

from benchmarks import peak, peers
from benchmarks.report import figure, race, seconds
from nnlib import car, classifier

# Lets XLA compile a small loop as one function, which makes JAX's circle three times faster.
_XLA = "--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=100000000"
_SHAPES = (8, 8), (32, 32), (64, 64), (8,) * 6
_SLOW_PEER_STEPS = 3_500
# At width 64 the ceiling leaves no room for 2x, so the target is to hold this lead, by batch.
_WIDE_LEADS = {"relu": {10: 1.4, 30: 1.4, 128: 1.3}, "tanh": {10: 1.3, 30: 1.3, 128: 1.2}}


def main() -> None:
    os.environ.update(XLA_FLAGS=f"{_XLA} --xla_cpu_multi_thread_eigen=false", OMP_NUM_THREADS="1")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    import torch

    torch.set_num_threads(1)
    recipe = classifier.Settings()
    figure("Our first call, with loading or compiling", seconds(classifier.train), unit="s")
    _beside_jax("Circle recipe", recipe, 4)

    # These peers take the same time over every step, so a twentieth of the run is timed.
    part = recipe.replace(steps=_SLOW_PEER_STEPS)
    sweep = partial(classifier.sweep, classifier.map_of(recipe))
    ours, in_torch, in_sklearn, mapped = race(
        classifier.train, peers.pytorch(part.steps), peers.scikit_learn(part), sweep, rounds=4
    )
    in_torch, in_sklearn = (each * recipe.steps / part.steps for each in (in_torch, in_sklearn))
    figure("Circle recipe, beside PyTorch", in_torch / ours, least=500, detail=f"{in_torch:.1f} s")
    figure(
        "Circle recipe, beside scikit-learn",
        in_sklearn / ours,
        least=100,
        detail=f"{in_sklearn:.1f} s",
    )
    figure(
        "8 x 8 map, over one PyTorch run", mapped / in_torch, most=0.33, detail=f"{mapped:.1f} s"
    )

    for hidden, activation, batch in itertools.product(_SHAPES, ("relu", "tanh"), (10, 30, 128)):
        steps = 6_000 if hidden[0] == 64 and batch == 128 else 12_000
        settings = classifier.Settings(
            hidden=hidden, activation=activation, batch_size=batch, start="xavier", steps=steps
        )
        name = f"2-{'-'.join(map(str, hidden))}-1 {activation}, batch {batch}"
        _beside_jax(name, settings, _WIDE_LEADS[activation][batch] if hidden[0] == 64 else 2)

    course = car.Settings(**car.RECIPES["course"])
    short = course.replace(steps=2_000)
    rivals = peers.stable_baselines(short), peers.car_reference(short)
    ours, theirs, plain = race(partial(car.train, course), *rivals, rounds=4)
    ours, theirs, plain = ours / course.steps, theirs / short.steps, plain / short.steps
    detail = f"{ours * 1e6:.1f} against {theirs * 1e6:.0f} us a step"
    figure("Car, course recipe, beside Stable-Baselines3", theirs / ours, least=100, detail=detail)
    figure(
        "Car, course recipe, beside PyTorch", plain / ours, detail=f"{plain * 1e6:.0f} us a step"
    )


def _beside_jax(name: str, settings: classifier.Settings, target: float) -> None:
    rivals = [peers.jax_scan(settings, flat) for flat in (False, True)]
    first_call = seconds(rivals[0])
    if abs(rivals[1]() / classifier.train(settings).loss - 1) > 0.1:
        raise RuntimeError(f"{name}: JAX reached another loss, so this is not the same work.")
    ours, *theirs = race(partial(classifier.train, settings), *rivals, rounds=5)
    to_us = 1e6 / settings.steps
    steps = f"{ours * to_us:.2f} against {min(theirs) * to_us:.1f} us a step"
    floor = _multiply_adds(settings) / peak.multiply_adds_a_second()
    ceiling = f"ceiling {min(theirs) / floor:.2f}x"
    detail = f"{steps}; {ceiling}; JAX compiled in {first_call - theirs[0]:.1f} s"
    figure(f"{name}, beside JAX", min(theirs) / ours, least=target, detail=detail)


def _multiply_adds(settings: classifier.Settings) -> int:
    """In a run's products: forward, for the gradients, and back through all but the first layer."""
    first, *later = (a * b for a, b in itertools.pairwise((2, *settings.hidden, 1)))
    return (2 * first + 3 * sum(later)) * settings.batch_size * settings.steps
