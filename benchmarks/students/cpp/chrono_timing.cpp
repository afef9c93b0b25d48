#include <chrono>
#include <iostream>
#include <thread>
#include <ctime>
using namespace std;

using namespace std::chrono;
int main() {
    clock_t ticks = clock();
    auto start = high_resolution_clock::now();
    auto steady = steady_clock::now();
    this_thread::sleep_for(milliseconds(20));
    duration<double> elapsed = high_resolution_clock::now() - start;
    cout << boolalpha << (elapsed.count() >= 0.02) << " " << (steady_clock::now() - steady >= 20ms)
         << " " << (clock() >= ticks) << endl;
    auto total = 2h + 35min + 10s;
    cout << total.count() << " " << duration_cast<minutes>(total).count() << " "
         << duration<double, ratio<3600>>(total).count() << endl;
}
