#include <iostream>
#include <iomanip>
#include <memory>
#include <sstream>
#include <thread>
#include <vector>
int main() {
    auto shared = std::make_shared<std::string>("id ");
    std::vector<std::string> lines(3);
    std::vector<std::thread> threads;
    for (int i = 0; i < 3; ++i)
        threads.emplace_back([&lines, shared, i] {
            std::stringstream text;
            double half;
            text << i / 2.0;
            text >> half;
            std::ostringstream out;
            out << *shared << std::setw(5) << half;
            lines[i] = out.str();
        });
    shared.reset();
    for (auto& t : threads) t.join();
    for (auto& line : lines) std::cout << line << '\n';
}
