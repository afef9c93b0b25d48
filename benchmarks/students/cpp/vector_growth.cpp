#include <iostream>
#include <string>
#include <vector>
using namespace std;

struct Noisy {
    string name;
    Noisy(string n) : name(n) {}
    Noisy(const Noisy& o) : name(o.name) { cout << "copy " << name << "; "; }
    Noisy& operator=(const Noisy&) = default;
    ~Noisy() { cout << "~" << name << "; "; }
};
int main() {
    vector<Noisy> v;
    for (char c = 'a'; c < 'f'; c++) {
        v.emplace_back(string(1, c));
        cout << v.size() << "/" << v.capacity() << endl;
    }
    v.erase(v.begin() + 1);
    v.insert(v.begin(), Noisy("z"));
    v.shrink_to_fit();
    v.clear();
    cout << v.empty() << endl;
}
