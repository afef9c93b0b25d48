#include <iostream>
#include <mutex>
#include <shared_mutex>
#include <thread>
#include <vector>
int main() {
    std::mutex forks[3];
    std::shared_mutex table;
    int meals[3] = {}, total = 0;
    std::vector<std::thread> all;
    for (int i = 0; i < 3; ++i)
        all.emplace_back([&, i] {
            for (int round = 0; round < 3; ++round) {
                {
                    std::scoped_lock both(forks[i], forks[(i + 1) % 3]);
                    ++meals[i];
                }
                {
                    std::unique_lock write(table);
                    ++total;
                }
                {
                    std::shared_lock read(table);
                    if (total > 9) std::cout << "impossible";
                }
                std::this_thread::yield();
            }
        });
    for (auto& t : all) t.join();
    std::cout << meals[0] << meals[1] << meals[2] << ' ' << total << '\n';
}
