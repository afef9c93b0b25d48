// The standard streams and the "C" locale, as data. No code runs to set them up, so they cost a
// program no steps and are ready for any constructor. Their own constructors are not constexpr,
// so each struct here repeats the fields of a class, and the assertions compare the two.
//
// This file is compiled apart from the others, which declare these objects with their real types.
#include "runtime.h"

#include "characters.h"

#define SAME_PLACE(Ours, field, Theirs, their_field) \
    static_assert(__builtin_offsetof(Ours, field) == __builtin_offsetof(Theirs, their_field))
#define VTABLE(name, symbol) extern const void* const name[base_start + 1] asm(symbol)

namespace irdebug {

// An object points past the offset to its top and its type_info (Itanium C++ ABI, 2.5.2). In a
// stream's vtable, the offset of its virtual base comes first. Its two destructors follow, and
// then the same three entries for that base.
constexpr int plain_start = 2, stream_start = 3, base_start = 8;

VTABLE(narrow_ctype_vtable, "_ZTVSt5ctypeIcE");
VTABLE(narrow_get_vtable, "_ZTVSt7num_getIcSt19istreambuf_iteratorIcSt11char_traitsIcEEE");
VTABLE(narrow_put_vtable, "_ZTVSt7num_putIcSt19ostreambuf_iteratorIcSt11char_traitsIcEEE");
VTABLE(narrow_console_vtable, "_ZTVN7irdebug7ConsoleIcEE");
VTABLE(narrow_in_vtable, "_ZTVSi");
VTABLE(narrow_out_vtable, "_ZTVSo");
VTABLE(wide_ctype_vtable, "_ZTVSt5ctypeIwE");
VTABLE(wide_get_vtable, "_ZTVSt7num_getIwSt19istreambuf_iteratorIwSt11char_traitsIwEEE");
VTABLE(wide_put_vtable, "_ZTVSt7num_putIwSt19ostreambuf_iteratorIwSt11char_traitsIwEEE");
VTABLE(wide_console_vtable, "_ZTVN7irdebug7ConsoleIwEE");
VTABLE(wide_in_vtable, "_ZTVSt13basic_istreamIwSt11char_traitsIwEE");
VTABLE(wide_out_vtable, "_ZTVSt13basic_ostreamIwSt11char_traitsIwEE");

using Vtable = const void* const*;

// classic.cpp fills these in.
static const void* classic_facets[standard_facet_count];
static const void* classic_caches[standard_facet_count];
static const char* classic_names[] = {"C"};

struct LocaleData {
    _Atomic_word references = 1;
    const void** facets = classic_facets;
    size_t count = standard_facet_count;
    const void** caches = classic_caches;
    const char** names = classic_names;
};
SAME_PLACE(LocaleData, names, locale::_Impl, _M_names);

constinit LocaleData classic_impl;
constinit LocaleData* classic_locale = &classic_impl;
constinit LocaleData* global_impl = &classic_impl;

struct FacetData {
    Vtable vtable;
    _Atomic_word references = 1;
};
static_assert(sizeof(FacetData) == sizeof(num_put<char>));

struct NarrowCtypeData {
    FacetData facet = {narrow_ctype_vtable + plain_start};
    void* c_locale = nullptr;
    bool owns_table = false;
    void* to_upper = nullptr;
    void* to_lower = nullptr;
    const ctype_base::mask* table = character_classes.data();
    char widen_is_identity = 1;
    array<char, 256> widened = for_each_byte<char>(identity());
    array<char, 256> narrowed = for_each_byte<char>(identity());
    char narrow_is_identity = 1;
};
SAME_PLACE(NarrowCtypeData, table, ctype<char>, _M_table);
SAME_PLACE(NarrowCtypeData, narrow_is_identity, ctype<char>, _M_narrow_ok);

struct WideCtypeData {
    FacetData facet = {wide_ctype_vtable + plain_start};
    char unused[sizeof(ctype<wchar_t>) - sizeof(FacetData)] = {};
};

constinit NarrowCtypeData narrow_ctype;
constinit FacetData narrow_get = {narrow_get_vtable + plain_start};
constinit FacetData narrow_put = {narrow_put_vtable + plain_start};
constinit WideCtypeData wide_ctype;
constinit FacetData wide_get = {wide_get_vtable + plain_start};
constinit FacetData wide_put = {wide_put_vtable + plain_start};

struct ConsoleData {
    Vtable vtable;
    void* get_and_put_areas[6] = {};
    LocaleData* locale = &classic_impl;
    int descriptor;
    int last_read = EOF;
};
static_assert(__builtin_offsetof(ConsoleData, descriptor) == sizeof(streambuf));

struct WordData {
    void* pointer;
    long number;
};

template <class C>
struct IosData {
    Vtable vtable;
    streamsize precision = 6, width = 0;
    ios_base::fmtflags flags;
    ios_base::iostate exceptions = ios_base::goodbit, state = ios_base::goodbit;
    void* callbacks = nullptr;
    WordData spare_word = {}, local_words[ios_base::_S_local_word_size] = {};
    int word_count = ios_base::_S_local_word_size;
    WordData* words = local_words;
    LocaleData* locale = &classic_impl;
    void* tie;
    C fill = ' ';
    bool fill_is_set = true;
    ConsoleData* buffer;
    void *ctype, *put, *get;
};
SAME_PLACE(IosData<char>, state, ios, _M_streambuf_state);
SAME_PLACE(IosData<char>, words, ios, _M_word);
SAME_PLACE(IosData<char>, get, ios, _M_num_get);
SAME_PLACE(IosData<wchar_t>, fill_is_set, wios, _M_fill_init);

template <class C>
struct InputData {
    Vtable vtable;
    streamsize last_count;
    IosData<C> base;
};
static_assert(sizeof(InputData<char>) == sizeof(istream));

template <class C>
struct OutputData {
    Vtable vtable;
    IosData<C> base;
};
static_assert(sizeof(OutputData<char>) == sizeof(ostream));

#define CONSOLE(kind, number)                                \
    constinit ConsoleData kind##_console_##number = { \
        .vtable = kind##_console_vtable + plain_start, .descriptor = number}

CONSOLE(narrow, 0);
CONSOLE(narrow, 1);
CONSOLE(narrow, 2);
CONSOLE(wide, 0);
CONSOLE(wide, 1);
CONSOLE(wide, 2);

}  // namespace irdebug

