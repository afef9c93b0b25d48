// Comes first in every file. The files define what libstdc++'s headers declare and leave to the
// shared library. They are compiled with -fno-access-control, and use the headers' private names.
#pragma once

#include <bits/c++config.h>

// The headers promise that the library instantiates some templates, after which no member of
// them could be specialised. We are that library.
#undef _GLIBCXX_EXTERN_TEMPLATE
#define _GLIBCXX_EXTERN_TEMPLATE 0

#include <cstdio>

#include <bits/c++locale.h>

// num_put hands printf a streamsize for a precision, where it must be an int. This overload of
// the variadic function that it calls has to be declared before num_put is.
namespace std {
template <class Real>
int __convert_from_v(const __c_locale&, char* to, int room, const char* format, ptrdiff_t precision,
                     Real value) {
    return snprintf(to, room, format, int(precision), value);
}
}  // namespace std

#include <istream>
#include <locale>
#include <new>

// The facets of the "C" locale, each with its category: X(category, type).
#define FACETS_OF(X, C)                   \
    X(ctype, ctype<C>)                    \
    X(ctype, codecvt<C, char, mbstate_t>) \
    X(numeric, numpunct<C>)               \
    X(numeric, num_get<C>)                \
    X(numeric, num_put<C>)                \
    X(collate, collate<C>)                \
    X(time, __timepunct<C>)               \
    X(time, time_get<C>)                  \
    X(time, time_put<C>)                  \
    X(monetary, moneypunct<C, false>)     \
    X(monetary, moneypunct<C, true>)      \
    X(monetary, money_get<C>)             \
    X(monetary, money_put<C>)             \
    X(messages, messages<C>)

// A string literal as an array of the character type C.
#define LITERAL(C, text) irdebug::choose(C(), text, L"" text)

namespace irdebug {

using namespace std;

constexpr size_t standard_facet_count = 28;

constexpr const char* choose(char, const char* narrow, const wchar_t*) { return narrow; }
constexpr const wchar_t* choose(wchar_t, const char*, const wchar_t* wide) { return wide; }

// Room for an object that is never destroyed, since the user's destructors may still need it.
template <class T>
struct Immortal {
    alignas(T) char bytes[sizeof(T)];

    template <class... Arguments>
    T* make(Arguments... arguments) {
        return new (bytes) T(arguments...);
    }
};

// Calls `transfer` for a stream, and adds the state that it returns to the stream's. An exception
// sets badbit, and goes on only if the stream asks for that ([istream.formatted.reqmts]).
template <class Stream, class Transfer>
void guarded(Stream& stream, Transfer transfer) {
    ios_base::iostate state = ios_base::goodbit;
    try {
        state = transfer();
    } catch (...) {
        stream._M_setstate(ios_base::badbit);
    }
    if (state) stream.setstate(state);
}

}  // namespace irdebug
