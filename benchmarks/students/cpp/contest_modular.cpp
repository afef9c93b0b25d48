// stdin: 2
// stdin: 20 7
// stdin: 50 25
#include <bits/stdc++.h>
using namespace std;

#define int long long
const int MOD = 1e9 + 7;
int power(int b, int e) {
    int r = 1;
    for (; e; e >>= 1, b = (__int128)b * b % MOD)
        if (e & 1) r = r * b % MOD;
    return r;
}
void solve() {
    int n, k;
    cin >> n >> k;
    vector<int> f(n + 1, 1);
    for (int i = 1; i <= n; i++) f[i] = f[i - 1] * i % MOD;
    cout << f[n] * power(f[k] * f[n - k] % MOD, MOD - 2) % MOD << ' ' << setprecision(12)
         << sqrtl(n) << ' ' << (int)ceil(log2(n)) << endl;
}
signed main() {
    int t;
    cin >> t;
    while (t--) solve();
}
