// stdin: 1 250.75
// stdin: 2 1000
// stdin: 2 50.5
// stdin: 7
// stdin: 3
// stdin: q
#include <iostream>
#include <iomanip>
using namespace std;

int main() {
    double balance = 0, amount;
    char choice;
    cout << fixed << showpoint << setprecision(2);
    do {
        cout << "1) Deposit 2) Withdraw 3) Balance q) Quit: ";
        cin >> choice;
        switch (choice) {
            case '1':
                cin >> amount;
                balance += amount;
                break;
            case '2':
                cin >> amount;
                if (amount > balance)
                    cerr << "Insufficient funds" << endl;
                else
                    balance -= amount;
                break;
            case '3': cout << "$" << balance << endl; break;
            case 'q': break;
            default: cout << "\aUnknown option\n";
        }
    } while (toupper(choice) != 'Q');
}
