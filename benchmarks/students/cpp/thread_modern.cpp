// std: c++20
#include <atomic>
#include <barrier>
#include <iostream>
#include <latch>
#include <semaphore>
#include <thread>
int main() {
    std::binary_semaphore ping(1), pong(0);
    std::latch done(2);
    std::barrier meet(2);
    std::jthread a([&] {
        for (int i = 0; i < 3; ++i) {
            ping.acquire();
            std::cout << "ping ";
            pong.release();
        }
        meet.arrive_and_wait();
        done.count_down();
    });
    std::jthread b([&] {
        for (int i = 0; i < 3; ++i) {
            pong.acquire();
            std::cout << "pong\n";
            ping.release();
        }
        meet.arrive_and_wait();
        done.count_down();
    });
    done.wait();
    std::jthread c([](std::stop_token stop) {
        while (!stop.stop_requested()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
        std::cout << "stopped\n";
    });
}
