// stdin: 1 -3 2
// stdin: 1 2 5
#include <cmath>
#include <complex>
#include <iostream>
using namespace std;

int main() {
    double a, b, c;
    while (cin >> a >> b >> c) {
        complex<double> root = sqrt(complex<double>(b * b - 4 * a * c));
        complex<double> x1 = (-b + root) / (2 * a), x2 = (-b - root) / (2 * a);
        cout << x1 << " " << x2 << " product " << x1 * x2 << " ratio " << x1 / x2 << " |x1| "
             << abs(x1) << " arg " << arg(x1) << endl;
    }
    cout << exp(complex<double>(0, 1)) << polar(2.0, 0.5) << pow(complex<float>(1, 1), 2) << endl;
}
