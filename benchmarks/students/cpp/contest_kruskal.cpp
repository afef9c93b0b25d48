#include <bits/stdc++.h>
using namespace std;

#define all(x) begin(x), end(x)
struct DSU {
    vector<int> p;
    DSU(int n) : p(n) { iota(all(p), 0); }
    int find(int x) { return p[x] == x ? x : p[x] = find(p[x]); }
    bool unite(int a, int b) {
        a = find(a), b = find(b);
        p[a] = b;
        return a != b;
    }
};
int main() {
    vector<tuple<int, int, int>> edges;
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < i; j++) edges.emplace_back((i * 31 + j * 17) % 23, i, j);
    sort(all(edges));
    DSU dsu(8);
    int total = 0;
    for (auto [w, a, b] : edges)
        if (dsu.unite(a, b)) total += w;
    cout << total << ' ' << __gcd(total, 12) << ' ' << __builtin_popcount(total) << ' '
         << __lg(total) << endl;
}
