#include <iostream>
#include <string>
#include <stdexcept>
using namespace std;

int main() {
    for (string s : {"42", "  -17 apples", "3.75e2", "abc", "99999999999999"}) {
        try {
            size_t used;
            int n = stoi(s, &used);
            cout << n << " " << used << " " << stod(s) << " " << to_string(n * 2) << " "
                 << to_string(stof(s)) << endl;
        } catch (const invalid_argument& e) {
            cout << "invalid: " << e.what() << endl;
        } catch (const out_of_range& e) {
            cout << "too big: " << e.what() << " " << stoll(s) << endl;
        }
    }
    cout << stoul("ff", nullptr, 16) << " " << stoi("1011", 0, 2) << " " << stold("0.1") << endl;
}
