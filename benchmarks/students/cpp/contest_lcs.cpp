// stdin: AGGTABCA GXTXAYBA
#include <bits/stdc++.h>
using namespace std;

int main() {
    string a, b;
    cin >> a >> b;
    int n = a.size(), m = b.size();
    int dp[n + 1][m + 1];
    for (int i = 0; i <= n; i++)
        for (int j = 0; j <= m; j++)
            dp[i][j] = !i || !j               ? 0
                       : a[i - 1] == b[j - 1] ? dp[i - 1][j - 1] + 1
                                              : max({dp[i - 1][j], dp[i][j - 1], 0});
    string s;
    for (int i = n, j = m; i && j;)
        if (a[i - 1] == b[j - 1])
            s += a[--i], j--;
        else
            dp[i - 1][j] > dp[i][j - 1] ? i-- : j--;
    reverse(s.begin(), s.end());
    cout << dp[n][m] << " " << s << endl;
}
