#include <iostream>
#include <vector>
using namespace std;

int main() {
    vector<int> v = {1, 2, 3};
    for (size_t i = 0; i <= v.size(); i++) cout << v.at(i) << endl;
}
