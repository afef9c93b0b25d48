// std: c++98
// stdin: 3 4.5
#include <iostream>
#include <sstream>
#include <string>
#include <map>
using namespace std;

template <typename T>
string toString(T value) {
    ostringstream out;
    out << value;
    return out.str();
}
int main() {
    int a;
    double b;
    if (cin >> a >> b) {
        cout.setf(ios::fixed);
        cout.setf(ios::showpoint);
        cout.precision(2);
        cout.width(8);
        cout << a * b << endl;
    }
    string s = "value " + toString(a) + toString(b);
    s.erase(s.begin());
    s.insert(s.begin(), 'V');
    map<string, int> m;
    m.insert(make_pair(s, a));
    for (map<string, int>::iterator it = m.begin(); it != m.end(); ++it) cout << it->first << endl;
    return 0;
}
