// std: c++20
#include <algorithm>
#include <iostream>
#include <ranges>
#include <string>
#include <vector>
struct Book {
    std::string title;
    int year;
};
int main() {
    for (int x : std::views::iota(1) | std::views::filter([](int n) { return n % 3 == 0; }) |
                     std::views::transform([](int n) { return n * n; }) | std::views::take(5))
        std::cout << x << ' ';
    std::vector<Book> books{{.title = "Emma", .year = 1815}, {"Dune", 1965}, {"Ulysses", 1922}};
    std::ranges::sort(books, {}, &Book::year);
    std::erase_if(books, [](auto& b) { return b.title.starts_with("U"); });
    for (auto& b : books | std::views::reverse) std::cout << b.title << ' ';
}
