// std: c++20
#include <bit>
#include <compare>
#include <concepts>
#include <iostream>
#include <numbers>
#include <set>
#include <span>
#include <sstream>
template <std::floating_point T>
T mean(std::span<const T> xs) {
    T total = 0;
    for (T x : xs) total += x;
    return total / xs.size();
}
struct Version {
    int major, minor;
    std::string tag;
    auto operator<=>(const Version&) const = default;
};
int main() {
    const double xs[] = {std::numbers::pi, std::numbers::e, std::numbers::sqrt2};
    std::set<Version> versions{{1, 2, "b"}, {1, 2, "a"}, {0, 9, ""}};
    std::ostringstream out;
    for (auto& v : versions) out << v.major << '.' << v.minor << v.tag << ' ';
    std::cout << out.view() << std::move(out).str().size() << ' ' << mean<double>(xs) << ' '
              << versions.contains({0, 9, ""}) << std::popcount(255u) << std::bit_cast<int>(1.0f)
              << '\n';
}
