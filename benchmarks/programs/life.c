/* Byte grids on the stack, with signed remainders. */
int printf(const char *, ...);
enum { SIDE = 48 };
typedef unsigned char grid[SIDE][SIDE];

static void advance(grid from, grid to) {
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++) {
      int near = -from[y][x];
      for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) near += from[(y + dy + SIDE) % SIDE][(x + dx + SIDE) % SIDE];
      to[y][x] = near == 3 || (near == 2 && from[y][x]);
    }
}

int main(void) {
  grid even, odd;
  for (int i = 0; i < SIDE * SIDE; i++) even[i / SIDE][i % SIDE] = i * i % 11 < 4;
  for (int round = 0; round < 30; round++) {
    advance(even, odd);
    advance(odd, even);
  }
  int alive = 0;
  for (int i = 0; i < SIDE * SIDE; i++) alive += even[i / SIDE][i % SIDE];
  printf("%d\n", alive);
  return 0;
}
