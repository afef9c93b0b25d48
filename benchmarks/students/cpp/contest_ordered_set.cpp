#include <iostream>
#include <ext/pb_ds/assoc_container.hpp>
#include <ext/pb_ds/tree_policy.hpp>
using namespace std;

using namespace __gnu_pbds;
typedef tree<int, null_type, less<int>, rb_tree_tag, tree_order_statistics_node_update> ordered_set;
int main() {
    ordered_set s;
    for (int x : {50, 10, 40, 20, 30}) s.insert(x);
    s.erase(20);
    cout << *s.find_by_order(2) << " " << s.order_of_key(45) << endl;
}
