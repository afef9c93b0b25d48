/* Small recursive functions. */
int printf(const char *, ...);
static int paths(int rows, int columns) {
  if (rows == 0 || columns == 0) return 1;
  return paths(rows - 1, columns) + paths(rows, columns - 1);
}
static int divisor(int a, int b) { return b ? divisor(b, a % b) : a; }

int main(void) {
  int coprime = 0;
  for (int a = 1; a < 400; a++)
    for (int b = 1; b < 400; b++) coprime += divisor(a, b) == 1;
  printf("%d %d\n", paths(11, 11), coprime);
  return 0;
}
