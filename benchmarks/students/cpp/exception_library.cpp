#include <any>
#include <functional>
#include <iostream>
#include <optional>
#include <variant>
#include <vector>
#include <system_error>
template <class F>
void attempt(F f) {
    try {
        f();
    } catch (const std::exception& e) {
        std::cout << e.what() << '\n';
    }
}
int main() {
    attempt([] { std::optional<int>().value(); });
    attempt([] { std::get<int>(std::variant<int, float>(1.f)); });
    attempt([] { std::any_cast<int>(std::any(1.0)); });
    attempt([] { std::function<void()>()(); });
    attempt([] {
        int n = -1;
        std::vector<int> v(n);
    });
    attempt([] { std::string("abc").erase(9); });
    attempt([] {
        throw std::system_error(std::make_error_code(std::errc::permission_denied), "save");
    });
}
