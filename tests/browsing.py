"""Drives the HTML viewer as a user does. Points are in the drawing's own coordinates."""

import csv
import io
import shutil

import numpy as np
import pytest
from firefox import until
from PIL import Image

from cadvision.visualization.viewer import write_viewer

DESKTOP = dict(viewport=dict(width=1200, height=720))
PHONE = dict(viewport=dict(width=390, height=664), has_touch=True)


def program(name):
    return shutil.which(name) or shutil.which(f"{name}-esr") or pytest.skip(f"{name} is not installed")


class Viewer:
    """One tab, which shows one result after another. ``faults`` has its errors and what it fetched."""

    def __init__(self, page, device, folder, faults):
        self.page, self.device, self.folder, self.faults = page, device, folder, faults

    def open(self, plan):
        write_viewer(plan, self.folder / "kitchen.html")
        self.page.set_viewport_size(self.device["viewport"])
        self.page.goto((self.folder / "kitchen.html").as_uri())
        return self

    def reset(self):
        self.page.evaluate("() => localStorage.clear()")

    def text(self, selector):
        return " ".join(self.page.evaluate("at => document.querySelector(at).innerText", selector).split())

    def texts(self, selector):
        return self.page.evaluate(
            "at => [...document.querySelectorAll(at)].map(e => e.textContent)", selector
        )

    def box(self, selector):
        box = self.page.evaluate(
            "at => document.querySelector(at).getBoundingClientRect().toJSON()", selector
        )
        return np.array([box[side] for side in ("left", "top", "right", "bottom")])

    @property
    def counts(self):
        return dict(zip(self.texts("#legend .name"), self.texts("#legend .amount")))

    @property
    def facts(self):
        return dict(zip(self.texts("#details dt"), self.texts("#details dd")))

    @property
    def title(self):
        return self.text("#details h3 .name") if self.texts("#details:not([hidden])") else None

    def at(self, x, y):
        """Where a point is in the window."""
        point = self.page.evaluate("p => toScreen(app.stage.camera, ...app.sheet.fromFile(...p))", [x, y])
        return (self.box("main")[:2] + point).tolist()

    def tap(self, x, y):
        self.tap_window(*self.at(x, y))

    def tap_window(self, x, y):
        (self.page.touchscreen.tap if self.device is PHONE else self.page.mouse.click)(x, y)

    def press(self, name):
        """Tap the button with this text or label where it is, so that a covered one is not reached."""
        point = self.page.evaluate(
            """name => {
                const target = [...document.querySelectorAll("button, summary, label")]
                    .findLast(e => [e.textContent, e.ariaLabel].includes(name) && e.checkVisibility());
                target.scrollIntoView({ block: "nearest" });
                const { x, y, width, height } = target.getBoundingClientRect();
                return [x + width / 2, y + height / 2];
            }""",
            name,
        )
        self.tap_window(*point)

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def choose(self, name, selector="#details select"):
        pick = """([at, name]) => {
            const list = document.querySelector(at);
            list.value = [...list.options].find(option => option.text === name).value;
            list.dispatchEvent(new Event("change"));
        }"""
        self.page.evaluate(pick, [selector, name])

    def write(self, text):
        self.page.evaluate(
            "() => { const field = document.querySelector('#details input'); field.focus(); field.select(); }"
        )
        self.page.keyboard.type(text)

    def save(self, entry):
        self.press("Save")
        return self.download(entry)

    def table(self, name):
        with self.save(f"{name} as CSV").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def picture(self):
        until(lambda: self.page.evaluate("() => app.stage.settled"))
        x0, y0, x1, y1 = self.box("main").tolist()
        shot = self.page.screenshot(clip=dict(x=x0, y=y0, width=x1 - x0, height=y1 - y0))
        return np.asarray(Image.open(io.BytesIO(shot)).convert("RGB"), int)

    def pixels_of(self, colour):
        return (np.abs(self.picture() - list(bytes.fromhex(colour[1:]))).max(2) < 60).sum()


class ChromiumViewer(Viewer):
    def __init__(self, browser, device, folder):
        super().__init__(page := browser.new_page(**device, reduced_motion="reduce"), device, folder, [])
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("request", lambda sent: sent.url.startswith(("file:", "blob:")) or self.faults.append(sent))

    def drag(self, start, end):
        start, end, mouse = self.at(*start), self.at(*end), self.page.mouse
        mouse.move(*start)
        mouse.down()
        mouse.move(*end, steps=2)
        mouse.up()

    def download(self, entry):
        with self.page.expect_download() as started:
            self.press(entry)
        started.value.save_as(path := self.folder / started.value.suggested_filename)
        return path


class FirefoxViewer(Viewer):
    def __init__(self, browser, device, folder):
        super().__init__(browser, device, folder, browser.errors)

    def drag(self, start, end):
        self.page.drag(self.at(*start), self.at(*end), kind="touch" if self.device is PHONE else "mouse")

    def download(self, entry):
        self.press(entry)
        files = self.page.downloads.iterdir
        path = until(lambda: next((p for p in files() if p.suffix != ".part" and p.stat().st_size), None))
        return path.rename(self.folder / path.name)
