"""What a feature's commands, pages and state are made of, in one import."""

from irdebug.errors import InputError
from irdebug.options import natural, one_of
from irdebug.session.commands import Command, all_commands, split_command
from irdebug.session.moving import move
from irdebug.session.pages import Pending, Viewport, page, views_of
from irdebug.session.probes import Solution, number, probe, yes_or_no
from irdebug.session.replies import Reply
from irdebug.session.requests import Choice, Choose
from irdebug.session.session import Session
from irdebug.session.settings import Settings, split_words
from irdebug.session.state import Change, Lifetime, State
from irdebug.work import Work, finish
