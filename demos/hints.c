// Statements that tell the compiler something, besides saying what to compute.
int printf(const char *format, ...);

int checked_half(int n) {
  if (n < 0) [[clang::unlikely]]
    return -1;
  __builtin_assume(n < 1000);
  return n / 2;
}

int triangle(int n) {
  int sum = 0;
#pragma clang loop unroll_count(4)
  for (int i = 1; i <= n; i++)
    sum += i;
  return sum;
}

int factorial(int n, int product) {
  if (n <= 1)
    return product;
  [[clang::musttail]] return factorial(n - 1, n * product);
}

int captured(int n) {
#pragma clang __debug captured
  {
    n += 2;
  }
  return n;
}

// irdebug cannot execute machine code, so main calls neither of these.
int negate(int n) {
  __asm__("negl %0" : "+r"(n));
  return n;
}

int is_zero(int n) {
  __asm__ goto("testl %0, %0; jz %l1" : : "r"(n) : : zero);
  return 0;
zero:
  return 1;
}

int main(void) {
  int total = checked_half(10);
  total += triangle(3);
  total += factorial(3, 1);
  total += captured(1);
  printf("total %d\n", total);
  return 0;
}
