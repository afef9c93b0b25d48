#include <iostream>
#include <vector>
#include <algorithm>
int main() {
    const int N = 300;
    std::vector<bool> prime(N + 1, true);
    prime[0] = prime[1] = false;
    for (int i = 2; i * i <= N; ++i)
        if (prime[i])
            for (int j = i * i; j <= N; j += i) prime[j] = false;
    std::cout << std::count(prime.begin(), prime.end(), true) << " primes\n";
    std::vector<bool> bits;
    for (int i = 0; i < 70; ++i) bits.push_back(prime[i]);
    bits.insert(bits.begin() + 3, true);
    bits.flip();
    std::vector<bool> copy = bits;
    copy.resize(80);
    for (bool b : copy) std::cout << b;
    std::cout << '\n' << (copy == bits) << '\n';
}
