"""Frame times of the atlas of the default model, in Chromium with no GPU.

The map is dragged or zoomed once in every frame. A frame's time runs from one to the next, so it
holds painting and compositing, and the screen's 16.7 ms is the least that it can be.
"""

import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from benchmarks.driver import Server, chromium, settle
from benchmarks.measure import Row

SCREENS = ((1366, 768, 1), (1920, 1080, 1), (1440, 900, 2))  # width, height and pixel ratio
_FRAMES = """async (canvas, wheel) => {
  const box = canvas.getBoundingClientRect(), times = [];
  const at = { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2, pointerId: 1 };
  for (let i = 0; i < 70; i++) {
    const moved = { ...at, clientX: at.clientX + 90 * Math.sin(i / 11) };
    if (wheel) canvas.dispatchEvent(new WheelEvent("wheel", { ...at, deltaY: wheel }));
    else canvas.dispatchEvent(new PointerEvent("pointermove", moved));
    await new Promise(requestAnimationFrame);
    times.push(performance.now() / 1000);
  }
  return times;
}"""


def run(corpus: Path) -> list[Row]:
    rows = []
    with tempfile.TemporaryDirectory() as data, Server(Path(data)) as server, chromium() as browser:
        for width, height, ratio in SCREENS:
            size = {"width": width, "height": height}
            page = browser.new_page(viewport=size, device_scale_factor=ratio)
            page.goto(f"{server.url}/map")
            settle(page)
            page.wait_for_timeout(1_000 if rows else 15_000)  # the server warms up
            rows += measure(page, f"{width} × {height} at {ratio}x")
            page.close()
    return rows


def measure(page: Page, screen: str) -> list[Row]:
    rows, canvas = [], page.locator(".atlas canvas")
    for job, wheel in (("Pan all 32,000 words", 0), ("Zoom in", -9), ("Pan when zoomed in", 0)):
        before = page.url
        canvas.hover()
        page.mouse.down()
        frames = np.diff(canvas.evaluate(_FRAMES, wheel))
        canvas.dispatch_event("pointercancel", {"pointerId": 1})
        page.mouse.up()
        page.wait_for_function("url => location.href !== url", arg=before)  # so it did move
        note = f"mean a frame; 95% take under {1_000 * np.percentile(frames, 95):.0f} ms"
        rows.append(Row(f"{job}, {screen}", float(frames.mean()), None, "0.033 s", note))
    return rows
