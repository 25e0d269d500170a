"""`make screenshot`: save the README's animation, with the stage's own button."""

from pathlib import Path

from benchmarks import driver

_SCREEN = "classifier?hard=1&hidden=5&steps=20000"  # flat colours make a third of the bytes

with driver.serve() as app, driver.chromium() as browser:
    page = driver.open_page(browser, f"{app.url}/{_SCREEN}")
    page.wait_for_selector(driver.IDLE)
    page.get_by_role("button", name="Save", exact=True).click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Animation").click()
    saved.value.save_as(Path(__file__).with_name("classifier.gif"))
