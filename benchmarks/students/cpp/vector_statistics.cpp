// stdin: 7
// stdin: 88 92.5 79 93 85 61 79
#include <algorithm>
#include <cmath>
#include <iostream>
#include <numeric>
#include <vector>
using namespace std;

int main() {
    int n;
    cin >> n;
    vector<double> marks(n);
    for (auto& m : marks) cin >> m;
    double mean = accumulate(marks.begin(), marks.end(), 0.0) / n, sq = 0;
    for (double m : marks) sq += pow(m - mean, 2);
    nth_element(marks.begin(), marks.begin() + n / 2, marks.end());
    auto mm = minmax_element(marks.begin(), marks.end());
    cout << mean << " " << sqrt(sq / (n - 1)) << " " << marks[n / 2] << " " << *mm.first << " "
         << *mm.second << endl;
}
