#include <iostream>
#include <map>
#include <random>
int main() {
    std::mt19937 rng(42);
    std::uniform_int_distribution<int> die(1, 6);
    std::map<int, int> histogram;
    for (int i = 0; i < 200; ++i) ++histogram[die(rng) + die(rng)];
    for (auto [sum, n] : histogram) std::cout << sum << '\t' << std::string(n, '*') << '\n';
}
