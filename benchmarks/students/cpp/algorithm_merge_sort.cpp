#include <iostream>
#include <string>
#include <vector>
using namespace std;

template <typename T>
vector<T> mergeSort(const vector<T>& v) {
    if (v.size() < 2) return v;
    auto a = mergeSort(vector<T>(v.begin(), v.begin() + v.size() / 2));
    auto b = mergeSort(vector<T>(v.begin() + v.size() / 2, v.end()));
    vector<T> out;
    size_t i = 0, j = 0;
    while (i < a.size() && j < b.size()) out.push_back(b[j] < a[i] ? b[j++] : a[i++]);
    out.insert(out.end(), a.begin() + i, a.end());
    out.insert(out.end(), b.begin() + j, b.end());
    return out;
}
int main() {
    for (auto x : mergeSort<double>({2.5, -1, 9, 0.125, 3})) cout << x << " ";
    for (auto x : mergeSort<string>({"pear", "fig", "a rather long name for a fruit", "apple"}))
        cout << x << ",";
}
