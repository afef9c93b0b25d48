// Prints the types that va_arg gets wrong. It needs no headers but the compiler's own.
#include <stdarg.h>
int printf(const char *, ...);
typedef struct { char a, b, c; } Three;
typedef struct { float x, y, z; } Floats;
typedef struct { double x, y, z, w; } Doubles;
typedef struct { int i; double d; } Mixed;
typedef struct { long long a, b, c; } Large;
typedef struct { _Alignas(32) int a; } Wide;
typedef struct { long double x; } Extended;
typedef struct { float a; char b; } __attribute__((packed)) Packed;
typedef struct { } Empty;
typedef int Ints __attribute__((vector_size(16)));
typedef short Shorts __attribute__((vector_size(8)));
#ifdef __SIZEOF_INT128__
typedef __int128 Huge;
#else
typedef long long Huge;
#endif
typedef struct { Huge h; } Wrapped;

#define CASES(X) X(int, 7, v) X(double, 7, v) X(long double, 7, v) X(long long, 7, v) X(Huge, 7, v) \
  X(char *, "\7", *v) X(Three, ((Three){1, 2, 7}), v.c) X(Floats, ((Floats){1, 2, 7}), v.z) \
  X(Doubles, ((Doubles){1, 2, 3, 7}), v.w) X(Mixed, ((Mixed){3, 4}), v.i + v.d) \
  X(Large, ((Large){1, 2, 7}), v.c) \
  X(Wide, ((Wide){7}), v.a) X(Extended, ((Extended){7}), v.x) \
  X(Packed, ((Packed){3, 4}), v.a + v.b) X(Empty, ((Empty){}), 7) X(Wrapped, ((Wrapped){7}), v.h) \
  X(Ints, ((Ints){1, 2, 3, 7}), v[3]) X(Shorts, ((Shorts){1, 2, 3, 7}), v[3]) \
  X(_Complex double, __builtin_complex(3.0, 4.0), __real__ v + __imag__ v) \
  X(_Complex float, __builtin_complex(3.f, 4.f), __real__ v + __imag__ v)

static int right(int which, va_list list) {
  int number = 0;
#define TAKE(T, value, seven) if (which == number++) { T v = va_arg(list, T); return (seven) == 7; }
  CASES(TAKE)
  return 0;
}

// Each type comes once at an odd place, and once at an even one.
__attribute__((noinline)) static int takes(int which, int before, ...) {
  va_list list, copy;
  va_start(list, before);
  while (before--) va_arg(list, int);
  va_copy(copy, list);
  int found = right(which, copy);
  va_end(copy);
  va_end(list);
  return found;
}

int main(void) {
  int which = 0;
#define GIVE(T, value, seven) \
  if (!takes(which, 0, (T)value) || !takes(which, 1, 0, (T)value)) printf("%s ", #T); which++;
  CASES(GIVE)
  printf("%d %.1Lf %s\n", which, 1.5L, "types");
  return 0;
}
