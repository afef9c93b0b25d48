// The ctype and collate facets.
#include "runtime.h"

#include <cstring>
#include <cwchar>

#include "characters.h"

namespace std {

const ctype_base::mask ctype_base::upper, ctype_base::lower, ctype_base::alpha, ctype_base::digit,
    ctype_base::xdigit, ctype_base::space, ctype_base::print, ctype_base::graph, ctype_base::cntrl,
    ctype_base::punct, ctype_base::alnum, ctype_base::blank;
const size_t ctype<char>::table_size;

ctype<char>::ctype(const mask* table, bool owned, size_t references)
    : facet(references),
      _M_c_locale_ctype(),
      _M_del(table && owned),
      _M_toupper(),
      _M_tolower(),
      _M_table(table ? table : classic_table()),
      _M_widen_ok(),
      _M_widen(),
      _M_narrow(),
      _M_narrow_ok() {}

ctype<char>::~ctype() {
    if (_M_del) delete[] _M_table;
}

const ctype_base::mask* ctype<char>::classic_table() noexcept {
    return irdebug::character_classes.data();
}

// Without these caches, the headers call the virtual functions each time.
void ctype<char>::_M_widen_init() const {}
void ctype<char>::_M_narrow_init() const {}

ctype<wchar_t>::ctype(size_t references) : __ctype_abstract_base(references) {}
ctype<wchar_t>::~ctype() {}

bool ctype<wchar_t>::do_is(mask wanted, wchar_t c) const {
    return irdebug::is_ascii(c) && (irdebug::character_classes[c] & wanted);
}

const wchar_t* ctype<wchar_t>::do_is(const wchar_t* at, const wchar_t* end, mask* found) const {
    for (; at < end; ++at) *found++ = irdebug::is_ascii(*at) ? irdebug::character_classes[*at] : 0;
    return end;
}

const wchar_t* ctype<wchar_t>::do_scan_is(mask wanted, const wchar_t* at,
                                          const wchar_t* end) const {
    while (at < end && !do_is(wanted, *at)) ++at;
    return at;
}

const wchar_t* ctype<wchar_t>::do_scan_not(mask skipped, const wchar_t* at,
                                           const wchar_t* end) const {
    while (at < end && do_is(skipped, *at)) ++at;
    return at;
}

wchar_t ctype<wchar_t>::do_widen(char c) const { return irdebug::is_ascii(c) ? c : WEOF; }

const char* ctype<wchar_t>::do_widen(const char* at, const char* end, wchar_t* to) const {
    while (at < end) *to++ = ctype::do_widen(*at++);
    return end;
}

char ctype<wchar_t>::do_narrow(wchar_t c, char otherwise) const {
    return irdebug::is_ascii(c) ? c : otherwise;
}

const wchar_t* ctype<wchar_t>::do_narrow(const wchar_t* at, const wchar_t* end, char otherwise,
                                         char* to) const {
    while (at < end) *to++ = ctype::do_narrow(*at++, otherwise);
    return end;
}

#define DEFINE_CASE(C, which)                                              \
    C ctype<C>::do_to##which(C c) const { return irdebug::to_##which(c); } \
    const C* ctype<C>::do_to##which(C* at, const C* end) const {           \
        for (; at < end; ++at) *at = irdebug::to_##which(*at);             \
        return end;                                                        \
    }

#define DEFINE_CTYPE(C)                                                  \
    DEFINE_CASE(C, upper)                                                \
    DEFINE_CASE(C, lower)                                                \
    ctype_byname<C>::ctype_byname(const char* name, size_t references) { \
        _M_refcount = references != 0;                                   \
        _S_create_c_locale(_M_c_locale_ctype, name);                     \
    }                                                                    \
    ctype_byname<C>::ctype_byname(const string& name, size_t references) \
        : ctype_byname(name.c_str(), references) {}                      \
    ctype_byname<C>::~ctype_byname() {}

DEFINE_CTYPE(char)
DEFINE_CTYPE(wchar_t)

#define DEFINE_COLLATE(C, compare)                                                      \
    template <>                                                                         \
    int collate<C>::_M_compare(const C* one, const C* other) const noexcept {           \
        int order = compare(one, other);                                                \
        return (order > 0) - (order < 0);                                               \
    }                                                                                   \
    template <>                                                                         \
    size_t collate<C>::_M_transform(C* to, const C* from, size_t room) const noexcept { \
        size_t length = char_traits<C>::length(from);                                   \
        if (length < room) char_traits<C>::copy(to, from, length + 1);                  \
        return length;                                                                  \
    }

DEFINE_COLLATE(char, strcmp)
DEFINE_COLLATE(wchar_t, wcscmp)

}  // namespace std
