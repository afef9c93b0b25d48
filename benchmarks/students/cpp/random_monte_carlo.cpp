// std: c++11
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    srand(1234);
    int inside = 0, n = 500;
    for (int i = 0; i < n; i++) {
        double x = rand() / (double)RAND_MAX, y = rand() / (double)RAND_MAX;
        if (x * x + y * y <= 1) inside++;
    }
    cout << "pi is about " << 4.0 * inside / n << endl;
    vector<int> v = {1, 2, 3, 4, 5, 6};
    random_shuffle(v.begin(), v.end());
    for (int x : v) cout << x;
}
