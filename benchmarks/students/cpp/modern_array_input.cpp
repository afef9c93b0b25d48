// std: c++20
// stdin: a_rather_long_word next
#include <iostream>
#include <source_location>
#include <string>
int main() {
    char word[8];
    std::string rest;
    std::cin >> word >> rest;
    std::cout << word << '|' << rest.ends_with("word") << '|'
              << std::source_location::current().line() << std::endl;
}
