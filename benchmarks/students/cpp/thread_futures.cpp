#include <future>
#include <iostream>
#include <stdexcept>
#include <vector>
using namespace std;

int collatz(long n) {
    if (n < 1) throw invalid_argument("must be positive");
    int steps = 0;
    for (; n != 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
    return steps;
}
int main() {
    vector<future<int>> results;
    for (long n : {27, 0, 97}) results.push_back(async(launch::async, collatz, n));
    results.push_back(async(launch::deferred, collatz, 6));
    packaged_task<int(long)> task(collatz);
    results.push_back(task.get_future());
    thread(move(task), 7).join();
    for (auto& r : results) try {
            cout << r.get() << endl;
        } catch (exception& e) {
            cout << e.what() << endl;
        }
    promise<string> p;
    shared_future<string> f = p.get_future();
    thread t([f] { cout << f.get() << endl; });
    p.set_value("go");
    t.join();
}
