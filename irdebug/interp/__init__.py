"""The interpreter. What is built on the machine imports its commonest names from here."""

from irdebug.interp.frames import Frame
from irdebug.interp.machine import FOREVER, Machine
from irdebug.interp.memory.objects import MemoryObject, ObjectKind
from irdebug.interp.options import RunOptions
from irdebug.interp.origins import Origin
from irdebug.interp.registry import Builder, Handler, Site
from irdebug.interp.stops import Kind, Report, Status, UndefinedBehavior, Unsupported
from irdebug.interp.traps import Event, Traps
from irdebug.interp.values import Drawn, Pointer, Poison, Value, ones, plain
