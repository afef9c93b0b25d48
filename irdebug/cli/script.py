"""Run console commands without a screen, and print the transcript.

Commands come from SCRIPT or standard input, one on a line; a line that starts with # is a
comment. A command that fails is reported and the rest go on, with exit status 2 at the end.
The last of several names is SCRIPT, unless it ends as IR or source does.
"""

import sys
from argparse import ArgumentParser, Namespace

from irdebug.cli.opening import add_session_arguments, open_session
from irdebug.cli.output import print_lines
from irdebug.errors import InputError
from irdebug.ir.load import decode, is_program, read_input
from irdebug.session.commands import split_command
from irdebug.session.transcript import Transcript
from irdebug.work import finish

EXAMPLES = """\
  irdebug script prog.ll commands.txt
  printf 'break @sum\\ncontinue\\nbacktrace\\n' | irdebug script prog.ll
  echo help | irdebug script prog.ll
"""


def add_arguments(parser: ArgumentParser) -> None:
    add_session_arguments(parser, optional=False)
    # argparse gives every word to FILE; this is for the help.
    parser.add_argument(
        "script", metavar="SCRIPT", nargs="?", default="-", help="default: standard input"
    )


def main(options: Namespace) -> int:
    if len(options.files) > 1 and not is_program(options.files[-1]):
        options.script = options.files.pop()
    if options.script == "-" and "-" in options.files:
        raise InputError(
            "Standard input cannot be both the IR and the script. Name a file for one."
        )
    lines = decode(read_input(options.script)).split("\n")
    session, opening = open_session(options)
    if opening:
        finish(opening())
    transcript, status = Transcript(session), 0
    print_lines([] if opening else transcript.output())
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line.startswith("#"):
            continue
        print_lines([f"(irdebug) {line}"])
        try:
            if split_command(line)[0].name == "quit":
                break
            print_lines(transcript.run(line))
        except InputError as problem:
            sys.stdout.flush()
            print_lines([f"error, line {number} of the script: {problem}"], sys.stderr)
            status = 2
    return status
