#include <iostream>
#include <iomanip>
#include <cmath>
using namespace std;

int main() {
    cout << left << setw(6) << "x" << right << setw(12) << "sqrt" << setw(14) << "exp" << setw(10)
         << "sin" << '\n';
    cout << setfill('-') << setw(42) << "" << setfill(' ') << '\n';
    for (int x = 1; x <= 64; x *= 2) {
        cout << left << setw(6) << x << right << fixed << setprecision(4) << setw(12) << sqrt(x)
             << scientific << setprecision(3) << setw(14) << exp(x) << defaultfloat << showpos
             << setw(10) << sin(x) << noshowpos << '\n';
    }
}
