#include <fstream>
#include <iostream>
int main() {
    std::ofstream file("out.txt");
    auto* old = std::cout.rdbuf(file.rdbuf());
    std::cout << "hidden " << 1 << std::endl;
    std::cout.rdbuf(old);
    std::ifstream back("out.txt");
    std::string text((std::istreambuf_iterator<char>(back)), std::istreambuf_iterator<char>());
    std::cout << "the file has: " << text;
}
