#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>
struct Resource {
    int id;
    Resource(int id) : id(id) {
        if (id == 3) throw std::runtime_error("cannot open 3");
        std::cout << "open " << id << '\n';
    }
    ~Resource() {
        std::cout << "close " << id << " unwinding=" << std::uncaught_exceptions() << '\n';
    }
};
struct Pair {
    Resource a, b;
    Pair(int x) try : a(x), b(x + 1) {
    } catch (...) {
        std::cout << "Pair failed\n";
    }
};
void work() {
    auto p = std::make_unique<Resource>(0);
    try {
        std::vector<std::shared_ptr<Pair>> v{std::make_shared<Pair>(1), std::make_shared<Pair>(2)};
    } catch (std::exception&) {
        std::cout << "rethrowing\n";
        throw;
    }
}
int main() {
    try {
        work();
    } catch (const std::runtime_error& e) {
        std::cout << e.what() << '\n';
        return 2;
    }
}
