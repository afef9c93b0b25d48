#include <iostream>
#include <map>
#include <string>
using namespace std;

class Robot {
    int x = 0;

public:
    virtual ~Robot() {}
    void left() { x--; }
    virtual void right() { x += 2; }
    void report() { cout << "at " << x << endl; }
};
int main() {
    map<string, void (Robot::*)()> commands = {
        {"L", &Robot::left}, {"R", &Robot::right}, {"?", &Robot::report}};
    Robot r;
    for (const char* c : {"R", "R", "?", "L", "?"}) (r.*commands[c])();
}
