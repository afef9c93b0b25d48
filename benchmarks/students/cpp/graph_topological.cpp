#include <iostream>
#include <map>
#include <queue>
#include <set>
#include <string>
#include <vector>
using namespace std;

int main() {
    map<string, vector<string>> unlocks = {{"intro", {"data structures", "systems"}},
                                           {"maths", {"algorithms"}},
                                           {"data structures", {"algorithms", "compilers"}},
                                           {"systems", {"compilers"}}};
    map<string, int> needs;
    for (auto& course : unlocks) {
        needs.emplace(course.first, 0);
        for (auto& next : course.second) needs[next]++;
    }
    queue<string> ready;
    for (auto& n : needs)
        if (n.second == 0) ready.push(n.first);
    for (; !ready.empty(); ready.pop()) {
        cout << ready.front() << "; ";
        for (auto& next : unlocks[ready.front()])
            if (--needs[next] == 0) ready.push(next);
    }
}
