#include <algorithm>
#include <iostream>
#include <string>
#include <vector>
#include <numeric>
int main() {
    std::string s = "aabc";
    do std::cout << s << ' ';
    while (std::next_permutation(s.begin(), s.end()));
    std::vector<int> q(5);
    std::iota(q.begin(), q.end(), 0);
    int solutions = 0;
    do {
        bool ok = true;
        for (int i = 0; i < 5; i++)
            for (int j = 0; j < i; j++) ok = ok && std::abs(q[i] - q[j]) != i - j;
        solutions += ok;
    } while (std::next_permutation(q.begin(), q.end()));
    std::cout << "\n" << solutions << " ways to place 5 queens\n";
}
