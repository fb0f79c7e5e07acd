"""A stock Firefox, driven through WebDriver BiDi. Playwright needs its own build, or a newer one."""

import base64
import json
import re
import subprocess
import time
from contextlib import ExitStack
from types import SimpleNamespace

from websockets.sync.client import connect

_PATIENCE = 120
_KEYS = dict(Enter="\ue007", Escape="\ue00c", ArrowDown="\ue015", Delete="\ue017")


class Firefox:
    """One tab, with the few methods of Playwright's ``Page`` that the tests use in every browser."""

    def __init__(self, program, folder):
        self.downloads, self.errors = folder / "downloads", []
        self.downloads.mkdir()
        preferences = {
            "ui.prefersReducedMotion": 1,
            "browser.download.folderList": 2,
            "browser.download.dir": str(self.downloads),
            "browser.download.alwaysOpenPanel": False,
        }
        lines = (f"user_pref({json.dumps(key)}, {json.dumps(value)});" for key, value in preferences.items())
        (folder / "user.js").write_text("\n".join(lines))
        command = [program, "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0"]
        with (folder / "log").open("w") as log:
            process = subprocess.Popen(command, stdout=log, stderr=log)
        with ExitStack() as stack:
            stack.callback(process.wait)
            stack.callback(process.terminate)
            address = until(lambda: re.search(r"listening on (ws://\S+)\n", (folder / "log").read_text()))[1]
            options = dict(proxy=None, max_size=None, open_timeout=_PATIENCE)
            self.socket = stack.enter_context(connect(f"{address}/session", **options))
            self._send("session.new", capabilities={})
            self._send("session.subscribe", events=["log.entryAdded"])
            self.tab = self._send("browsingContext.getTree")["contexts"][0]["context"]
            self.close = stack.pop_all().close
        self.mouse = SimpleNamespace(click=lambda x, y: self.drag((x, y)))
        self.touchscreen = SimpleNamespace(tap=lambda x, y: self.drag((x, y), kind="touch"))
        self.keyboard = SimpleNamespace(press=lambda key: self._type([_KEYS.get(key, key)]), type=self._type)

    def goto(self, url):
        self._send("browsingContext.navigate", context=self.tab, url=url, wait="complete")

    def reload(self):
        self._send("browsingContext.reload", context=self.tab, wait="complete")

    def set_viewport_size(self, size):
        self._send("browsingContext.setViewport", context=self.tab, viewport=size)

    def evaluate(self, function, argument=None):
        expression = f"JSON.stringify(({function})({json.dumps(argument)}) ?? null)"
        answer = self._send(
            "script.evaluate", expression=expression, target=dict(context=self.tab), awaitPromise=False
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def screenshot(self, clip):
        answer = self._send(
            "browsingContext.captureScreenshot", context=self.tab, clip=dict(clip, type="box")
        )
        return base64.b64decode(answer["data"])

    def drag(self, *points, kind="mouse"):
        first, *moves = (dict(type="pointerMove", x=round(x), y=round(y)) for x, y in points)
        actions = [first, dict(type="pointerDown", button=0), *moves, dict(type="pointerUp", button=0)]
        self._act(type="pointer", id=kind, parameters=dict(pointerType=kind), actions=actions)

    def _type(self, keys):
        self._act(
            type="key",
            id="keys",
            actions=[dict(type=way, value=key) for key in keys for way in ("keyDown", "keyUp")],
        )

    def _act(self, **source):
        self._send("input.performActions", context=self.tab, actions=[source])

    def _send(self, method, **params):
        self.socket.send(json.dumps(dict(id=0, method=method, params=params)))
        while (message := json.loads(self.socket.recv(_PATIENCE)))["type"] == "event":
            if message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]


def until(look):
    """The first true value that ``look`` gives."""
    end = time.monotonic() + _PATIENCE
    while not (found := look()):
        assert time.monotonic() < end, "the browser did not get there"
        time.sleep(0.05)
    return found
