#include <cmath>
#include <iomanip>
#include <iostream>
using namespace std;

double integrate(double (*f)(double), double a, double b, int n) {
    double h = (b - a) / n, s = (f(a) + f(b)) / 2;
    for (int i = 1; i < n; i++) s += f(a + i * h);
    return s * h;
}
int main() {
    cout << setprecision(8) << integrate(sin, 0, M_PI, 50) << " " << hypot(3, 4) << " "
         << cbrt(27.0) << " " << atan2(1, 1) << endl;
    cout << round(2.5) << " " << floor(-2.5) << " " << fmod(7.5, 2) << " " << log10(1000) << " "
         << tgamma(5) << " " << lround(1e9) << endl;
    cout << isnan(sqrt(-1.0)) << isinf(log(0.0)) << " " << 7 / 2 << " " << 7 / 2.0f << " "
         << pow(2, 0.5L) << endl;
}
