// The classes and cases of characters in the "C" locale, where only ASCII has any.
#pragma once

#include <array>
#include <locale>

namespace irdebug {

using std::ctype_base;

constexpr bool is_ascii(unsigned c) { return c < 128; }
constexpr bool is_upper(unsigned c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(unsigned c) { return c >= 'a' && c <= 'z'; }
template <class C>
constexpr C to_upper(C c) {
    return is_lower(c) ? c - 'a' + 'A' : c;
}
template <class C>
constexpr C to_lower(C c) {
    return is_upper(c) ? c - 'A' + 'a' : c;
}

constexpr ctype_base::mask classes_of(unsigned c) {
    bool digit = c >= '0' && c <= '9', letter = is_upper(c) || is_lower(c);
    bool printable = c >= ' ' && c <= '~', visible = printable && c != ' ';
    ctype_base::mask found = 0;
    if (is_upper(c)) found |= ctype_base::upper;
    if (is_lower(c)) found |= ctype_base::lower;
    if (letter) found |= ctype_base::alpha;
    if (digit) found |= ctype_base::digit;
    if (digit || (letter && to_lower(c) <= 'f')) found |= ctype_base::xdigit;
    if (c == ' ' || (c >= '\t' && c <= '\r')) found |= ctype_base::space;
    if (c == ' ' || c == '\t') found |= ctype_base::blank;
    if (printable) found |= ctype_base::print;
    if (is_ascii(c) && !printable) found |= ctype_base::cntrl;
    if (visible && !letter && !digit) found |= ctype_base::punct;
    return found;
}

template <class T, class Entry>
constexpr std::array<T, 256> for_each_byte(Entry entry) {
    std::array<T, 256> table{};
    for (unsigned c = 0; c < 256; ++c) table[c] = entry(c);
    return table;
}

inline constexpr auto character_classes = for_each_byte<ctype_base::mask>(classes_of);

}  // namespace irdebug
