#include <iostream>
#include <valarray>
int main() {
    std::valarray<double> x = {1, 2, 3, 4, 5, 6}, y = std::sqrt(x) * 2.0 + x;
    y[x > 4.0] = 0;
    std::valarray<double> odd = y[std::slice(0, 3, 2)];
    for (double v : odd.cshift(1)) std::cout << v << ' ';
    std::cout << y.sum() << ' ' << y.max() << '\n';
}
