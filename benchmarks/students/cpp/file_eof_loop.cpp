// std: c++11
#include <fstream>
#include <iostream>
#include <string>
using namespace std;

int main() {
    string fileName = "poem.txt";
    fstream f;
    f.open(fileName.c_str(), ios::out);
    f << "Roses are red\n# a comment\nViolets are blue";
    f.close();
    f.open(fileName, ios::in);
    int number = 0;
    while (!f.eof()) {
        if (f.peek() == '#') {
            f.ignore(1000, '\n');
            continue;
        }
        char line[80];
        f.getline(line, 80);
        cout << ++number << ": " << line << endl;
    }
}
