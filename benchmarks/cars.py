"""The goal recipe's time, and how often the default car falls short on maps that are new to it."""

from benchmarks.report import figure, race
from nnlib import car
from nnlib.car import diagnosis
from nnlib.car.maps import random_map

MAPS, SEEDS = range(1_000, 1_050), range(10)


def main() -> None:
    goal, default = race(lambda: car.train(car.Settings(**car.RECIPES["goal"])), car.train)
    detail = f"{goal:.2f} s and {default:.2f} s"
    figure("Car, goal recipe's time over the default's", goal / default, most=10, detail=detail)

    short, jams = list[bool](), list[bool]()  # whether each is offered a better seed
    for sand in map(random_map, MAPS):
        for seed in SEEDS:
            run = car.train(car.Settings(seed=seed), sand)
            drive = car.drive(run.checkpoints[-1], sand, settings=run.settings)
            if drive.trips < 32:
                tried = diagnosis.may_be_unlucky(run, drive)
                short.append(tried and bool(diagnosis.better_seed(run, drive, sand)))
                if diagnosis.jam_in(drive):
                    jams.append(short[-1])
    for name, offers in ("Car runs under 32 trips", short), ("Car runs that jam", jams):
        detail = f"{len(offers)} runs; a better seed is offered for {sum(offers)}"
        figure(name, 100 * len(offers) / (len(MAPS) * len(SEEDS)), unit="%", detail=detail)
