#include <iostream>
#include <map>
#include <set>
#include <string>
using namespace std;

int main() {
    multimap<int, string> byYear = {
        {1999, "Matrix"}, {1994, "Leon"}, {1999, "Fight Club"}, {2001, "Amelie"}};
    auto range = byYear.equal_range(1999);
    for (auto it = range.first; it != range.second; ++it) cout << it->second << endl;
    multiset<int> ms = {5, 1, 5, 3, 5};
    ms.erase(ms.find(5));
    cout << ms.count(5) << *ms.lower_bound(2) << *prev(ms.end()) << endl;
    map<string, map<int, set<char>>> nested;
    nested["a"][1].insert('x');
    auto copy = nested;
    nested.clear();
    cout << copy["a"][1].size() << copy["b"].size() << copy.size() << endl;
}
