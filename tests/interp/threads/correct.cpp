// Correct uses of C++'s threads. The argument names one, and its output depends on no schedule.
#include <atomic>
#include <barrier>
#include <chrono>
#include <condition_variable>
#include <cstring>
#include <future>
#include <iomanip>
#include <iostream>
#include <latch>
#include <memory>
#include <mutex>
#include <semaphore>
#include <shared_mutex>
#include <sstream>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>
using namespace std::chrono_literals;

template <class Work> void in_parallel(int count, Work work) {
  std::vector<std::thread> threads;
  for (int i = 0; i < count; i++) threads.emplace_back(work, i);
  for (auto &thread : threads) thread.join();
}

void counts() {
  auto text = std::make_shared<std::string>(40, 'x');
  std::weak_ptr<std::string> weak = text;
  std::atomic<size_t> total{0};
  std::vector<std::thread> threads;
  for (int i = 0; i < 3; i++)
    threads.emplace_back([text, weak, &total] {
      if (auto again = weak.lock()) total += again->size() + text->size();
    });
  text.reset(), weak.reset();
  for (auto &thread : threads) thread.join();
  std::cout << total << '\n';
}

std::atomic<int> made{0};
const std::vector<int> &table() {
  static std::vector<int> values(++made + 20, 3);
  return values;
}
void statics() {
  std::atomic<int> sum{0};
  in_parallel(3, [&](int i) { sum += table()[i]; });
  std::cout << sum << ' ' << made << '\n';
}

void once() {
  std::once_flag flag;
  int tries = 0;
  std::atomic<int> seen{0};
  in_parallel(3, [&](int) {
    try {
      std::call_once(flag, [&] { if (++tries == 1) throw 1; });
      seen += tries;
    } catch (int) {}
  });
  std::cout << seen << '\n';
}

struct Noisy {
  int uses = 0;
  ~Noisy() { made += uses; }
};
thread_local Noisy noisy;
void locals() {
  in_parallel(3, [](int i) { noisy.uses += i + 1; });
  std::cout << made << ' ' << noisy.uses << '\n';
}

void futures() {
  std::promise<std::string> promise;
  auto shared = promise.get_future().share();
  auto length = std::async(std::launch::async, [shared] { return shared.get().size(); });
  auto failing = std::async(std::launch::async, [] { throw std::runtime_error("it failed"); });
  std::cout << (length.wait_for(1ms) == std::future_status::timeout) << ' ';
  promise.set_value("a string that is too long to be small");
  std::cout << length.get() << ' ';
  try {
    failing.get();
  } catch (const std::exception &error) {
    std::cout << error.what() << '\n';
  }
}

void locks() {
  std::shared_mutex table;
  std::recursive_timed_mutex first;
  std::mutex second;
  int value = 0, other = 0;
  in_parallel(3, [&](int i) {
    { std::unique_lock held(table); value++; }
    std::shared_lock reading(table);
    if (i % 2) { std::scoped_lock both(first, second); other += value > 0; }
    else { std::scoped_lock both(second, first); other += value > 0; }
  });
  std::cout << value << ' ' << other << ' ' << first.try_lock_for(1ms) << '\n';
  first.unlock();
}

void twenty() {
  std::latch ready(3);
  int phases = 0, cells[3];
  std::barrier meeting(3, [&]() noexcept { phases += cells[0] + cells[1] + cells[2]; });
  std::binary_semaphore turn(1);
  int total = 0;
  in_parallel(3, [&](int i) {
    ready.arrive_and_wait();
    for (int round = 0; round < 2; round++) cells[i] = i, meeting.arrive_and_wait();
    turn.acquire(), total++, turn.release();
  });
  std::atomic<int> flag{0};
  {
    std::jthread waiter([&](std::stop_token token) {
      flag.wait(0), total++;
      while (!token.stop_requested()) std::this_thread::yield();
    });
    flag = 1, flag.notify_one();
  }
  std::cout << phases << ' ' << total << '\n';
}

void streams() {
  in_parallel(3, [](int) {
    std::ostringstream own;
    own << std::setw(4) << 1.5 << ' ' << 7;
    std::cout << "a" << std::string("a") << 'a' << std::flush;
  });
  in_parallel(3, [](int) { std::cout << 1 << 1.0 << true; });
  in_parallel(3, [](int) { std::cout << std::endl; std::cerr << ""; });
}

void timing() {
  std::mutex lock;
  std::condition_variable changed;
  bool done = false;
  std::thread worker([&] {
    std::this_thread::sleep_for(200ms);
    std::lock_guard held(lock);
    done = true, changed.notify_one();
  });
  std::unique_lock held(lock);
  std::cout << changed.wait_for(held, 10ms, [&] { return done; });
  std::cout << changed.wait_for(held, 20s, [&] { return done; }) << '\n';
  held.unlock(), worker.join();
}

void exiting() {
  pthread_t thread;
  pthread_create(&thread, nullptr, [](void *) -> void * {
    Noisy local{4};
    [] { Noisy inner{3}; pthread_exit(nullptr); }();
    return nullptr;
  }, nullptr);
  pthread_join(thread, nullptr);
  std::cout << made << '\n';
}

#define CASE(name) if (!strcmp(argv[1], #name)) name();
int main(int argc, char **argv) {
  CASE(counts) CASE(statics) CASE(once) CASE(locals) CASE(futures) CASE(locks) CASE(twenty)
  CASE(streams) CASE(timing) CASE(exiting)
}
