#include <fstream>
#include <iomanip>
#include <iostream>
#include <string>
using namespace std;

int main() {
    ofstream out("grades.txt");
    out << "Ann 90 85\nBob 72 64\nCy 100 99\n";
    out.close();
    ifstream in;
    in.open("grades.txt");
    if (!in.is_open()) {
        cerr << "Error opening file" << endl;
        return 1;
    }
    string name;
    int a, b;
    while (in >> name >> a >> b) cout << left << setw(6) << name << (a + b) / 2.0 << endl;
    cout << in.eof() << in.fail() << in.bad() << endl;
    in.clear();
    in.seekg(0);
    getline(in, name);
    cout << name << endl;
    in.close();
}
