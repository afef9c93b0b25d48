// std: c++20
#include <chrono>
#include <iostream>
using namespace std::chrono;
int main() {
    year_month_day birthday = 2004y / February / 29;
    year_month_day later = sys_days(birthday) + days(10000);
    std::cout << int(later.year()) << '-' << unsigned(later.month()) << '-' << unsigned(later.day())
              << ' ' << weekday(later).c_encoding() << ' ' << (birthday + years(1)).ok() << '\n';
}
