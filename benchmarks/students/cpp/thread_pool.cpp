#include <condition_variable>
#include <functional>
#include <future>
#include <iostream>
#include <memory>
#include <queue>
#include <vector>
class Pool {
    std::vector<std::thread> workers;
    std::queue<std::function<void()>> jobs;
    std::mutex m;
    std::condition_variable cv;
    bool stop = false;

public:
    Pool(int n) {
        while (n--)
            workers.emplace_back([this] {
                for (;;) {
                    std::unique_lock<std::mutex> lock(m);
                    cv.wait(lock, [this] { return stop || !jobs.empty(); });
                    if (jobs.empty()) return;
                    auto job = std::move(jobs.front());
                    jobs.pop();
                    lock.unlock();
                    job();
                }
            });
    }
    template <class F>
    auto submit(F f) {
        auto task = std::make_shared<std::packaged_task<decltype(f())()>>(f);
        auto result = task->get_future();
        {
            std::lock_guard<std::mutex> lock(m);
            jobs.push([task] { (*task)(); });
        }
        cv.notify_one();
        return result;
    }
    ~Pool() {
        {
            std::lock_guard<std::mutex> lock(m);
            stop = true;
        }
        cv.notify_all();
        for (auto& w : workers) w.join();
    }
};
int main() {
    Pool pool(2);
    std::vector<std::future<std::string>> results;
    for (int i = 0; i < 5; ++i)
        results.push_back(pool.submit([i] { return std::to_string(i * i); }));
    for (auto& r : results) std::cout << r.get() << ' ';
}
