// The ways of reading text that the headers leave to the library ([istream], [string.io]).
// None looks further ahead than it must, since that would wait for a user who types.
#include "runtime.h"

#include <limits>

#include "console.h"

namespace irdebug {

constexpr streamsize unlimited = numeric_limits<streamsize>::max();

enum class Stop { limit, delimiter, end };

// Hands at most `limit` characters to `keep` and counts them. A delimiter stays in the stream.
template <class C, class IsDelimiter, class Keep>
static Stop scan(basic_istream<C>& in, streamsize limit, streamsize& count,
                 IsDelimiter is_delimiter, Keep keep) {
    Cursor cursor(in);
    for (; count < limit; ++count) {
        auto c = cursor.peek();
        if (c == char_traits<C>::eof()) return Stop::end;
        if (is_delimiter(c)) return Stop::delimiter;
        keep(C(c));
        cursor.advance();
    }
    return Stop::limit;
}

static ios_base::iostate state_after(Stop stop, bool failed) {
    return (stop == Stop::end ? ios_base::eofbit : ios_base::goodbit) |
           (failed ? ios_base::failbit : ios_base::goodbit);
}

template <class C>
static auto equal_to_char(C delimiter) {
    return [=](auto c) { return c == char_traits<C>::to_int_type(delimiter); };
}

template <class Keep>
static ios_base::iostate read_word(istream& in, streamsize limit, Keep keep) {
    auto& classes = __check_facet(in._M_ctype);
    streamsize count = 0;
    Stop stop = scan(in, limit, count, [&](int c) { return classes.is(classes.space, c); }, keep);
    in.width(0);
    return state_after(stop, count == 0);
}

// Takes the delimiter too. It is a failure if the line is longer than `limit`.
template <class C, class Keep>
static ios_base::iostate read_line(basic_istream<C>& in, streamsize limit, streamsize& count,
                                   C delimiter, Keep keep) {
    auto is_delimiter = equal_to_char(delimiter);
    Stop stop = scan(in, limit, count, is_delimiter, keep);
    if (stop == Stop::limit) {
        auto next = in.rdbuf()->sgetc();
        if (next == char_traits<C>::eof()) stop = Stop::end;
        if (is_delimiter(next)) stop = Stop::delimiter;
    }
    if (stop == Stop::delimiter) {
        in.rdbuf()->sbumpc();
        ++count;
    }
    return state_after(stop, count == 0 || stop == Stop::limit);
}

template <class C>
static basic_istream<C>& read_line(basic_istream<C>& in, basic_string<C>& line, C delimiter) {
    if (typename basic_istream<C>::sentry ready{in, true})
        guarded(in, [&] {
            streamsize count = 0;
            line.clear();
            return read_line(in, unlimited, count, delimiter, [&](C c) { line += c; });
        });
    return in;
}

template <class C>
static basic_istream<C>& read_line(basic_istream<C>& in, C* to, streamsize room, C delimiter) {
    in._M_gcount = 0;
    if (room > 0) *to = C();
    auto keep = [&](C c) {
        *to++ = c;
        *to = C();
    };
    if (typename basic_istream<C>::sentry ready{in, true})
        guarded(in, [&] { return read_line(in, room - 1, in._M_gcount, delimiter, keep); });
    return in;
}

template <class C, class Int>
static basic_istream<C>& skip(basic_istream<C>& in, streamsize limit, Int delimiter) {
    in._M_gcount = 0;
    if (typename basic_istream<C>::sentry ready{in, true})
        guarded(in, [&] {
            Stop stop =
                scan(in, limit, in._M_gcount, [=](Int c) { return c == delimiter; }, [](C) {});
            if (stop == Stop::delimiter) {
                in.rdbuf()->sbumpc();
                ++in._M_gcount;
            }
            return state_after(stop, false);
        });
    return in;
}

template <class C>
static streamsize copy_all(basic_streambuf<C>* from, basic_streambuf<C>* to, bool& at_end) {
    constexpr auto eof = char_traits<C>::eof();
    streamsize count = 0;
    auto c = from->sgetc();
    for (; c != eof && to->sputc(c) != eof; c = from->snextc()) ++count;
    at_end = c == eof;
    return count;
}

}  // namespace irdebug

namespace std {

template <>
istream& operator>>(istream& in, string& word) {
    if (istream::sentry ready{in})
        irdebug::guarded(in, [&] {
            word.clear();
            streamsize limit = in.width() > 0 ? in.width() : irdebug::unlimited;
            return irdebug::read_word(in, limit, [&](char c) { word += c; });
        });
    return in;
}

void __istream_extract(istream& in, char* to, streamsize room) {
    if (istream::sentry ready{in})
        irdebug::guarded(in, [&] {
            if (in.width() > 0) room = min(room, in.width());
            auto state = irdebug::read_word(in, room - 1, [&](char c) { *to++ = c; });
            *to = '\0';
            return state;
        });
}

#define DEFINE_INPUT(C)                                                                \
    template <>                                                                        \
    basic_istream<C>& getline(basic_istream<C>& in, basic_string<C>& line, C end) {    \
        return irdebug::read_line(in, line, end);                                      \
    }                                                                                  \
    template <>                                                                        \
    basic_istream<C>& basic_istream<C>::getline(C* to, streamsize room, C end) {       \
        return irdebug::read_line(*this, to, room, end);                               \
    }                                                                                  \
    template <>                                                                        \
    basic_istream<C>& basic_istream<C>::ignore(streamsize limit) {                     \
        return irdebug::skip(*this, limit, traits_type::eof());                        \
    }                                                                                  \
    template <>                                                                        \
    basic_istream<C>& basic_istream<C>::ignore(streamsize limit, int_type end) {       \
        return irdebug::skip(*this, limit, end);                                       \
    }                                                                                  \
    template <>                                                                        \
    streamsize __copy_streambufs_eof(basic_streambuf<C>* from, basic_streambuf<C>* to, \
                                     bool& end) {                                      \
        return irdebug::copy_all(from, to, end);                                       \
    }

DEFINE_INPUT(char)
DEFINE_INPUT(wchar_t)

}  // namespace std
