// stdin: the cat and the dog and the bird
// stdin: a cat is not a dog
#include <algorithm>
#include <iostream>
#include <map>
#include <string>
#include <vector>
using namespace std;

int main() {
    map<string, int> freq;
    string w;
    while (cin >> w) freq[w]++;
    vector<pair<string, int>> v(freq.begin(), freq.end());
    stable_sort(v.begin(), v.end(), [](auto& a, auto& b) { return a.second > b.second; });
    for (const auto& [word, n] : v) cout << word << ": " << string(n, '#') << endl;
}
