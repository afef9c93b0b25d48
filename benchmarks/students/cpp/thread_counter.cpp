// std: c++11
#include <atomic>
#include <iostream>
#include <mutex>
#include <thread>
using namespace std;

mutex m;
int guarded = 0;
atomic<int> lockFree(0);
thread_local int mine = 0;
void work(int times, int& result) {
    for (int i = 0; i < times; i++) {
        lock_guard<mutex> lock(m);
        guarded++;
    }
    for (int i = 0; i < times; i++) lockFree++, mine++;
    result = mine;
}
int main() {
    int a, b;
    thread t1(work, 30, ref(a)), t2(work, 50, ref(b));
    t1.join();
    t2.join();
    cout << guarded << " " << lockFree << " " << a << " " << b << " " << mine << " "
         << t1.joinable() << endl;
}
