#include <cstring>
#include <fstream>
#include <iostream>
using namespace std;

struct Record {
    char name[10];
    int quantity;
    double price;
};
int main() {
    fstream file("stock.dat", ios::in | ios::out | ios::binary | ios::trunc);
    const char* names[] = {"bolt", "nut", "washer"};
    for (int i = 0; i < 3; i++) {
        Record r;
        strcpy(r.name, names[i]);
        r.quantity = 10 * i;
        r.price = 0.25 + i;
        file.write(reinterpret_cast<char*>(&r), sizeof(r));
    }
    Record r;
    file.seekg(sizeof(Record));
    file.read((char*)&r, sizeof r);
    r.quantity = 99;
    file.seekp(-(long)sizeof r, ios::cur);
    file.write((char*)&r, sizeof r);
    file.seekg(0, ios::end);
    cout << file.tellg() << " bytes" << endl;
    file.seekg(0);
    while (file.read((char*)&r, sizeof r))
        cout << r.name << " " << r.quantity << " " << r.price << endl;
}
