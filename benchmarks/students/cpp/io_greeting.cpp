// stdin: Ada Lovelace
// stdin: 19
#include <iostream>
#include <string>
using namespace std;

int main() {
    string name;
    int age;
    cout << "What is your name? ";
    getline(cin, name);
    cout << "How old are you? ";
    cin >> age;
    cout << "Hello, " << name << "! Next year you will be " << age + 1 << "." << endl;
    return 0;
}
