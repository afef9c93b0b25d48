#include <iomanip>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

class Account {
    static int nextId;
    const int id;
    string owner;
    double balance;
    vector<string> history;

public:
    Account(string owner, double balance = 0) : id(nextId++), owner(owner), balance(balance) {}
    Account& deposit(double x) {
        balance += x;
        history.push_back("deposit " + to_string(x));
        return *this;
    }
    void print() const {
        cout << "#" << setw(4) << setfill('0') << id << setfill(' ') << " " << left << setw(10)
             << owner << right << setw(10) << fixed << setprecision(2) << balance << endl;
        for (const string& h : history) cout << "\t" << h << endl;
    }
};
int Account::nextId = 1;
int main() {
    Account accounts[] = {Account("Ann", 100), Account("Bartholomew")};
    accounts[1].deposit(19.99).deposit(5);
    for (const Account& a : accounts) a.print();
}
