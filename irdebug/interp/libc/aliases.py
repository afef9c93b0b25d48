"""The other names under which headers call a function that has a model."""

import re
from dataclasses import replace

from irdebug.interp.registry import Builder, Handler, Site, external_matcher, find_external

_LARGE_FILE = (
    "fopen freopen tmpfile fseeko ftello fgetpos fsetpos open openat creat lseek pread pwrite "
    "stat fstat lstat fstatat truncate ftruncate readdir fcntl mkstemp"
)
_IN_A_LOCALE = (
    r"is[a-z]+|tow?(?:upper|lower)|towctrans|wctrans|wctype|(?:str|wcs)(?:to[a-z]+|coll|xfrm|ftime)"
    r"|(?:str|wcs)n?casecmp|strerror|nl_langinfo|localeconv|btowc|wctob|mb[a-z]+|wc[a-z]*tombs?"
)
# Each gives the name itself. Arguments that are left over at the end are ignored anyway.
_SPELLINGS = [
    re.compile(pattern)
    for pattern in (
        r"\x01_?(\w+)(?:\$\w+)*",  # macOS, as in fopen$DARWIN_EXTSN
        r"(\w+)(?:\$\w+)+",
        r"(f?(?:get|put)w?(?:c|s|char)|fread|fwrite|fflush|feof|ferror|fileno|clearerr)_unlocked",
        rf"({_LARGE_FILE.replace(' ', '|')})64",
        r"(__isoc23_\w+)_l",
        rf"(?:__)?({_IN_A_LOCALE})_l",  # there is only the C locale
        r"__(newlocale|freelocale|duplocale|uselocale)",
        # What _FORTIFY_SOURCE calls. Every access is checked here anyway.
        r"__((?:w?mem|st[rp]|wc|mb)\w+|p?read(?:64)?|getcwd|realpath|poll|explicit_bzero)_chk",
    )
]
# Names that have arguments in the middle which the plain function lacks, and their places.
_WITH_MORE = [
    (re.compile(pattern), places)
    for pattern, places in {
        r"__(v?w?printf)_chk": (0,),
        r"__(v?(?:f|fw|d|as)printf|fgetw?s|fread)(?:_unlocked)?_chk": (1,),
        r"__(v?sprintf)_chk": (1, 2),
        r"__(v?s[nw]printf)_chk": (2, 3),
        r"(v?(?:asprintf|sscanf|fprintf))_l": (1,),  # macOS
        r"(v?snprintf)_l": (2,),
    }.items()
]


def _without(build: Builder, name: str, places: tuple[int, ...]) -> Builder:
    def build_alias(site: Site) -> Handler:
        given = site.instruction.operands
        kept = [index for index in range(len(given)) if index not in places]
        call = replace(site.instruction, operands=tuple(given[index] for index in kept))
        handler = build(Site(call, site.program, name))
        return lambda machine, *values: handler(machine, *[values[index] for index in kept])

    return build_alias


@external_matcher
def _match(symbol: str) -> Builder | None:
    for pattern, places in [*_WITH_MORE, *((pattern, ()) for pattern in _SPELLINGS)]:
        if (found := pattern.fullmatch(symbol)) and (build := find_external(found[1])):
            return _without(build, found[1], places)
    return None
