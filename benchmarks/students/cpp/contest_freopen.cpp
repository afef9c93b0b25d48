#include <bits/stdc++.h>
using namespace std;

int main() {
    {
        ofstream setup("input.txt");
        setup << "4\n10 20 30 45\n";
    }
    freopen("input.txt", "r", stdin);
    int n;
    cin >> n;
    vector<int> a(n), prefix(n);
    for (int& x : a) cin >> x;
    partial_sum(a.begin(), a.end(), prefix.begin());
    cout << prefix.back() << ' ' << upper_bound(prefix.begin(), prefix.end(), 30) - prefix.begin()
         << endl;
    freopen("output.txt", "w", stdout);
    cout << "this goes to the file" << endl;
}
