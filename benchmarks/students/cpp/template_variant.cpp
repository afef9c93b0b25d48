#include <any>
#include <iostream>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>
template <class... Fs>
struct overloaded : Fs... {
    using Fs::operator()...;
};
template <class... Fs>
overloaded(Fs...) -> overloaded<Fs...>;
using Value = std::variant<std::monostate, int, double, std::string>;
std::optional<Value> lookup(const std::map<char, Value>& m, char key) {
    if (m.count(key)) return m.at(key);
    return {};
}
int main() {
    std::map<char, Value> m{{'a', 1}, {'b', 2.5}, {'c', "text"}, {'d', {}}};
    m['a'] = m['c'];
    for (char key = 'a'; key <= 'e'; ++key)
        if (auto v = lookup(m, key))
            std::visit(overloaded{[](std::monostate) { std::cout << "nothing\n"; },
                                  [](auto& x) { std::cout << x << '\n'; }},
                       *v);
    std::vector<std::any> bag{1, std::string("two"), 3.0};
    for (auto& a : bag)
        std::cout << (a.type() == typeid(int)) << (std::any_cast<std::string>(&a) != nullptr);
}
