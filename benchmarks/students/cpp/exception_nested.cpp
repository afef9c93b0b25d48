#include <exception>
#include <iostream>
#include <stdexcept>
#include <string>
void explain(const std::exception& e, int depth = 0) {
    std::cout << std::string(depth, ' ') << e.what() << '\n';
    try {
        std::rethrow_if_nested(e);
    } catch (const std::exception& inner) {
        explain(inner, depth + 1);
    }
}
int main() {
    std::exception_ptr saved;
    try {
        try {
            std::string().at(1);
        } catch (...) {
            std::throw_with_nested(std::runtime_error("loading failed"));
        }
    } catch (...) {
        saved = std::current_exception();
    }
    try {
        std::rethrow_exception(saved);
    } catch (const std::exception& e) {
        explain(e);
    }
}
