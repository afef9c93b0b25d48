#include <functional>
#include <iostream>
#include <map>
int main() {
    std::map<int, unsigned long long> memo;
    std::function<unsigned long long(int)> fib = [&](int n) -> unsigned long long {
        if (n < 2) return n;
        if (auto it = memo.find(n); it != memo.end()) return it->second;
        return memo[n] = fib(n - 1) + fib(n - 2);
    };
    std::cout << fib(90) << ' ' << memo.size() << std::endl;
}
