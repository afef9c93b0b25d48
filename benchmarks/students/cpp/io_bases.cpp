// stdin: ff 17 0x1A 010 true
#include <iostream>
#include <iomanip>
#include <bitset>
int main() {
    int a, b, c, d;
    bool flag;
    std::cin >> std::hex >> a >> std::oct >> b >> std::setbase(0) >> c >> d >> std::boolalpha >>
        flag;
    for (int n : {a, b, c, d, -a}) {
        std::cout << std::dec << n << ' ' << std::showbase << std::hex << n << ' ' << std::uppercase
                  << n << std::nouppercase << ' ' << std::oct << n << ' ' << std::bitset<8>(n)
                  << '\n';
    }
    std::cout << std::resetiosflags(std::ios::basefield | std::ios::showbase);
    std::cout << std::internal << std::setfill('0') << std::setw(6) << -42 << ' ' << std::boolalpha
              << flag << '\n';
}
