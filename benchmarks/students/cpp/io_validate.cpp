// stdin: abc
// stdin: -5 junk
// stdin: 99999999999
// stdin: 42
#include <iostream>
#include <limits>
using namespace std;

int main() {
    int n;
    while (!(cin >> n) || n < 0) {
        cout << "Invalid input (" << n << "), try again\n";
        cin.clear();
        cin.ignore(numeric_limits<streamsize>::max(), '\n');
    }
    cout << "You entered " << n << endl;
    cin.get();
}
