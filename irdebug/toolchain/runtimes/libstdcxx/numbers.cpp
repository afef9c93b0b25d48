// What the facets for numbers, money and messages leave to the library.
#include "runtime.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>

namespace irdebug {

// Stage 3 of [facet.num.get.virtuals].
template <class Real>
static void read_real(const char* text, Real (*parse)(const char*, char**), Real& value,
                      ios_base::iostate& state) {
    char* end;
    value = parse(text, &end);
    if (end == text || *end) {
        value = 0;
        state = ios_base::failbit;
    } else if (isinf(value)) {
        value = value > 0 ? numeric_limits<Real>::max() : numeric_limits<Real>::lowest();
        state = ios_base::failbit;
    }
}

template <class C>
static void fill_in(__numpunct_cache<C>*& data) {
    if (!data) data = new __numpunct_cache<C>;
    data->_M_grouping = "";
    data->_M_decimal_point = '.';
    data->_M_thousands_sep = ',';
    data->_M_truename = LITERAL(C, "true");
    data->_M_truename_size = 4;
    data->_M_falsename = LITERAL(C, "false");
    data->_M_falsename_size = 5;
    copy_n(__num_base::_S_atoms_out, size(data->_M_atoms_out), data->_M_atoms_out);
    copy_n(__num_base::_S_atoms_in, size(data->_M_atoms_in), data->_M_atoms_in);
}

template <class C, bool international>
static void fill_in(__moneypunct_cache<C, international>*& data) {
    if (!data) data = new __moneypunct_cache<C, international>;
    data->_M_grouping = "";
    data->_M_decimal_point = '.';
    data->_M_thousands_sep = ',';
    data->_M_curr_symbol = data->_M_positive_sign = data->_M_negative_sign = LITERAL(C, "");
    data->_M_pos_format = data->_M_neg_format = money_base::_S_default_pattern;
    copy_n(money_base::_S_atoms, size(data->_M_atoms), data->_M_atoms);
}

}  // namespace irdebug

namespace std {

// As the comments in bits/locale_facets.h and bits/locale_facets_nonio.h give them.
const char* __num_base::_S_atoms_out = "-+xX0123456789abcdef0123456789ABCDEF";
const char* __num_base::_S_atoms_in = "-+xX0123456789abcdefABCDEF";
const char* money_base::_S_atoms = "-0123456789";

const money_base::pattern money_base::_S_default_pattern = {{symbol, sign, none, value}};

// The printf format of stage 1 in [facet.num.put.virtuals].
void __num_base::_S_format_float(const ios_base& stream, char* format, char length) noexcept {
    auto flags = stream.flags(), style = flags & ios_base::floatfield;
    *format++ = '%';
    if (flags & ios_base::showpos) *format++ = '+';
    if (flags & ios_base::showpoint) *format++ = '#';
    if (style != ios_base::floatfield) format = copy_n(".*", 2, format);
    if (length) *format++ = length;
    const char* letters = style == ios_base::fixed        ? (_GLIBCXX_RELEASE >= 15 ? "fF" : "ff")
                          : style == ios_base::scientific ? "eE"
                          : style == ios_base::floatfield ? "aA"
                                                          : "gG";
    *format++ = letters[bool(flags & ios_base::uppercase)];
    *format = '\0';
}

// `found` has the sizes of the groups of digits from the left, and `wanted` from the right, where
// the last one repeats. The leftmost group may be short.
bool __verify_grouping(const char* wanted, size_t count, const string& found) noexcept {
    auto size_at = [&](size_t from_right) { return wanted[min(from_right, count - 1)]; };
    size_t leftmost = found.size() - 1;
    for (size_t group = 0; group < leftmost; ++group)
        if (found[leftmost - group] != size_at(group)) return false;
    return (signed char)size_at(leftmost) <= 0 || found[0] <= size_at(leftmost);
}

#define DEFINE_READING(Real, parse)                                              \
    template <>                                                                  \
    void __convert_to_v(const char* text, Real& value, ios_base::iostate& state, \
                        const __c_locale&) noexcept {                            \
        irdebug::read_real(text, parse, value, state);                           \
    }

DEFINE_READING(float, strtof)
DEFINE_READING(double, strtod)
DEFINE_READING(long double, strtold)

#define DEFINE_MONEYPUNCT(C, international)                                                \
    template <>                                                                            \
    moneypunct<C, international>::~moneypunct() {                                          \
        delete _M_data;                                                                    \
    }                                                                                      \
    template <>                                                                            \
    void moneypunct<C, international>::_M_initialize_moneypunct(__c_locale, const char*) { \
        irdebug::fill_in(_M_data);                                                         \
    }

// There are no catalogues of messages.
#define DEFINE_PUNCTUATION(C)                                                                   \
    template <>                                                                                 \
    numpunct<C>::~numpunct() {                                                                  \
        delete _M_data;                                                                         \
    }                                                                                           \
    template <>                                                                                 \
    void numpunct<C>::_M_initialize_numpunct(__c_locale) {                                      \
        irdebug::fill_in(_M_data);                                                              \
    }                                                                                           \
    DEFINE_MONEYPUNCT(C, false)                                                                 \
    DEFINE_MONEYPUNCT(C, true)                                                                  \
    template <>                                                                                 \
    int messages<C>::do_open(const string&, const locale&) const {                              \
        return -1;                                                                              \
    }                                                                                           \
    template <>                                                                                 \
    void messages<C>::do_close(int) const {}                                                    \
    template <>                                                                                 \
    basic_string<C> messages<C>::do_get(int, int, int, const basic_string<C>& original) const { \
        return original;                                                                        \
    }

DEFINE_PUNCTUATION(char)
DEFINE_PUNCTUATION(wchar_t)

}  // namespace std
