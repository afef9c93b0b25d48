// Reading decimal numbers from a narrow stream in the "C" locale ([facet.num.get.virtuals]).
// num_get does the same in several times the steps, and is left with all other cases.
#include "runtime.h"

#include <limits>

#include "console.h"

namespace irdebug {

extern locale::_Impl classic_impl;

static bool is_digit(int c) { return c >= '0' && c <= '9'; }
static bool is_sign(int c) { return c == '+' || c == '-'; }

// A value that does not fit becomes the nearest that does.
template <integral T>
static ios_base::iostate read_decimal(Cursor<char>& cursor, T& value) {
    bool negative = cursor.peek() == '-';
    if (is_sign(cursor.peek())) cursor.advance();
    value = 0;
    if (!is_digit(cursor.peek())) return ios_base::failbit;

    make_unsigned_t<T> magnitude = 0, largest = numeric_limits<T>::max();
    bool overflowed = false;
    for (int c; is_digit(c = cursor.peek()); cursor.advance()) {
        overflowed |= __builtin_mul_overflow(magnitude, 10u, &magnitude);
        overflowed |= __builtin_add_overflow(magnitude, unsigned(c - '0'), &magnitude);
    }
    if (is_signed_v<T> && negative) ++largest;
    if (overflowed || magnitude > largest) {
        value = largest;
        return ios_base::failbit;
    }
    value = negative ? -magnitude : magnitude;
    return ios_base::goodbit;
}

template <floating_point T>
static ios_base::iostate read_decimal(Cursor<char>& cursor, T& value) {
    string text;
    bool has_digit = false, has_point = false, has_exponent = false, allows_sign = true;
    for (int c;; cursor.advance()) {
        c = cursor.peek();
        bool is_point = c == '.' && !has_point && !has_exponent;
        bool is_exponent = (c == 'e' || c == 'E') && has_digit && !has_exponent;
        if (!(is_digit(c) || is_point || is_exponent || (is_sign(c) && allows_sign))) break;
        text += c;
        has_digit |= is_digit(c);
        has_point |= is_point;
        has_exponent |= is_exponent;
        allows_sign = is_exponent;
    }
    ios_base::iostate state = ios_base::goodbit;
    __convert_to_v(text.c_str(), value, state, __c_locale());
    return state;
}

// num_get has no int and no short, so they are read as long ([istream.formatted.arithmetic]).
template <class T>
static ios_base::iostate read_with_facet(istream& in, T& value) {
    ios_base::iostate state = ios_base::goodbit;
    conditional_t<is_same_v<T, int> || is_same_v<T, short>, long, T> wide;
    __check_facet(in._M_num_get).get(in, {}, in, state, wide);
    value = min<decltype(wide)>(max<decltype(wide)>(wide, numeric_limits<T>::lowest()),
                                numeric_limits<T>::max());
    return value == wide ? state : state | ios_base::failbit;
}

template <class T>
static istream& read_number(istream& in, T& value) {
    if (istream::sentry ready{in})
        guarded(in, [&] {
            bool is_decimal = (in.flags() & ios_base::basefield) == ios_base::dec;
            if (!is_decimal || in._M_getloc()._M_impl != &classic_impl)
                return read_with_facet(in, value);
            Cursor cursor(in);
            ios_base::iostate state = read_decimal(cursor, value);
            return cursor.peek() == EOF ? state | ios_base::eofbit : state;
        });
    return in;
}

}  // namespace irdebug

namespace std {

template <>
istream& istream::operator>>(short& value) {
    return irdebug::read_number(*this, value);
}

template <>
istream& istream::operator>>(int& value) {
    return irdebug::read_number(*this, value);
}

#define DEFINE_EXTRACT(T)                          \
    template <>                                    \
    template <>                                    \
    istream& istream::_M_extract(T& value) {       \
        return irdebug::read_number(*this, value); \
    }

DEFINE_EXTRACT(unsigned)
DEFINE_EXTRACT(long)
DEFINE_EXTRACT(unsigned long)
DEFINE_EXTRACT(long long)
DEFINE_EXTRACT(unsigned long long)
DEFINE_EXTRACT(float)
DEFINE_EXTRACT(double)

}  // namespace std
