#include <iostream>
#include <iomanip>
#include <locale>
using namespace std;

struct Commas : numpunct<char> {
    char do_thousands_sep() const { return ','; }
    string do_grouping() const { return "\3"; }
};
int main() {
    setlocale(LC_ALL, "");
    cout.imbue(locale(cout.getloc(), new Commas));
    double savings = 10000;
    for (int year = 0; year <= 60; year += 20, savings *= 7.5)
        cout << setw(3) << year << setw(18) << fixed << setprecision(2) << savings << endl;
    cout << 1234567890 << toupper('a', locale()) << endl;
}
