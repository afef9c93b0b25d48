"""A class of visitors at once: each is a tab of headless Chromium, on a server on loopback.

Usage: python benchmarks/serve_class.py [VISITORS]    (Linux; needs chromium and the test extra)

It measures the irdebug that Python finds, so PYTHONPATH can name another version.
"""

import asyncio
import os
import re
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from playwright.async_api import async_playwright

DEMO = Path(__file__).resolve().parent.parent / "demos/poison.ll"
ESCAPES = re.compile(rb"\x1b\[[\d;?<>$]*[a-zA-Z]")


class Tab:
    def __init__(self, page):
        self.page, self.frames = page, asyncio.Queue()
        page.on("websocket", lambda socket: socket.on("framereceived", self.receive))

    def receive(self, frame):
        if isinstance(frame, bytes):
            self.frames.put_nowait(frame)

    async def seconds_until(self, text, action):
        began = time.monotonic()
        await action
        async with asyncio.timeout(300):
            while text.encode() not in ESCAPES.sub(b"", await self.frames.get()):
                pass
        return time.monotonic() - began

    async def step(self, times):
        """Each tab steps a different number of times, so a shared debugger would show."""
        keys = self.page.keyboard
        return [await self.seconds_until(f"step {n + 1} ", keys.press("s")) for n in range(times)]


def family(pid):
    """A process and all its descendants."""
    found = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, check=False)
    return [pid, *(each for child in found.stdout.split() for each in family(int(child)))]


def cpu_seconds(pid):
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:  # it has just ended, as pgrep has
        return 0
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def megabytes(pid):
    return int(re.search(r"Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1]) / 1024


def report(what, seconds):
    print(f"{what}: median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")


async def hold_class(server, url, count):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        context = await browser.new_context()
        context.set_default_timeout(300_000)
        tabs = [Tab(await context.new_page()) for _ in range(count)]
        arrivals = (tab.seconds_until("opened poison.ll", tab.page.goto(url)) for tab in tabs)
        report(f"{count} arrive at once", await asyncio.gather(*arrivals))
        steps = await asyncio.gather(*(tab.step(3 + n % 5) for n, tab in enumerate(tabs)))
        report("a step, all at once", [seconds for taken in steps for seconds in taken])
        report("a step, one visitor", [await tabs[0].seconds_until("step 4 ", press(tabs[0]))])
        processes = family(server.pid)
        cpu, memory = sum(map(cpu_seconds, processes)), sum(map(megabytes, processes))
        print(f"the server's {len(processes)} processes: {cpu:.1f} s of CPU, {memory:.0f} MiB")
        browsers = set(family(os.getpid())) - set(processes)
        print(f"the browser and this script: {sum(map(cpu_seconds, browsers)):.1f} s of CPU")
        print("one more gets HTTP", (await (await context.new_page()).goto(url)).status)
        await browser.close()


def press(tab):
    return tab.page.keyboard.press("s")


def main(count="20"):
    command = [sys.executable, "-m", "irdebug", "serve", DEMO, "--port", "0"]
    with subprocess.Popen([*command, "--max-visitors", count], stdout=subprocess.PIPE) as server:
        try:
            asyncio.run(hold_class(server, server.stdout.readline().decode().strip(), int(count)))
        finally:
            server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
