#include <cassert>
#include <iostream>
int divide(int a, int b) {
    assert(b != 0 && "b must not be zero");
    return a / b;
}
int main() {
    std::cout << divide(6, 3) << std::endl;
    std::cout << divide(1, 0) << std::endl;
}
