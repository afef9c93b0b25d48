#include <array>
#include <iostream>
constexpr int N = 6;
using Grid = std::array<std::array<bool, N>, N>;
Grid step(const Grid& g) {
    Grid next{};
    for (int r = 0; r < N; ++r)
        for (int c = 0; c < N; ++c) {
            int n = -g[r][c];
            for (int dr : {-1, 0, 1})
                for (int dc : {-1, 0, 1}) n += g[(r + dr + N) % N][(c + dc + N) % N];
            next[r][c] = n == 3 || (n == 2 && g[r][c]);
        }
    return next;
}
int main() {
    Grid g{};
    g[0][1] = g[1][2] = g[2][0] = g[2][1] = g[2][2] = true;
    for (int i = 0; i < 4; ++i) g = step(g);
    for (auto& row : g) {
        for (bool cell : row) std::cout << (cell ? "■" : "·");
        std::cout << '\n';
    }
}
