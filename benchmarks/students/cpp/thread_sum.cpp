#include <iostream>
#include <numeric>
#include <thread>
#include <vector>
int main() {
    std::vector<int> data(200);
    std::iota(data.begin(), data.end(), 1);
    std::vector<long> partial(4);
    std::vector<std::thread> workers;
    for (int t = 0; t < 4; ++t)
        workers.emplace_back([&, t] {
            partial[t] = std::accumulate(data.begin() + t * 50, data.begin() + (t + 1) * 50, 0L);
        });
    for (auto& w : workers) w.join();
    std::cout << std::accumulate(partial.begin(), partial.end(), 0L)
              << (std::thread::hardware_concurrency() > 0) << '\n';
}
