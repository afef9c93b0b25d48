#include <charconv>
#include <iostream>
#include <string_view>
#include <iomanip>
#include <sstream>
int main() {
    std::string_view text = "width=120;height=45;ratio=2.625";
    while (!text.empty()) {
        auto item = text.substr(0, text.find(';'));
        text.remove_prefix(std::min(text.size(), item.size() + 1));
        auto value = item.substr(item.find('=') + 1);
        double number = 0;
        std::from_chars(value.data(), value.data() + value.size(), number);
        char buffer[32];
        auto result = std::to_chars(buffer, buffer + 32, number / 10);
        std::cout << std::quoted(item) << ' ' << std::string_view(buffer, result.ptr - buffer)
                  << '\n';
    }
    std::string title;
    std::istringstream("\"War and \\\"Peace\\\"\" 1869") >> std::quoted(title);
    std::cout << title << '\n';
}
