// std: c++14
#include <functional>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

using namespace std::placeholders;
struct Button {
    vector<function<void(const string&)>> listeners;
    void click(const string& who) {
        for (auto& f : listeners) f(who);
    }
};
struct Counter {
    int n = 0;
    void add(int by, const string&) { n += by; }
};
void greet(const string& greeting, const string& name) { cout << greeting << ", " << name << endl; }
int main() {
    Button b;
    Counter c;
    string log = "a log that is too long for a small string:";
    b.listeners.push_back(bind(greet, "Hello", _1));
    b.listeners.push_back(bind(&Counter::add, ref(c), 5, _1));
    b.listeners.push_back([log](const string& s) mutable { cout << (log += s) << endl; });
    b.click("Ann");
    b.click("Bob");
    auto compose = [](auto f, auto g) { return [=](auto x) { return f(g(x)); }; };
    cout << compose(negate<int>(), [](int x) { return x * x; })(c.n) << mem_fn(&string::size)(log)
         << endl;
}
