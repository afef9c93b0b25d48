#include <charconv>
#include <cmath>
#include <cstring>
#include <initializer_list>

#include "check.h"

using namespace std;

const chars_format styles[] = {chars_format::fixed, chars_format::scientific, chars_format::general,
                               chars_format::hex};

template <class Real, class... More>
void write(Real value, More... more) {
    char text[40];
    auto [end, error] = to_chars(text, text + sizeof text, value, more...);
    printf("%.*s ", error == errc() ? int(end - text) : 0, text);
}

template <class Real>
void write_all(Real value) {
    write(value);
    for (auto style : styles) {
        write(value, style);
        write(value, style, int(pick(8)));
    }
    puts("");
}

int main() {
    for (double value :
         {0.0, -0.0, 0.1, 100.0, 1e5, 123456.0, 1234567.0, 1e23, 1e-5, 0x1p-44, HUGE_VAL})
        write_all(value);
    for (int round = 0; round < 2 * ROUNDS; ++round) {
        write_all(ldexp(pick(2) ? 1.0 : -double(pick(1 << 30)), int(pick(200)) - 100));
        write_all(ldexpf(1 + pick(1000), int(pick(100)) - 50));
        write(pick(100000) / 100.0L);
    }
    for (const char* text : {"1.5x", "-2e3", "+1", " 1", "1e", "1e999", "1e-999", ".5", ".", "",
                             "infinity!", "nan(1)", "nope", "0x1p3", "a.8p1", "--1", "1e+2+3"}) {
        for (auto style : styles) {
            double value = 7;
            auto [end, error] = from_chars(text, text + strlen(text), value, style);
            printf("%s: %td %d %g\n", text, end - text, int(error), value);
        }
    }
}
