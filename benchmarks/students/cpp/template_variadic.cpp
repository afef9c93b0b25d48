#include <iostream>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
template <typename... Ts>
auto sum(Ts... xs) {
    return (xs + ...);
}
template <typename T>
void describe(const T& x) {
    if constexpr (std::is_integral_v<T>)
        std::cout << "integer " << +x << '\n';
    else if constexpr (std::is_floating_point_v<T>)
        std::cout << "real " << x << '\n';
    else
        std::cout << "other " << x << '\n';
}
template <int N>
struct Factorial {
    static constexpr long value = N * Factorial<N - 1>::value;
};
template <>
struct Factorial<0> {
    static constexpr long value = 1;
};
int main() {
    auto t = std::tuple_cat(std::make_tuple('a', sum(1, 2.5f)),
                            std::make_pair(sum(std::string("x"), "y"), Factorial<12>::value));
    std::apply([](auto&... xs) { (describe(xs), ...); }, t);
}
