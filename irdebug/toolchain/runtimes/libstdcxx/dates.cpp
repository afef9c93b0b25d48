// What put_time and get_time leave to the library.
#include "runtime.h"

#include <chrono>
#include <ctime>
#include <cwchar>

namespace irdebug {

template <class C>
static void fill_in(__timepunct_cache<C>*& data) {
    if (!data) data = new __timepunct_cache<C>;
    data->_M_date_format = data->_M_date_era_format = LITERAL(C, "%m/%d/%y");
    data->_M_time_format = data->_M_time_era_format = LITERAL(C, "%H:%M:%S");
    data->_M_date_time_format = data->_M_date_time_era_format = LITERAL(C, "");
    data->_M_am_pm_format = LITERAL(C, "%I:%M:%S %p");
    data->_M_am = LITERAL(C, "AM");
    data->_M_pm = LITERAL(C, "PM");
#define NAME(field, start, rest)           \
    data->_M_a##field = LITERAL(C, start); \
    data->_M_##field = LITERAL(C, start rest);
    NAME(day1, "Sun", "day")
    NAME(day2, "Mon", "day")
    NAME(day3, "Tue", "sday")
    NAME(day4, "Wed", "nesday")
    NAME(day5, "Thu", "rsday")
    NAME(day6, "Fri", "day")
    NAME(day7, "Sat", "urday")
    NAME(month01, "Jan", "uary")
    NAME(month02, "Feb", "ruary")
    NAME(month03, "Mar", "ch")
    NAME(month04, "Apr", "il")
    NAME(month05, "May", "")
    NAME(month06, "Jun", "e")
    NAME(month07, "Jul", "y")
    NAME(month08, "Aug", "ust")
    NAME(month09, "Sep", "tember")
    NAME(month10, "Oct", "ober")
    NAME(month11, "Nov", "ember")
    NAME(month12, "Dec", "ember")
#undef NAME
}

static chrono::sys_days first_of_month(const tm& date, int month) {
    return chrono::year(date.tm_year + 1900) / (month + 1) / 1;
}

inline int weekday_of(const tm& date, int day_of_year) {
    return chrono::weekday(first_of_month(date, 0) + chrono::days(day_of_year)).c_encoding();
}

}  // namespace irdebug

namespace std {

#define DEFINE_TIMEPUNCT(C, format_time)                                             \
    template <>                                                                      \
    const C* __timepunct_cache<C>::_S_timezones[14] = {                              \
        LITERAL(C, "GMT"), LITERAL(C, "HST"), LITERAL(C, "AKST"), LITERAL(C, "PST"), \
        LITERAL(C, "MST"), LITERAL(C, "CST"), LITERAL(C, "EST"),  LITERAL(C, "AST"), \
        LITERAL(C, "NST"), LITERAL(C, "CET"), LITERAL(C, "IST"),  LITERAL(C, "EET"), \
        LITERAL(C, "CST"), LITERAL(C, "JST")};                                       \
    template <>                                                                      \
    void __timepunct<C>::_M_initialize_timepunct(__c_locale) {                       \
        irdebug::fill_in(_M_data);                                                   \
    }                                                                                \
    template <>                                                                      \
    void __timepunct<C>::_M_put(C* to, size_t room, const C* format, const tm* date) \
        const noexcept {                                                             \
        if (!format_time(to, room, format, date)) *to = '\0';                        \
    }

DEFINE_TIMEPUNCT(char, strftime)
DEFINE_TIMEPUNCT(wchar_t, wcsftime)

#if _GLIBCXX_RELEASE >= 12
// Works out the fields that follow from those which get_time has read.
void __time_get_state::_M_finalize_state(tm* date) {
    if (_M_have_I && _M_is_pm) date->tm_hour += 12;
    if (_M_have_century)
        date->tm_year = (_M_century - 19) * 100 + (_M_want_century ? date->tm_year % 100 : 0);

    bool by_week = (_M_have_uweek || _M_have_wweek) && _M_have_wday;
    if (by_week && !_M_have_yday) {
        int week_start = _M_have_uweek ? 0 : 1;
        int first_week = (7 + week_start - irdebug::weekday_of(*date, 0)) % 7;
        date->tm_yday =
            first_week + (int(_M_week_no) - 1) * 7 + (date->tm_wday + 7 - week_start) % 7;
    }
    if (!_M_want_xday && !by_week) return;

    auto days_before = [&](int month) -> int {
        return (irdebug::first_of_month(*date, month) - irdebug::first_of_month(*date, 0)).count();
    };
    bool has_day_of_year = by_week || _M_have_yday;
    if (has_day_of_year) {
        int month = 11;
        while (month > 0 && days_before(month) > date->tm_yday) --month;
        if (!_M_have_mon) date->tm_mon = month;
        if (!_M_have_mday) date->tm_mday = date->tm_yday - days_before(month) + 1;
    }
    if (unsigned(date->tm_mon) > 11) return;
    int day_of_year = days_before(date->tm_mon) + date->tm_mday - 1;
    if (!has_day_of_year) date->tm_yday = day_of_year;
    if (!_M_have_wday) date->tm_wday = irdebug::weekday_of(*date, day_of_year);
}

// Under clang, the header's version forgets each field before it reads the next.
template <>
istreambuf_iterator<char> time_get<char>::get(iter_type in, iter_type end, ios_base& stream,
                                              ios_base::iostate& state, tm* date,
                                              const char* format, const char* format_end) const {
    __time_get_state found{};
    state = ios_base::goodbit;
    for (string_view rest(format, format_end); !rest.empty() && !state;) {
        bool is_field = rest[0] == '%',
             is_modified = rest.starts_with("%E") || rest.starts_with("%O");
        string piece(rest.substr(0, 1 + is_field + is_modified));
        rest.remove_prefix(piece.size());
        in = _M_extract_via_format(in, end, stream, state, date, piece.c_str(), found);
        if (in == end && (is_field || state)) state |= ios_base::eofbit;
    }
    found._M_finalize_state(date);
    return in;
}
#endif

}  // namespace std
