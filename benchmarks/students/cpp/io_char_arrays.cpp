// std: c++11
// stdin: Grace
// stdin: 12 Harbour Street, a very long address
#include <iostream>
#include <cstring>
#include <iomanip>
using namespace std;

int main() {
    char name[20], address[16], both[40];
    cin >> setw(20) >> name;
    cin.ignore();
    cin.getline(address, 16);
    cout << cin.fail() << ' ' << cin.gcount() << endl;
    strcpy(both, name);
    strcat(both, " @ ");
    strncat(both, address, 10);
    cout << both << " (" << strlen(both) << ")" << endl;
}
