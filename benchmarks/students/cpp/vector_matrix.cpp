#include <iomanip>
#include <iostream>
#include <vector>
using namespace std;

typedef vector<vector<double>> Matrix;
int main() {
    Matrix a = {{2, 1, -1, 8}, {-3, -1, 2, -11}, {-2, 1, 2, -3}};
    int n = a.size();
    for (int c = 0; c < n; c++) {
        int best = c;
        for (int r = c; r < n; r++)
            if (abs(a[r][c]) > abs(a[best][c])) best = r;
        swap(a[c], a[best]);
        for (int r = 0; r < n; r++) {
            if (r == c) continue;
            double f = a[r][c] / a[c][c];
            for (int k = c; k <= n; k++) a[r][k] -= f * a[c][k];
        }
    }
    for (int i = 0; i < n; i++)
        cout << "x" << i << " =" << setw(8) << setprecision(3) << a[i][n] / a[i][i] << endl;
}
