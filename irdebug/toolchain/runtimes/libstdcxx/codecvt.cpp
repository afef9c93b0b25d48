// How a file stream's characters become bytes: as they are, and wide ones only if they are ASCII.
#include "runtime.h"

#include "characters.h"

namespace irdebug {

template <class From, class To>
static codecvt_base::result convert_ascii(const From*& from, const From* end, To*& to, To* limit) {
    for (; from < end; ++from, ++to) {
        if (to == limit) return codecvt_base::partial;
        if (!is_ascii(*from)) return codecvt_base::error;
        *to = *from;
    }
    return codecvt_base::ok;
}

}  // namespace irdebug

namespace std {

#define DEFINE_CODECVT(C, Codecvt)                                                             \
    Codecvt::codecvt(size_t references)                                                        \
        : __codecvt_abstract_base(references), _M_c_locale_codecvt() {}                        \
    Codecvt::~codecvt() {}                                                                     \
    int Codecvt::do_encoding() const noexcept { return 1; }                                    \
    int Codecvt::do_max_length() const noexcept { return 1; }                                  \
    bool Codecvt::do_always_noconv() const noexcept { return is_same_v<C, char>; }             \
    int Codecvt::do_length(mbstate_t&, const char* from, const char* end, size_t most) const { \
        return min<size_t>(most, end - from);                                                  \
    }                                                                                          \
    codecvt_base::result Codecvt::do_unshift(mbstate_t&, char* to, char*, char*& next) const { \
        next = to;                                                                             \
        return noconv;                                                                         \
    }                                                                                          \
    DEFINE_CONVERSION(Codecvt::do_out, C, char)                                                \
    DEFINE_CONVERSION(Codecvt::do_in, char, C)

#define DEFINE_CONVERSION(name, From, To)                                                      \
    codecvt_base::result name(mbstate_t&, const From* from, const From* end,                   \
                              const From*& from_next, To* to, To* limit, To*& to_next) const { \
        from_next = from;                                                                      \
        to_next = to;                                                                          \
        if (is_same_v<From, To>) return noconv;                                                \
        return irdebug::convert_ascii(from_next, end, to_next, limit);                         \
    }

using __narrow_codecvt = codecvt<char, char, mbstate_t>;
using __wide_codecvt = codecvt<wchar_t, char, mbstate_t>;
DEFINE_CODECVT(char, __narrow_codecvt)
DEFINE_CODECVT(wchar_t, __wide_codecvt)

}  // namespace std
