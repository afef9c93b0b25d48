// Prints what the modelled libc must print too.
#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vprintf(format, arguments);
  va_end(arguments);
}

static void formats(void) {
  const char *integers[] = {"%d", "%5d", "%-5d|", "%05d", "%+d", "% d", "%.3d", "%8.3d", "%.0d",
                            "%u", "%x", "%#x", "%#X", "%o", "%#o", "%hhd", "%hu", "%#010x"};
  int numbers[] = {0, 7, -300, INT_MIN};
  for (unsigned f = 0; f < sizeof integers / sizeof *integers; f++)
    for (int n = 0; n < 4; n++) printf(integers[f], numbers[n]), putchar(' ');
  const char *reals[] = {"%f", "%.0f", "%#.0f", "%10.2f", "%-10.2f|", "%+010.1f", "%e", "%.2E",
                         "%g", "%#g", "%.0g", "%.10G", "%a", "%.1a"};
  double values[] = {0, -0.0, 2.5, -1234.5678, 1e-5, 1e20, 100000, INFINITY, NAN, DBL_MIN / 4};
  for (unsigned f = 0; f < sizeof reals / sizeof *reals; f++, puts(""))
    for (int n = 0; n < 10; n++) printf(reals[f], values[n]), putchar(' ');
  volatile long double third = 1.0L / 3;
  printf("%.19Lf %Lg %Le %.0Lf %Lg\n", third * 3 + third, third, -third, third * 30, third * 6);
  say("%s %5s %-5s| %.2s %c %*d %.*f %lld %zu %% %Lf\n", "a", "b", "c", "def", 'g', 4, 1, 2, 0.126,
      LLONG_MIN, sizeof(long), third);
  char small[6];
  printf("%d %s %p\n", snprintf(small, sizeof small, "%d", 12345678), small, (void *)0);
  fputs("not on standard output\n", stderr);
}

static void strings(void) {
  char text[64] = "", *volatile p = text, *rest;
  strncat(strcat(strcpy(p, "one, two"), ",,three"), " four!", 5);
  printf("%zu %s %s %s %zu %zu %s\n", strlen(p), strchr(p, 't'), strrchr(p, 't'), strstr(p, "hre"),
         strspn(p, "eno"), strcspn(p, "w"), strpbrk(p, "xf"));
  printf("%d %d %d %d %d\n", strcmp(p, "one") > 0, strncmp(p, "onf", 2), memcmp(p, "oz", 2) < 0,
         strcasecmp(p, "ONE, TWO,,THREE FOUR"), !memchr(p, 'w', 6));
  char *copy = strdup(p);
  for (char *word = strtok(p, ", "); word; word = strtok(NULL, ", ")) printf("[%s]", word);
  memmove(copy + 1, copy, 5);
  puts(strtok_r(copy, "t", &rest)), puts(rest), free(copy);
  for (int c = -1; c < 256; c += 3)
    printf("%d%d%d%d%d%d %d %d,", !!isalpha(c), !!isdigit(c), !!isspace(c), !!ispunct(c),
           !!isxdigit(c), !!(isupper)(c), toupper(c), tolower(c));
}

static void numbers(void) {
  const char *texts[] = {"  42x", "-0x1F", "017", "0x", "99999999999999999999", "-1", "z", "1e3"};
  for (int t = 0; t < 8; t++) {
    char *end;
    errno = 0;
    long value = strtol(texts[t], &end, 0);
    printf("\n%ld %td %d", value, end - texts[t], errno);
    printf(" %lu %d %g", strtoul(texts[t], 0, 16), atoi(texts[t]), strtod(texts[t], 0));
  }
  printf("\n%d", rand()), srand(2024), printf(" %d", rand()), printf(" %d\n", rand());
  volatile double x = 2.75, y = -0.5;
  double whole;
  int exponent;
  printf("%.12g %.12g %.12g %.12g %.12g %.12g %.12g\n", sin(x), exp(y), log10(x), pow(x, y),
         atan2(y, x), cbrt(x), tgamma(x));
  printf("%g %g %g %g %g %ld %g %g %g %d\n", floor(y), round(y), rint(y), fmod(x, y), hypot(x, y),
         lround(x), fmin(x, NAN), ldexp(x, -3), fdim(x, y), isnan(sqrt(y)) != 0);
  printf("%g ", frexp(x, &exponent)), printf("%g ", modf(-x, &whole));
  printf("%d %g %a %a %.6f %.15Lf %d\n", exponent, whole, nextafter(x, 0), nextafter(0, y),
         sqrtf(x), sqrtl(x), ilogb(x));
}

struct pair { int key; const char *name; };
static int by_key(const void *a, const void *b) {
  return ((const struct pair *)a)->key - ((const struct pair *)b)->key;
}

static void sorting(void) {
  struct pair *pairs = calloc(3, sizeof *pairs), wanted = {12};
  pairs = realloc(pairs, 11 * sizeof *pairs);
  for (int i = 0; i < 11; i++) pairs[i] = (struct pair){i * 7 % 11 * 2, "abcdefghijk" + i};
  qsort(pairs, 11, sizeof *pairs, by_key);
  for (int i = 0; i < 11; i++) printf("%d%c ", pairs[i].key, *pairs[i].name);
  puts(((struct pair *)bsearch(&wanted, pairs, 11, sizeof *pairs, by_key))->name);
  free(pairs);
}

static void input(void) {
  int a, b, read;
  double real;
  char word[8], line[32], c;
  printf("%d ", scanf("%d,%x %lf %3s%n %c", &a, &b, &real, word, &read, &c));
  printf("%d %d %g %s %d %c\n", a, b, real, word, read, c);
  printf("%d %c", scanf("%d", &a), ungetc(getchar(), stdin));
  while (fgets(line, 8, stdin)) printf("<%s>", line);
  printf("%d %d %d ", feof(stdin) != 0, getchar(), scanf("%d", &a));
  printf("%d ", sscanf("key=va-lue;", "%[a-z]=%[^;]", word, line)), printf("%s %s\n", word, line);
}

static void last(void) { puts("at exit"); }
__attribute__((constructor)) static void first(void) { puts("constructor"); }
__attribute__((destructor)) static void very_last(void) { puts("destructor"); }

int main(void) {
  atexit(last);
  formats(), strings(), numbers(), sorting(), input();
  exit(3);
}
