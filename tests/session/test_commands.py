"""The rules that every command and key keeps."""

from collections import defaultdict

import pytest

from irdebug.app.keys import NAVIGATION
from irdebug.errors import InputError
from irdebug.session.commands import SHARED_KEYS, all_commands, completions, split_command
from irdebug.session.features import panes
from irdebug.session.session import Session

from driving import Screen, asynchronous, transcript


def commands_by_key():
    found = defaultdict(list)
    for command in all_commands():
        for key in command.keys:
            found[key].append(command)
    return found


def test_no_pane_hides_a_global_key():
    for key, commands in commands_by_key().items():
        places = [command.pane for command in commands]
        assert len(set(places)) == len(places), key
        assert places == [""] or "" not in places, key


def test_only_a_mode_takes_a_key_that_moves_the_cursor():
    modes = {"lesson", "clicker"}
    for key in NAVIGATION:
        assert {command.pane for command in commands_by_key()[key]} <= modes, key


def test_a_key_has_one_command_or_else_one_shared_sense():
    shared = {key for key, commands in commands_by_key().items() if len(commands) > 1}
    assert shared == set(SHARED_KEYS)


def test_the_brackets_change_the_view_and_nothing_else():
    assert [c.name for key in "[]" for c in commands_by_key()[key]] == ["view", "view"]


def test_each_key_belongs_to_a_pane_or_mode_that_exists():
    assert {command.pane for command in all_commands()} <= {"", "clicker", *panes()}


def test_a_subcommand_answers_to_its_hyphenated_name_too():
    subcommands = [command for command in all_commands() if " " in command.name]
    assert len(subcommands) > 20
    for command in subcommands:
        assert split_command(f"{command.name}  x y") == (command, "x y")
        assert split_command(f"{command.word} x y") == (command, "x y")


def test_the_help_lists_new_names_alone():
    listed = transcript(Session(), "help")
    assert "sched pick" in listed
    for old in ("sched-pick", "sched-cpu", "lds-gpu", "lds select", "sched node"):
        assert old not in listed
    assert "sched pick" in transcript(Session(), "help sched")
    assert "sched pick [" in transcript(Session(), "help sched-pick")


def test_completion_offers_subcommands_and_arguments():
    session = Session()
    session.execute("demo lds")
    assert completions(session, "sched pi") == ["sched pick"]
    assert {"lds sort", "lds strategies", "lds strategy"} <= set(completions(session, "lds s"))
    assert completions(session, "lds sort n") == ["lds sort name"]
    assert completions(session, "sched-") == completions(session, "nothing a") == []


@asynchronous
async def test_the_palette_leaves_out_what_only_serves_a_row():
    async with Screen(Session()) as screen:
        titles = [entry.title for entry in screen.app.get_system_commands(screen.app.screen)]
    names = {title.partition("  ")[0] for title in titles}
    assert {"step", "sched pick", "lds sort"} <= names
    assert not names & {"sched node", "lds select", "lds-gpu"}


def test_view_turns_through_the_views_of_the_pane_on_show():
    session = Session()
    transcript(session, "demo memory", "until %walk", "memory @format")
    assert "25 64" in transcript(session, "view next")
    assert "@format[0]" in transcript(session, "view previous")
    with pytest.raises(InputError, match="not one of typed, bytes"):
        session.execute("view map")
    with pytest.raises(InputError, match="only this view"):
        transcript(session, "pane values", "view next")
