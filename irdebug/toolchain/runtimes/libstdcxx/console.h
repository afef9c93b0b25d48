// The buffer of cin, cout and their kin. It keeps nothing, so that they stay in order with stdio.
#pragma once

#include "runtime.h"

#include <cstdio>
#include <cwchar>

namespace irdebug {

// The objects are laid out in constants.cpp.
template <class C>
struct Console final : basic_streambuf<C> {
    using Int = typename char_traits<C>::int_type;
    static constexpr Int eof = char_traits<C>::eof();
    static constexpr bool narrow = is_same_v<C, char>;

    int descriptor;
    Int last_read;

    FILE* file() const { return descriptor == 0 ? stdin : descriptor == 1 ? stdout : stderr; }
    Int get() { return narrow ? getc(file()) : getwc(file()); }
    Int unget(Int c) { return narrow ? ungetc(c, file()) : ungetwc(c, file()); }

    Int underflow() override { return unget(get()); }
    Int uflow() override { return last_read = get(); }

    Int pbackfail(Int c) override {
        Int previous = __exchange(last_read, eof);
        return unget(c == eof ? previous : c);
    }

    Int overflow(Int c) override {
        if (c == eof) return sync() ? eof : 0;
        return narrow ? putc(c, file()) : putwc(c, file());
    }

    streamsize xsputn(const C* text, streamsize length) override {
        return narrow ? fwrite(text, 1, length, file()) : basic_streambuf<C>::xsputn(text, length);
    }

    int sync() override { return fflush(file()); }

    streampos seekoff(streamoff offset, ios_base::seekdir from, ios_base::openmode) override {
        return fseek(file(), offset, from) ? -1 : ftell(file());
    }

    streampos seekpos(streampos position, ios_base::openmode mode) override {
        return seekoff(position, ios_base::beg, mode);
    }
};

template struct Console<char>;
template struct Console<wchar_t>;

extern Console<char> narrow_console_0;  // cin's

// Reads a buffer a character at a time. It asks stdio directly for cin's, which saves steps.
template <class C>
class Cursor {
    using Int = typename char_traits<C>::int_type;
    static constexpr int none = EOF - 1;

    basic_streambuf<C>* buffer;
    bool is_console = (void*)buffer == &narrow_console_0;
    int held = none;  // taken from stdin, but not yet by our caller

public:
    explicit Cursor(basic_istream<C>& in) : buffer(in.rdbuf()) {}

    [[gnu::always_inline]] ~Cursor() {
        if (held >= 0) ungetc(held, stdin);
    }

    [[gnu::always_inline]] Int peek() {
        if (!is_console) return buffer->sgetc();
        return held == none ? held = getc(stdin) : held;
    }

    // Passes the character that `peek` has returned.
    [[gnu::always_inline]] void advance() {
        if (is_console)
            narrow_console_0.last_read = __exchange(held, none);
        else
            buffer->sbumpc();
    }
};

}  // namespace irdebug
