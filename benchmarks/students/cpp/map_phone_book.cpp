#include <iostream>
#include <map>
#include <string>
int main() {
    std::map<std::string, std::string, std::greater<>> book{
        {"Eve", "555-1"}, {"Bob", "555-2"}, {"Mallory", "555-3"}};
    auto [it, added] = book.insert({"Bob", "0"});
    std::cout << added << it->second << '\n';
    book.insert_or_assign("Bob", "555-9");
    book.try_emplace("Zed", "555-4");
    auto node = book.extract("Eve");
    node.key() = "Eva";
    book.insert(std::move(node));
    for (auto i = book.begin(); i != book.end();)
        i = i->first.size() > 3 ? book.erase(i) : std::next(i);
    for (auto i = book.rbegin(); i != book.rend(); ++i)
        std::cout << i->first << ' ' << i->second << '\n';
    try {
        book.at("Nobody");
    } catch (std::out_of_range& e) {
        std::cout << e.what() << '\n';
    }
}
