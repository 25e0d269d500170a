"""Files for viewers to upload."""

import numpy as np

MARKUP = "<b>**x** :red[y] $z$ ![a](b.png) {0}"


def table(rows=90, seed=0):
    random = np.random.RandomState(seed)
    lines = [
        "{:.1f};{:.2f};{:.2f};{}".format(100 * kind + 15 * random.randn(), *random.randn(2), name)
        for kind, name in enumerate(["-1", "<i>c", "=1+1"])
        for _ in range(rows // 3)
    ]
    body = "\n".join([*lines, "NA;1;1;-1"]).replace(".", ",")
    return f"{MARKUP};b;c;kind\n{body}".encode("cp1252")


def two_columns(rows=60, seed=0):
    x, noise = np.random.RandomState(seed).rand(2, rows)
    return "".join(["x,y\n", *map("{:.3f},{:.3f}\n".format, x, x**2 + noise / 10)]).encode()
