"""A class of visitors at once: each is a tab of headless Chromium, on a server on loopback.

Usage: python benchmarks/serve_class.py [VISITORS] [tabs|sockets]

It needs Linux, chromium and the test extra. With `sockets`, each visitor is a bare WebSocket, as
when the browsers are on the students' own machines.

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

import aiohttp
from playwright.async_api import async_playwright

DEMO = Path(__file__).resolve().parent.parent / "demos/poison.ll"
ESCAPES = re.compile(rb"\x1b\[[\d;?<>$]*[a-zA-Z]")


class Visitor:
    def __init__(self):
        self.frames = asyncio.Queue()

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
        return [await self.seconds_until(f"step {n + 1} ", self.press("s")) for n in range(times)]


class Tab(Visitor):
    def __init__(self, page):
        super().__init__()
        self.arrive, self.press = page.goto, page.keyboard.press
        page.on("websocket", lambda socket: socket.on("framereceived", self.receive))


class Socket(Visitor):
    def __init__(self, client):
        super().__init__()
        self.client = client

    async def arrive(self, url):
        origin, _, token = url.partition("/?token=")
        address = f"{origin}/ws/{token}?width=140&height=45"
        self.socket = await self.client.ws_connect(address, origin=origin)
        self.listening = asyncio.create_task(self.listen())

    async def listen(self):
        async for message in self.socket:
            self.receive(message.data)

    async def press(self, key):
        await self.socket.send_json(["stdin", key])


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


async def hold_class(server, url, visitors):
    arrivals = (each.seconds_until("opened poison.ll", each.arrive(url)) for each in visitors)
    report(f"{len(visitors)} arrive at once", await asyncio.gather(*arrivals))
    steps = await asyncio.gather(*(each.step(3 + n % 5) for n, each in enumerate(visitors)))
    report("a step, all at once", [seconds for taken in steps for seconds in taken])
    first = visitors[0]
    report("a step, one visitor", [await first.seconds_until("step 4 ", first.press("s"))])
    processes = family(server.pid)
    cpu, memory = sum(map(cpu_seconds, processes)), sum(map(megabytes, processes))
    print(f"the server's {len(processes)} processes: {cpu:.1f} s of CPU, {memory:.0f} MiB")
    others = set(family(os.getpid())) - set(processes)
    print(f"the visitors and this script: {sum(map(cpu_seconds, others)):.1f} s of CPU")


async def with_tabs(server, url, count):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        context = await browser.new_context()
        context.set_default_timeout(300_000)
        await hold_class(server, url, [Tab(await context.new_page()) for _ in range(count)])
        print("one more gets HTTP", (await (await context.new_page()).goto(url)).status)
        await browser.close()


async def with_sockets(server, url, count):
    async with aiohttp.ClientSession() as client:
        await hold_class(server, url, [Socket(client) for _ in range(count)])


def main(count="20", kind="tabs"):
    command = [sys.executable, "-m", "irdebug", "serve", DEMO, "--port", "0"]
    hold = {"tabs": with_tabs, "sockets": with_sockets}[kind]
    with subprocess.Popen([*command, "--max-visitors", count], stdout=subprocess.PIPE) as server:
        try:
            asyncio.run(hold(server, server.stdout.readline().decode().strip(), int(count)))
        finally:
            server.terminate()


if __name__ == "__main__":
    main(*sys.argv[1:])
