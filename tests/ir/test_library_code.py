"""Telling library code from the user's, and the names that both go by."""

import pytest

from irdebug.demangle import short_name
from irdebug.ir.library_code import has_library_name

HASH = "17h0123456789abcdefE"

# As clang 22 and rustc 1.95 mangle them: whether it is the library's, and its short name.
SYMBOLS = {
    "main": (False, "main"),
    "_Z5twiceIiET_S0_": (False, "twice"),
    "_ZZ4mainENK3$_1clEii": (False, "main::$_1::operator()"),
    "_ZN4core3runEv": (False, "core::run"),
    "_ZlsRSoRK5Point": (False, "operator<<"),
    "_ZltRK5PointS1_": (False, "operator<"),
    "_Z4nameB5cxx11v": (False, "name"),
    "_Z4makeIiESt6vectorIT_SaIS1_EEv": (False, "make"),
    "_ZNKSt4hashI5PointEclERKS0_": (False, "std::hash::operator()"),
    "_ZNKSt4hashISt4pairIiiEEclERKS1_": (False, "std::hash::operator()"),
    "_ZNKSt4hashIiEclEi": (True, "std::hash::operator()"),
    "_ZNKSt4hashIP5PointEclES1_": (True, "std::hash::operator()"),
    "_ZNSt6vectorI5PointSaIS0_EE9push_backERKS0_": (True, "std::vector::push_back"),
    "_ZNSt3__16vectorIiNS_9allocatorIiEEE5clearEv": (True, "std::vector::clear"),
    "_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc": (True, "std::operator<<"),
    "_ZStltIiiEbRKSt4pairIT_T0_ES5_": (True, "std::operator<"),
    "_ZNKSt10unique_ptrIiSt14default_deleteIiEEcvbEv": (True, "std::unique_ptr::operator bool"),
    "_ZNKSt10unique_ptrIiSt14default_deleteIiEEptEv": (True, "std::unique_ptr::operator->"),
    "_ZN9__gnu_cxx13new_allocatorIiED2Ev": (True, "__gnu_cxx::new_allocator::~new_allocator"),
    f"_ZN1r4main{HASH}": (False, "r::main"),
    f"_ZN1r4main28_$u7b$$u7b$closure$u7d$$u7d${HASH}": (False, "r::main::{{closure}}"),
    f"_ZN46_$LT$r..P$u20$as$u20$core..ops..drop..Drop$GT$4drop{HASH}": (False, "P::drop"),
    f"_ZN51_$LT$alloc..vec..Vec$LT$i32$GT$$u20$as$u20$r..T$GT$1t{HASH}": (
        False,
        "Vec::t",
    ),
    f"_ZN4core3ptr25drop_in_place$LT$r..P$GT${HASH}": (True, "core::ptr::drop_in_place"),
    f"_ZN50_$LT$T$u20$as$u20$core..convert..Into$LT$U$GT$$GT$4into{HASH}": (
        True,
        "Into::into",
    ),
    "_RNCNvCs6GmmlP4bgsG_1r4mains_0B3_": (False, "r::main::{closure#1}"),
    "_RNvXs1_Cs6GmmlP4bgsG_1rlINtNtCsgEmfK2I1SDS_4core7convert4FromNtB5_1PE4from": (
        False,
        "From::from",
    ),
    "_RNvMs4_NtCsgEmfK2I1SDS_4core3fmtNtB5_9Arguments8from_strCs6GmmlP4bgsG_1r": (
        True,
        "Arguments::from_str",
    ),
}


@pytest.mark.parametrize("symbol", SYMBOLS)
def test_a_name_tells_whose_it_is(symbol):
    assert (has_library_name(symbol), short_name(symbol)) == SYMBOLS[symbol]
