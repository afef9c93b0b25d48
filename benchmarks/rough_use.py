"""Random keys, resizes and changes of the open file, over all demos. None may give a traceback.

    python benchmarks/rough_use.py --events 20000 --seed 1

The events follow from the seed. Which of them meet a busy screen also depends on the machine.
"""

import asyncio
import os
import random
import sys
import traceback
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from textual import events
from textual.geometry import Size

from irdebug.app.app import DebuggerApp
from irdebug.features.program.demos import Demo, all_demos
from irdebug.ir.load import load_bytes, read_input
from irdebug.session.commands import all_commands
from irdebug.session.parts import ProgramFile
from irdebug.session.session import Session

MOVEMENT = "up down left right enter enter tab escape pageup pagedown home end".split()
LEFT_OUT = {"quit", "play", "edit", "save", "screenshot"}
SIZES = [(80, 24), (140, 45), (30, 8), (200, 60), (110, 30)]
SHORT = "define i32 @main() {\n  ret i32 0\n}\n"
EVENTS_PER_VISIT = 400


def key_event(key):
    return events.Key(key, key if len(key) == 1 else None)


def all_keys():
    keys = [key for c in all_commands() if c.name not in LEFT_OUT for key in c.keys if key != "P"]
    return sorted(keys) + MOVEMENT * 4 + [*"sssssnS"] * 3


def session_on_copy(demo, path):
    """The demo as it opens, but from a file that can be changed."""
    path.write_bytes(demo.path.read_bytes())
    session = Session()
    demo.open_in(session, demo.load())
    session.program.file = ProgramFile(
        str(path), lambda: load_bytes(read_input(str(path)), path.name)
    )
    return session


def change_file(generator, demo, path):
    text = demo.path.read_text("utf-8")
    versions = {
        "shorter": SHORT,
        "longer": "; more\n" * generator.randrange(1, 200) + text,
        "broken": text[: generator.randrange(len(text))] + "\n}{",
        "restored": text,
        "replaced": generator.choice(all_demos()).path.read_text("utf-8"),
    }
    kind = generator.choice([*versions, "removed"])
    if kind == "removed":
        path.unlink(missing_ok=True)
    else:
        path.write_text(versions[kind], "utf-8")
    return kind


async def visit(demo, seed, count, folder, log):
    """Returns the screen's top row, or raises what the app does. Each event goes into `log`."""
    generator, keys, path = (
        random.Random(f"{demo.name} {seed}"),
        all_keys(),
        folder / demo.path.name,
    )
    app = DebuggerApp(session_on_copy(demo, path))
    async with app.run_test(size=(140, 45)) as pilot:
        for _ in range(count):
            luck = generator.random()
            if luck < 0.01:
                log.append(Size(*generator.choice(SIZES)))
                await pilot.resize_terminal(*log[-1])
            elif luck < 0.03:
                log.append(f"<{change_file(generator, demo, path)}>")
                for _ in range(2):  # the watch waits for a file to come to rest
                    app.call_later(app.reload_if_changed)
                await pilot.pause(generator.choice([0, 0.1]))
            else:
                log.append(generator.choice(keys))
                app.post_message(key_event(log[-1]))
                if luck < 0.15:  # the other keys meet a busy screen, as a fast typist's do
                    await pilot.pause(0)
            if app.return_code is not None:  # it has crashed, and leaving this block raises
                return ""
        await pilot.resize_terminal(80, 24)
        for _ in range(4):
            app.post_message(key_event("escape"))
            await pilot.pause(0)
        return app.screen.get_widget_at(0, 0)[0].render_line(0).text


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1, help="of the first round over the demos")
    parser.add_argument("--demo", action="append", type=Demo, help="default: all")
    options = parser.parse_args()
    demos, done, visits, faults = options.demo or all_demos(), 0, 0, 0
    with TemporaryDirectory() as name:
        os.environ.update(XDG_CONFIG_HOME=name, EDITOR="", VISUAL="")
        while done < options.events:
            demo, seed, log = demos[visits % len(demos)], options.seed + visits // len(demos), []
            count = min(EVENTS_PER_VISIT, options.events - done)
            try:
                asyncio.run(visit(demo, seed, count, Path(name), log))
            except Exception:
                faults += 1
                print(f"--demo {demo.name} --seed {seed}, after:", *log[-30:])
                traceback.print_exc(file=sys.stdout)
            done, visits = done + max(len(log), 1), visits + 1
            print(f"{done:,} events, {faults} tracebacks", flush=True)
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main())
