#include <deque>
#include <iostream>
#include <vector>
using namespace std;

int main() {
    vector<int> a;
    for (int i = 0; i < 20; i++) a.push_back(i * 17 % 13);
    deque<int> window;
    for (int i = 0; i < (int)a.size(); i++) {
        while (!window.empty() && a[window.back()] <= a[i]) window.pop_back();
        window.push_back(i);
        if (window.front() <= i - 4) window.pop_front();
        if (i >= 3) cout << a[window.front()] << " ";
    }
    deque<long> big;
    for (int i = 0; i < 300; i++) i % 2 ? big.push_front(i) : big.push_back(i);
    big.erase(big.begin() + 10, big.begin() + 150);
    big.insert(big.begin() + 5, 3, -1);
    cout << big.size() << " " << big[6] << " " << big.at(100) << endl;
}
