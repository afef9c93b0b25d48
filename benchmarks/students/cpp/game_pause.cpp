// stdin: y
#include <cstdlib>
#include <iostream>
using namespace std;

int main() {
    char again;
    system("cls");
    cout << "Play again? " << flush;
    cin >> again;
    cout << (again == 'y' ? "Good luck" : "Bye") << endl;
    system("pause");
    return 0;
}
