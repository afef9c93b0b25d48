#include <cerrno>
#include <cstring>
#include <fstream>
#include <iostream>
#include <cstdlib>
int main() {
    std::ifstream in("no_such_file.txt");
    if (!in) std::cout << "Cannot open: " << std::strerror(errno) << '\n';
    try {
        std::ifstream strict;
        strict.exceptions(std::ifstream::failbit | std::ifstream::badbit);
        strict.open("nor_this.txt");
    } catch (const std::ifstream::failure& e) {
        std::cout << e.what() << '\n';
    }
    return EXIT_FAILURE;
}
