// stdin: 3 1.5
// stdin: x 7
#include <cstdio>
#include <iostream>
using namespace std;

int main() {
    int n, m;
    float f;
    char c;
    scanf("%d", &n);
    cin >> f >> c;
    scanf("%d", &m);
    printf("n=%d ", n);
    cout << "f=" << f << ' ';
    putchar(c);
    cout.put('\n').write("done\n", 5);
    printf("%5.2f\n", f * m);
}
