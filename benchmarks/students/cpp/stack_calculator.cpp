// stdin: 3 + 4 * ( 2 - 1 ) / 8
// stdin: ( 1 + 2 ) * ( 3 + 4 )
#include <functional>
#include <iostream>
#include <map>
#include <sstream>
#include <stack>
using namespace std;

map<char, function<double(double, double)>> ops = {{'+', plus<double>()},
                                                   {'-', minus<double>()},
                                                   {'*', multiplies<double>()},
                                                   {'/', divides<double>()}};
int rankOf(char c) { return c == '(' ? 0 : c == '+' || c == '-' ? 1 : 2; }
int main() {
    for (string line; getline(cin, line);) {
        stack<double> values;
        stack<char> pending;
        auto apply = [&] {
            double b = values.top();
            values.pop();
            values.top() = ops[pending.top()](values.top(), b);
            pending.pop();
        };
        istringstream in(line);
        for (char c; in >> c;) {
            if (isdigit(c)) {
                double x;
                in.putback(c);
                in >> x;
                values.push(x);
            } else if (c == '(')
                pending.push(c);
            else if (c == ')') {
                while (pending.top() != '(') apply();
                pending.pop();
            } else {
                while (!pending.empty() && rankOf(pending.top()) >= rankOf(c)) apply();
                pending.push(c);
            }
        }
        while (!pending.empty()) apply();
        cout << line << " = " << values.top() << endl;
    }
}
