"""`make screenshot`: photograph the classifier page for the README."""

from pathlib import Path

from benchmarks import driver

with driver.serve() as app, driver.chromium() as browser:
    page = driver.open_page(browser, f"{app.url}/classifier")
    page.wait_for_selector(driver.IDLE)
    page.wait_for_timeout(1_000)  # for the fonts and the last transitions
    page.screenshot(path=Path(__file__).with_name("classifier.png"))
