// stdin: 1/2 3/4
#include <iostream>
#include <numeric>
#include <stdexcept>
class Fraction {
    int n, d;

public:
    Fraction(int n = 0, int d = 1) {
        if (d == 0) throw std::domain_error("zero denominator");
        int g = std::gcd(n, d);
        this->n = n / g;
        this->d = d / g;
    }
    Fraction operator+(Fraction o) const { return {n * o.d + o.n * d, d * o.d}; }
    Fraction operator/(Fraction o) const { return {n * o.d, d * o.n}; }
    Fraction operator++(int) {
        Fraction old = *this;
        n += d;
        return old;
    }
    explicit operator double() const { return double(n) / d; }
    friend std::ostream& operator<<(std::ostream& os, Fraction f) {
        return os << f.n << '/' << f.d;
    }
    friend std::istream& operator>>(std::istream& is, Fraction& f) {
        char slash;
        return is >> f.n >> slash >> f.d;
    }
};
int main() {
    Fraction a, b;
    std::cin >> a >> b;
    a++;
    std::cout << a + b << ' ' << a / b << ' ' << static_cast<double>(b) << '\n';
    try {
        std::cout << a / 0;
    } catch (std::exception& e) {
        std::cout << e.what() << '\n';
    }
}
