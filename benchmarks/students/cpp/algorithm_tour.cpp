#include <algorithm>
#include <iostream>
#include <numeric>
#include <vector>
using namespace std;

void show(const vector<int>& v) {
    for_each(v.begin(), v.end(), [](int x) { cout << x << ' '; });
    cout << '\n';
}
int main() {
    vector<int> v(12), w;
    generate(v.begin(), v.end(), [n = 0]() mutable { return n = (n * 5 + 3) % 16; });
    rotate(v.begin(), v.begin() + 5, v.end());
    show(v);
    copy_if(v.begin(), v.end(), back_inserter(w), [](int x) { return x % 2; });
    show(w);
    partial_sort(v.begin(), v.begin() + 4, v.end());
    show(v);
    sort(v.begin() + 4, v.end(), less<int>());
    inplace_merge(v.begin(), v.begin() + 4, v.end());
    cout << binary_search(v.begin(), v.end(), 7)
         << all_of(w.begin(), w.end(), [](int x) { return x > 0; }) << '\n';
    adjacent_difference(v.begin(), v.end(), v.begin());
    show(v);
    make_heap(w.begin(), w.end());
    show(w);
    replace(v.begin(), v.end(), 1, 0);
    cout << inner_product(w.begin(), w.end(), v.begin(), 0) << ' ' << reduce(v.begin(), v.end())
         << ' ' << clamp(15, 0, 10) << ' ' << lcm(4, 6) << ' ' << gcd(12, 18) << '\n';
}