#define IOS(kind, direction, number, tied, more_flags)                     \
    {.vtable = irdebug::kind##_##direction##_vtable + irdebug::base_start, \
     .flags = ios_base::skipws | ios_base::dec | more_flags,               \
     .tie = tied,                                                          \
     .buffer = &irdebug::kind##_console_##number,                          \
     .ctype = &irdebug::kind##_ctype,                                      \
     .put = &irdebug::kind##_put,                                          \
     .get = &irdebug::kind##_get}

// The ties and flags are those of [narrow.stream.objects].
#define STREAMS(C, kind, cin, cout, cerr, clog)                                                  \
    constinit irdebug::OutputData<C> cout = {irdebug::kind##_out_vtable + irdebug::stream_start, \
                                             IOS(kind, out, 1, nullptr, ios_base::fmtflags())},  \
                                     cerr = {irdebug::kind##_out_vtable + irdebug::stream_start, \
                                             IOS(kind, out, 2, &cout, ios_base::unitbuf)},       \
                                     clog = {irdebug::kind##_out_vtable + irdebug::stream_start, \
                                             IOS(kind, out, 2, nullptr, ios_base::fmtflags())};  \
    constinit irdebug::InputData<C> cin = {irdebug::kind##_in_vtable + irdebug::stream_start, 0, \
                                           IOS(kind, in, 0, &cout, ios_base::fmtflags())};

namespace std {

STREAMS(char, narrow, cin, cout, cerr, clog)
STREAMS(wchar_t, wide, wcin, wcout, wcerr, wclog)

// Objects without content, of which only the address is used.
const nothrow_t nothrow{};

namespace placeholders {
char _1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, _17, _18, _19, _20, _21,
    _22, _23, _24, _25, _26, _27, _28, _29;
}

}  // namespace std
