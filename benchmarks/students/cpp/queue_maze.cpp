// stdin: 4 6
// stdin: S.#...
// stdin: .##.#.
// stdin: ....#.
// stdin: #.#..E
#include <bits/stdc++.h>
using namespace std;

#define pii pair<int, int>
int dx[] = {0, 0, 1, -1}, dy[] = {1, -1, 0, 0}, dist[10][10];
int main() {
    ios_base::sync_with_stdio(false);
    cin.tie(NULL);
    int n, m;
    cin >> n >> m;
    vector<string> g(n);
    for (auto& row : g) cin >> row;
    memset(dist, -1, sizeof dist);
    queue<pii> q;
    q.push({0, 0});
    dist[0][0] = 0;
    while (q.size()) {
        int x, y;
        tie(x, y) = q.front();
        q.pop();
        for (int d = 0; d < 4; d++) {
            int a = x + dx[d], b = y + dy[d];
            if (a < 0 || b < 0 || a >= n || b >= m || g[a][b] == '#' || dist[a][b] != -1) continue;
            dist[a][b] = dist[x][y] + 1;
            q.emplace(a, b);
        }
    }
    cout << dist[n - 1][m - 1] << "\n";
}
