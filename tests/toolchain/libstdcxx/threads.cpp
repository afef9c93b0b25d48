#include <condition_variable>
#include <future>
#include <iostream>
#include <memory>
#include <vector>

#include "check.h"

using namespace std;

int main() {
    once_flag once;
    auto shared = make_shared<int>(1);
    vector<thread> threads;
    for (int i = 0; i < 3; ++i)
        threads.emplace_back([&] {
            call_once(once, [] { puts("once"); });
            cout << 7 << "7" << '7' << 7.0 << flush;  // no lock is needed
            atomic_store(&shared, make_shared<int>(*atomic_load(&shared) * 1));
            use_facet<numpunct<char>>(locale()).decimal_point();
        });
    for (auto& each : threads) each.join();

    promise<int> late, never;
    auto result = late.get_future();
    cout << (result.wait_for(1ms) == future_status::timeout)
         << (result.wait_until(chrono::system_clock::now() + 1ms) == future_status::timeout);
    thread setter([&] { late.set_value_at_thread_exit(5); });
    cout << result.get() << endl;
    setter.join();
    THROWN(async(launch::async, [] { throw range_error("from afar"); }).get());
    THROWN(auto broken = promise<int>().get_future(); broken.get());

    mutex lock;
    condition_variable changed;
    bool done = false;
    thread notifier([&] {
        unique_lock<mutex> held(lock);
        done = true;
        notify_all_at_thread_exit(changed, std::move(held));
    });
    unique_lock<mutex> held(lock);
    changed.wait(held, [&] { return done; });
    notifier.join();
    cout << (thread::hardware_concurrency() > 0) << endl;
}
