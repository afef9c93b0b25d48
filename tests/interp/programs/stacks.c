/* Structs passed by value, arrays of variable length, and deep recursion. */
int printf(const char *, ...);
struct wide { char tag; long a, b; const char *name; };

__attribute__((noinline)) long mix(struct wide x, int n, struct wide y) {
  x.a += y.b * n;
  return n > 0 && n % 4 ? mix(y, n - 1, x) : x.a + y.name[0];
}

__attribute__((noinline)) long triangle(int n) {
  long sum = 0;
  for (int round = 1; round < 3; round++) {
    int cells[n + round];
    for (int i = 0; i < n + round; i++) cells[i] = i * n;
    sum += cells[n / 2] + (n > 8 ? triangle(n - 7) : 0);
  }
  return sum;
}

__attribute__((noinline)) int descend(int n) { return n ? descend(n - 1) * 3 % 1001 + 1 : 0; }

int main(void) {
  struct wide one, two = {'t', 5, 6, "two"};
  one.a = 1, one.b = 2, one.name = "one";
  long total = 0;
  for (int i = 0; i < 18; i++) total += mix(one, i, two) + triangle(i);
  printf("%ld %d\n", total, descend(1500));
  return 0;
}
