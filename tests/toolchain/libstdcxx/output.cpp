#include <climits>
#include <cmath>
#include <complex>
#include <iomanip>
#include <iostream>
#include <sstream>

#include "check.h"

using namespace std;

template <class Stream>
void write_one(Stream& out) {
    const double reals[] = {0, -0.0, 1, -2.5, 1e-7, 123456789.125, 1e100, HUGE_VAL, NAN, 0.1};
    const long integers[] = {0, 1, -1, 255, -4096, LONG_MAX, LONG_MIN};
    out.flags(ios::fmtflags(pick(1 << 15)));
    out << setprecision(int(pick(14)) - 2) << setfill(out.widen('*')) << setw(pick(2) * pick(14));
    switch (pick(11)) {
        case 0: out << reals[pick(10)]; break;
        case 1: out << (long double)reals[pick(10)]; break;
        case 2: out << integers[pick(7)]; break;
        case 3: out << (unsigned long long)integers[pick(7)]; break;
        case 4: out << int(integers[pick(7)]); break;
        case 5: out << bool(pick(2)); break;
        case 6: out << (void*)integers[pick(4)]; break;
        case 7: out << "-text"; break;
        case 8: out << '+'; break;
        case 9: out << short(integers[pick(7)]); break;
        case 10: out << complex<float>(1, reals[pick(4)]); break;
    }
    out << '|' << endl;
}

void announce(ios::event event, ios_base&, int index) { printf("event %d %d\n", event, index); }

int main() {
    printf("%x %x %x %x\n", cin.flags(), cout.flags(), cerr.flags(), clog.flags());
    printf("%d %d %d\n", cin.tie() == &cout, cerr.tie() == &cout, clog.tie() == nullptr);
    for (int round = 0; round < 100 * ROUNDS; ++round) {
        write_one(cout);
        putchar('>');
    }
    for (int round = 0; round < 15 * ROUNDS; ++round) {
        wostringstream wide;
        write_one(wide);
        for (wchar_t c : wide.str()) putchar(c);
    }

    ostringstream first, second;
    int slot = ios::xalloc();
    first.iword(slot) = 7;
    first.iword(20) = 8;
    first.register_callback(announce, 1);
    second.copyfmt(first << hex);
    second.register_callback(announce, 2);
    second.imbue(locale());
    ostringstream third(std::move(second));
    third.swap(first);
    printf("%d %ld %ld %x\n", slot, first.iword(slot), third.iword(20), second.flags());
    first.iword(-1) = 3;
    first << 1;
    printf("%d\n", first.rdstate());

    auto* console = cout.rdbuf(third.rdbuf());
    cout << "diverted";
    cout.rdbuf(console);
    cout << third.str() << endl;
}
