// Each function shows what one kind of statement becomes.
int printf(const char *format, ...);

struct range { int low, high; };

int clamp(int x, const struct range *limits) {
  if (x < limits->low)
    return limits->low;
  else if (x > limits->high)
    x = limits->high;
  return x;
}

int sum_positive(const int *values, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) {
    if (values[i] < 0)
      continue;
    if (values[i] == 0)
      break;
    sum += values[i];
  }
  return sum;
}

int gcd(int a, int b) {
  while (b != 0) {
    int rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

int digits(int n) {
  int count = 0;
  do {
    count++;
    n /= 10;
  } while (n > 0 && count < 10);
  return count;
}

int score(int roll) {
  int points = 0;
  switch (roll) {
  case 1:
    points += 10; // and falls through
  case 2:
    points += 5;
    break;
  case 3 ... 5:
    points = 1;
    break;
  case 100 ... 999:
    points = 99;
    break;
  default:
    points = -1;
  }
  return points;
}

int collatz(int n) {
  int steps = 0;
again:
  if (n == 1)
    goto done;
  n = n % 2 ? 3 * n + 1 : n / 2;
  steps++;
  goto again;
done:
  return steps;
}

int interpret(const char *program) {
  static void *const actions[] = {&&stop, &&add, &&twice};
  int value = 0;
  goto *actions[*program++ - '0'];
add:
  value += 1;
  goto *actions[*program++ - '0'];
twice:
  value *= 2;
  goto *actions[*program++ - '0'];
stop:
  return value;
}

int folded(int x) {
  if (sizeof(int) == 4)
    x += 4;
  else
    x += 8;
  while (1) {
    if (++x > 6)
      break;
  }
  return x;
}

int main(void) {
  struct range limits = {1, 9};
  int values[5] = {3, -1, 4, 0, 5};
  int total = clamp(12, &limits);
  total += sum_positive(values, 5);
  total += gcd(12, 18);
  total += digits(120);
  total += score(1) + score(500);
  total += collatz(4);
  total += interpret("1220");
  total += folded(1);
  printf("total %d\n", total);
  return 0;
}
