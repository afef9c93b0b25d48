#include <algorithm>
#include <iostream>
#include <iterator>
#include <set>
using namespace std;

void print(const char* label, const set<int>& s) {
    cout << label << " = { ";
    for (int x : s) cout << x << ' ';
    cout << "}\n";
}
int main() {
    set<int> a, b, u, i, d;
    for (int k = 0; k < 30; k += 2) a.insert(k);
    for (int k = 27; k >= 0; k -= 3) b.insert(k);
    set_union(a.begin(), a.end(), b.begin(), b.end(), inserter(u, u.end()));
    set_intersection(a.begin(), a.end(), b.begin(), b.end(), inserter(i, i.begin()));
    set_difference(a.begin(), a.end(), b.begin(), b.end(), inserter(d, d.begin()));
    u.erase(u.lower_bound(10), u.upper_bound(20));
    print("union", u);
    print("both", i);
    print("a only", d);
    cout << boolalpha << includes(a.begin(), a.end(), i.begin(), i.end()) << endl;
}
