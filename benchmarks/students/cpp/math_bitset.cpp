// stdin: 10110010
#include <bitset>
#include <iostream>
using namespace std;

int main() {
    bitset<8> b;
    cin >> b;
    cout << b.to_ulong() << " " << b.count() << " " << (b << 2) << " " << (~b ^ bitset<8>("1111"))
         << " " << b.to_string('.', '#') << endl;
    bitset<200> reachable = 1;
    for (int coin : {7, 31, 64, 90}) reachable |= reachable << coin;
    cout << reachable.count() << reachable[102] << reachable.test(103) << endl;
    try {
        b.set(8);
    } catch (const out_of_range& e) {
        cout << e.what() << endl;
    }
}
