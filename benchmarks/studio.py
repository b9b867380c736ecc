"""Times the Studio in a browser, on a copy of classic-d20 that is filled up to 3,000 abilities."""

import shutil
import socket
import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from itertools import count, cycle, islice
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from rulebard.server.house import House
from rulebard.server.serving import HouseServer
from rulebard.server.settings import Settings

ABILITIES, REPEATS = 3000, 7
# Until the frame after the change has been painted.
SIFT = """async ([label, values]) => {
  const control = document.querySelector(`#sift [aria-label=${label}]`), times = [];
  for (const value of values) {
    const start = performance.now();
    control.value = value;
    control.dispatchEvent(new Event(label === "Search" ? "input" : "change"));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    times.push(performance.now() - start);
  }
  return times;
}"""


def large_world(house: House) -> str:
    document = house.studio.anywhere("classic-d20").document
    own = document["abilities"]
    models = islice(cycle(own), ABILITIES - len(own))
    more = [{**each, "id": f"{each['id']}_x{n}", "name": f"{each['name']} {n}"} for n, each in enumerate(models)]
    return house.studio.create({**document, "id": "large", "abilities": [*own, *more]}, "").id


def timed(work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return (time.perf_counter() - start) * 1000

    return statistics.median(once() for _ in range(REPEATS))


def measure(page: Page, world: str) -> dict[str, float]:
    numbers = count(2)

    def open_list() -> None:
        page.goto(f"/studio/worlds/{world}/abilities")
        page.locator("#rows li").first.wait_for()

    def edit() -> None:
        with page.expect_response("**/preview"):
            page.locator("#editor").get_by_label("Description", exact=True).fill(f"Edit {next(numbers)}.")

    def save() -> None:
        page.locator("#editor").get_by_label("Description", exact=True).fill(f"Edit {next(numbers)}.")
        with page.expect_response("**/edits"):
            page.keyboard.press("Control+s")
        page.locator("#editor footer .primary:enabled").wait_for()

    figures = {"Open the list": timed(open_list)}
    typed = ["fireball"[:length] for length in (*range(1, 9), *range(7, -1, -1))]
    figures["A keystroke in its search"] = statistics.median(page.evaluate(SIFT, ["Search", typed]))
    figures["Sort it"] = statistics.median(page.evaluate(SIFT, ["Sort", ["name", "newest", "level"] * 3]))
    page.route("**/appraisal", lambda route: route.abort())  # it has figures of its own
    page.goto(f"/studio/worlds/{world}/abilities?path=abilities&path=fireball")
    page.locator(".said").wait_for()
    figures["From an edit to its sentence, with the 250 ms wait for more typing"] = timed(edit)
    figures["Save, which audits the whole world"] = timed(save)
    return figures


def main() -> None:
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        house, listener = House(Settings(home=Path(home), database_url=None)), socket.create_server(("127.0.0.1", 0))
        world, server = large_world(house), HouseServer(house)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(base_url=f"http://127.0.0.1:{listener.getsockname()[1]}")
            page.set_default_timeout(30_000)
            page.goto(f"/host?token={house.host_token}")
            print(f"| With {ABILITIES:,} abilities | Median |\n|---|---|")
            for name, milliseconds in measure(page, world).items():
                print(f"| {name} | {milliseconds:.0f} ms |")
        finally:
            server.should_exit = True
            thread.join()


if __name__ == "__main__":
    main()
