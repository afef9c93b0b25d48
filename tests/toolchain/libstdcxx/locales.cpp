#include <iomanip>
#include <iostream>
#include <locale>
#include <sstream>
#include <vector>

#include "check.h"

using namespace std;

struct Grouped : numpunct<char> {
    char do_thousands_sep() const override { return '\''; }
    char do_decimal_point() const override { return ','; }
    string do_grouping() const override { return "\3\2"; }
    ~Grouped() { puts("facet deleted"); }
};

struct Own : locale::facet {
    static locale::id id;
};
locale::id Own::id;

void read_time(const char* text, const char* format) {
    tm date = {};
    istringstream in(text);
    in >> get_time(&date, format);
    printf("%d: %d %d %d %d %d %d\n", in.rdstate(), date.tm_year, date.tm_mon, date.tm_mday,
           date.tm_hour, date.tm_wday, date.tm_yday);
}

int main() {
    auto& narrow = use_facet<ctype<char>>(locale());
    auto& wide = use_facet<ctype<wchar_t>>(locale());
    const ctype_base::mask classes[] = {narrow.upper,  narrow.lower, narrow.alpha, narrow.digit,
                                        narrow.xdigit, narrow.space, narrow.print, narrow.graph,
                                        narrow.cntrl,  narrow.punct, narrow.alnum, narrow.blank};
    for (int c = 0; c < 256; c += ROUNDS > 1 ? 1 : 7) {
        for (auto mask : classes) printf("%d", narrow.is(mask, c) + 2 * wide.is(mask, c));
        printf(" %d %d %d %d\n", narrow.toupper(c), wide.tolower(c), wide.widen(c),
               wide.narrow(c, '?'));
    }

    {
        locale grouped(locale(), new Grouped), own(grouped, new Own);
        locale previous = locale::global(own);
        stringstream text;
        text << 123456789 << ' ' << fixed << 1234.5 << " 1'23'456 12'34";
        locale::global(previous);
        cout << text.str() << endl;
        for (double number; text >> number;) cout << number << endl;
        cout << grouped.name() << previous.name() << locale("POSIX").name() << (own == grouped)
             << (previous == locale::classic()) << has_facet<Own>(own) << has_facet<Own>(grouped)
             << has_facet<Own>(grouped.combine<Own>(own)) << endl;
        for (auto category : {locale::numeric, locale::time})
            cout << use_facet<numpunct<char>>(locale(previous, own, category)).decimal_point()
                 << endl;
        THROWN(use_facet<Own>(grouped));
        THROWN(own.combine<Own>(grouped));
    }

    vector<ctype_base::mask> table(narrow.classic_table(), narrow.classic_table() + 256);
    table[','] |= narrow.space;
    istringstream commas("a,b,,3");
    commas.imbue(locale(locale(), new ctype<char>(table.data())));
    for (string word; commas >> word;) cout << word << endl;

    cout << locale()(string("a"), string("b")) << put_money(-1234.0L) << endl;
    long double money;
    istringstream("567") >> get_money(money);
    cout << money << endl;

    read_time("2024-02-29 17", "%Y-%m-%d %H");
    read_time("Tuesday March 5 07 PM", "%A %B %d %I %p");
    read_time("19 99 365", "%C %y %j");
    read_time("2023 10 3", "%Y %U %w");
    read_time("2023 10 0", "%Y %W %w");
    read_time("2024-02", "%Y-%m-%d");
    read_time("7  at 8", "%d AT %H");
    read_time("2024-", "%Y-%m");
    read_time("2024/02", "%Y-%m");
    read_time("13/01/20", "%x");
    tm date = {5, 4, 15, 2, 0, 106, 1, 1};
    cout << put_time(&date, "%c|%F %T|%A %b") << endl;
}
