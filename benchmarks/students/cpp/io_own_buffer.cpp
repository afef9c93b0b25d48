#include <iostream>
#include <streambuf>
struct Shouting : std::streambuf {
    int overflow(int c) override { return std::cout.rdbuf()->sputc(std::toupper(c)); }
};
std::ostream& tab(std::ostream& os) { return os << '\t'; }
int main() {
    Shouting buffer;
    std::ostream loud(&buffer);
    std::ios saved(nullptr);
    saved.copyfmt(loud);
    loud << "hex" << tab << std::hex << 48879;
    loud.copyfmt(saved);
    loud << tab << 48879 << std::endl;
}
