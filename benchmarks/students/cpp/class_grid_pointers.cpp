// stdin: 3 4
#include <iomanip>
#include <iostream>
#include <new>
using namespace std;

int main() {
    int rows, cols;
    cin >> rows >> cols;
    int** grid = new int*[rows];
    for (int i = 0; i < rows; i++) grid[i] = new (nothrow) int[cols]();
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < cols; j++) cout << setw(4) << (*(*(grid + i) + j) += (i + 1) * (j + 1));
        cout << endl;
    }
    for (int i = 0; i < rows; i++) delete[] grid[i];
    delete[] grid;
    grid = nullptr;
    cout << grid << " " << sizeof(grid) << endl;
}
