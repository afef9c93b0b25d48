#include <cstdint>
#include <iostream>
#include <limits>
#include <typeinfo>
#include <iomanip>
template <class T>
void row() {
    using L = std::numeric_limits<T>;
    std::cout << std::setw(2) << typeid(T).name() << std::setw(3) << sizeof(T) << ' '
              << +L::lowest() << ' ' << +L::max() << ' ' << L::epsilon() + 0 << '\n';
}
int main() {
    row<bool>();
    row<char>();
    row<std::uint8_t>();
    row<short>();
    row<int>();
    row<unsigned>();
    row<long long>();
    row<float>();
    row<double>();
    row<long double>();
    std::cout << std::numeric_limits<double>::infinity() << ' ' << std::setprecision(17)
              << 0.1 + 0.2 << ' ' << std::hexfloat << 0.75 << '\n';
}
