#include <iostream>
#include <string>
#include <map>
#include <cstdlib>
using namespace std;

struct Tracer {
    string name;
    Tracer(string n) : name(n) { cout << "+" << name << endl; }
    ~Tracer() { cout << "-" << name << endl; }
};
Tracer first("global");
const map<int, string> NAMES = {{1, "one"}, {2, "two"}};
class Logger {
    Tracer t{"singleton"};
    Logger() = default;

public:
    static Logger& get() {
        static Logger instance;
        return instance;
    }
    void log(const string& s) {
        clog << s << endl;
        cout << "logged " << s << endl;
    }
};
int main() {
    Tracer local("local");
    atexit([] { cout << "atexit" << endl; });
    Logger::get().log(NAMES.at(2));
    exit(3);
}
