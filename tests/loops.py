import asyncio
from concurrent.futures import ThreadPoolExecutor


def run_apart(coroutine):
    """Playwright may have a loop running in this thread."""
    with ThreadPoolExecutor(1) as apart:
        return apart.submit(asyncio.run, coroutine).result()
