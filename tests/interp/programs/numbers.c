// Complex arithmetic to the last bit, complex.h to ten digits, and libgcc's helpers.
#include <complex.h>
#include <math.h>
#include <stdio.h>

#undef CMPLX
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))

__int128 __divti3(__int128, __int128), __modti3(__int128, __int128), __ashrti3(__int128, int);
__int128 __fixdfti(double);
unsigned __int128 __udivti3(unsigned __int128, unsigned __int128);
double __floattidf(__int128);
int __popcountdi2(long), __clzti2(__int128);

static void part(const char *format, long double x) { isnan(x) ? printf("nan ") : printf(format, x); }
static void exact(long double complex z) { part("%La ", creall(z)), part("%La,", cimagl(z)); }
static void rough(long double complex z) { part("%.10Lg ", creall(z)), part("%.10Lg\n", cimagl(z)); }

int main(void) {
  static double parts[] = {0, -0.3, 7.1, INFINITY, NAN};
  for (int i = 0; i < 625; i += 3) {
    double complex a = CMPLX(parts[i % 5], parts[i / 5 % 5]);
    double complex b = CMPLX(parts[i / 25 % 5] * 1.7, parts[i / 125] / 3);
    exact(a * b), exact(a / b), exact((float complex)a / (float complex)b);
    exact((long double complex)a / b), puts("");
  }
  volatile double complex z = CMPLX(0.5, -1.25), cut = CMPLX(-4, -0.0), huge = CMPLX(1e300, 3e300);
  exact(huge / (2 * huge)), rough(csqrt(cut)), rough(clog(cut)), rough(cexp(z)), rough(cpow(z, z));
  rough(csin(z)), rough(ccosh(z)), rough(catan(z)), rough(cacosh(z)), rough(cabs(z)), rough(carg(cut));
  rough(conj(z)), rough(cproj(z)), rough(csqrtl(z)), rough(cabsl(z)), printf("%.5f\n", crealf(cexpf(z)));
  volatile __int128 big = -((__int128)1 << 100) - 12345;
  printf("%ld %ld %ld\n", (long)__divti3(big, 1L << 50), (long)__modti3(big, 1000), (long)__ashrti3(big, 90));
  printf("%lu %g %ld\n", (long)(__udivti3(big, 3) >> 64), __floattidf(big), (long)(__fixdfti(1e30) >> 64));
  printf("%d %d\n", __popcountdi2(0xF0F0), __clzti2(5));
}
