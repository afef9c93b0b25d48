#include <bits/stdc++.h>
using namespace std;

string multiply(string a, int k) {
    int carry = 0;
    for (int i = a.size() - 1; i >= 0; i--) {
        int d = (a[i] - '0') * k + carry;
        a[i] = d % 10 + '0';
        carry = d / 10;
    }
    return carry ? to_string(carry) + a : a;
}
int main() {
    string f = "1";
    for (int i = 2; i <= 30; i++) f = multiply(f, i);
    cout << f << " has " << count(f.begin(), f.end(), '0') << " zeros" << endl;
}
