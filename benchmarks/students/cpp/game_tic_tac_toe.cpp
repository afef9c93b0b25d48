// stdin: 1 1  0 0  1 1  0 2  2 0  0 1  1 0  2 1
#include <iostream>
using namespace std;

char board[3][3] = {{' ', ' ', ' '}, {' ', ' ', ' '}, {' ', ' ', ' '}};
bool wins(char p) {
    for (int i = 0; i < 3; i++)
        if ((board[i][0] == p && board[i][1] == p && board[i][2] == p) ||
            (board[0][i] == p && board[1][i] == p && board[2][i] == p))
            return true;
    return board[1][1] == p &&
           ((board[0][0] == p && board[2][2] == p) || (board[0][2] == p && board[2][0] == p));
}
int main() {
    char player = 'X';
    int r, c;
    while (cin >> r >> c) {
        if (board[r][c] != ' ') {
            cout << "Taken!" << endl;
            continue;
        }
        board[r][c] = player;
        if (wins(player)) {
            cout << "\033[1m" << player << " wins\033[0m" << endl;
            break;
        }
        player = player == 'X' ? 'O' : 'X';
    }
    for (auto& row : board) cout << row[0] << '|' << row[1] << '|' << row[2] << endl;
}
