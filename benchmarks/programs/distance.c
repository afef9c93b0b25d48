/* A table filled by dynamic programming, from bytes. */
int printf(const char *, ...);
enum { LENGTH = 900 };
static char first[LENGTH], second[LENGTH];
static int table[LENGTH + 1][LENGTH + 1];
static int least(int a, int b) { return a < b ? a : b; }

int main(void) {
  for (int i = 0; i < LENGTH; i++) {
    first[i] = 'a' + i * i % 7;
    second[i] = 'a' + (i * 5 + i / 9) % 7;
    table[i + 1][0] = table[0][i + 1] = i + 1;
  }
  for (int i = 1; i <= LENGTH; i++)
    for (int j = 1; j <= LENGTH; j++) {
      int change = table[i - 1][j - 1] + (first[i - 1] != second[j - 1]);
      table[i][j] = least(change, least(table[i - 1][j], table[i][j - 1]) + 1);
    }
  printf("%d\n", table[LENGTH][LENGTH]);
  return 0;
}
