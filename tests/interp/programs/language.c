// Constructs that clang lowers in ways of their own, and loops that it vectorises.
#include <stdarg.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>

struct small { double d; long l; };
struct floats { float x, y, z; };
struct big { long words[5]; };
struct bits { unsigned a : 3, b : 7; signed c : 5; };
struct padded { char c; long l; };

static double gather(int count, ...) {
  va_list list, again;
  va_start(list, count);
  double total = 0;
  for (int i = 0; i < count; i++) total += va_arg(list, int) * va_arg(list, double);
  va_copy(again, list);
  struct small s = va_arg(list, struct small);
  struct floats f = va_arg(list, struct floats);
  struct big b = va_arg(list, struct big);
  total += s.d + s.l + f.z + b.words[4] + va_arg(list, long double) + *va_arg(list, char *);
  total += va_arg(again, struct small).l;
  va_end(again), va_end(list);
  return total;
}

__attribute__((noinline)) static struct big changed(struct big b) { b.words[1] *= 2; return b; }
__attribute__((noinline)) static const char *name(int n) {
  switch (n) { case 0: return "zero"; case 1: return "one"; case 2: return "two"; case 3: return "three"; }
  return "many";
}

static int interpret(const unsigned char *code) {
  static void *labels[] = {&&halt, &&increment, &&twice};
  int value = 0;
  goto *labels[*code++];
increment: value++; goto *labels[*code++];
twice: value *= 2; goto *labels[*code++];
halt: return value;
}

int a[100], b[100];
unsigned char bytes[100];
float reals[100];
__attribute__((noinline)) static long loops(int n) {
  for (int i = 0; i < n; i++) a[i] = i * 37 % 23 - 9, bytes[i] = i * 11, reals[i] = i * 0.5f;
  for (int i = 0; i < n; i++) if (a[i] > 0) b[i] = a[bytes[i] % 100] + a[n - 1 - i];
  long sum = 0;
  int most = -99;
  for (int i = 0; i < n; i++) sum += b[i] * bytes[i] + (int)reals[i], most = a[i] > most ? a[i] : most;
  for (int i = 0; i < n / 2; i++) sum += a[2 * i] - a[2 * i + 1];
  return sum * most;
}

int main(void) {
  volatile int n = 97;
  struct big big = {{1, 2, 3, 4, 5}};
  printf("%g\n", gather(2, 1, 0.5, 3, 1.5, (struct small){0.25, 7}, (struct floats){1, 2, 3}, big, 8.0L, "A"));
  printf("%ld %ld %s %s\n", changed(big).words[1], big.words[1], name(n - 95), name(n));
  struct bits bits;
  bits.a = n, bits.c = -n;
  struct padded padded, copy;
  padded.c = n, padded.l = 4, copy = padded;
  if (bits.a == 1 && copy.c) printf("%d %d %ld\n", bits.a, bits.c, copy.l);
  printf("%d %ld\n", interpret((unsigned char[]){1, 2, 1, 2, 0}), loops(n));
  for (int size = 1; size < 4; size++) {
    int vla[size * n];
    vla[size * n - 1] = size;
    printf("%d ", vla[size * n - 1]);
  }
  atomic_int shared = 5;
  int expected = 4, overflowed;
  atomic_fetch_add(&shared, n), atomic_compare_exchange_strong(&shared, &expected, 1);
  __int128 wide = (__int128)n << 100;
  printf("%d %d %d %ld\n", atomic_exchange(&shared, 0), expected,
         __builtin_mul_overflow(n, 1 << 30, &overflowed), (long)(wide / 3 >> 64));
  union { float f; uint32_t u; } pun = {n * 0.1f};
  _Float16 half = n / 7.0f;
  printf("%x %g %d\n", pun.u, (double)half, *(int *)((uintptr_t)&a[1] ^ 0) + __builtin_clz(n));
  return 0;
}
