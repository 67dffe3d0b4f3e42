"""Follow docs/tutorial.md in Chromium, and take its screenshots and the README's again.

python -m benchmarks.tutorial alice.txt
"""

import io
import re
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from benchmarks.driver import ROOT, Server, chromium, link_to, settle

WIDTH, HEIGHT = 1366, 768


def shoot(page: Page, name: str, height: int = HEIGHT, width: int = WIDTH) -> None:
    """The screen from its top left corner, in 256 colors to keep the file small."""
    page.mouse.move(0, 0)
    settle(page)
    shot = page.screenshot(clip={"x": 0, "y": 0, "width": width, "height": height})
    picture = Image.open(io.BytesIO(shot)).convert("RGB")
    picture.quantize(256, Image.Quantize.FASTOCTREE).save(ROOT / "docs" / f"{name}.png")


def add_to_report(page: Page) -> None:
    page.get_by_role("button", name="Add to report").first.click()
    toast = page.get_by_test_id("stToast")
    toast.first.wait_for()
    toast.last.wait_for(state="detached")


def go(page: Page, title: str) -> None:
    link_to(page, title).click()
    settle(page)


def follow(page: Page, novel: Path) -> None:
    shoot(page, "screenshot")
    page.get_by_role("button", name="Use your own text").click()
    page.locator("input[type=file]").set_input_files(novel)
    page.get_by_text("Questions to ask next").wait_for()
    shoot(page, "tutorial/findings", 655)
    add_to_report(page)

    go(page, "Neighbors")
    page.get_by_role("textbox").first.fill("tea")
    page.keyboard.press("Enter")
    shoot(page, "tutorial/neighbors", 640, 905)
    add_to_report(page)

    go(page, "Compare models")
    shoot(page, "tutorial/compare")
    add_to_report(page)

    go(page, "Models")
    page.get_by_role("radio", name="Skip-gram").click()
    shoot(page, "tutorial/build", 530)
    page.get_by_role("button", name="Build Skip-gram").click()
    page.get_by_text(re.compile("Active model: .* Skip-gram")).wait_for()
    go(page, "Compare models")
    print(page.locator(".st-key-finding").inner_text())

    go(page, "Report")
    page.get_by_label("Title", exact=True).first.fill("Tea in Wonderland")
    page.keyboard.press("Enter")
    shoot(page, "tutorial/report")
    with page.expect_download() as download:
        page.get_by_role("button", name="HTML").click()
    print(f"{download.value.suggested_filename}: {download.value.path().stat().st_size:,} bytes")


def main(novel: str) -> None:
    with tempfile.TemporaryDirectory() as data, Server(Path(data)) as server, chromium() as browser:
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        page.set_default_timeout(120_000)
        page.goto(server.url)
        follow(page, Path(novel))


if __name__ == "__main__":
    main(*sys.argv[1:])
