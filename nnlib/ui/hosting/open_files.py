"""Each session holds four file descriptors, so the usual limit of 1,024 stops at 250 viewers."""

import sys

ENOUGH = 10_240  # the most that macOS allows


def allow_many() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(ENOUGH, hard)), hard))
