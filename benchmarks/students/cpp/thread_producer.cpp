#include <condition_variable>
#include <iostream>
#include <mutex>
#include <queue>
#include <thread>
#include <string>
std::mutex m;
std::condition_variable changed;
std::queue<std::string> items;
bool finished = false;
int main() {
    std::thread consumer([] {
        while (true) {
            std::unique_lock<std::mutex> lock(m);
            changed.wait(lock, [] { return finished || !items.empty(); });
            if (items.empty()) return;
            std::cout << "got " << items.front() << std::endl;
            items.pop();
        }
    });
    for (int i = 0; i < 6; ++i) {
        {
            std::lock_guard<std::mutex> lock(m);
            items.push("item " + std::to_string(i));
        }
        changed.notify_one();
    }
    {
        std::lock_guard<std::mutex> lock(m);
        finished = true;
    }
    changed.notify_all();
    consumer.join();
    std::unique_lock<std::mutex> lock(m);
    std::cout << changed.wait_for(lock, std::chrono::milliseconds(5), [] { return false; })
              << std::endl;
}
