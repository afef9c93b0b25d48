// Library calls that turn up in first programs.
#define _GNU_SOURCE
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

typedef int (*Comparison)(const void *, const void *);
volatile int seven = 7;

int main(void) {
  printf("%s %g %u\n", setlocale(LC_ALL, "C"), difftime(seven, 2), sleep(0));

  div_t small = div(-seven, 2);
  lldiv_t large = lldiv(1LL << 40, -seven);
  printf("%d %d %lld %lld\n", small.quot, small.rem, large.quot, large.rem);

  char names[][8] = {"pear", "Fig", "apple", "kiwi"};
  qsort(names, 4, sizeof *names, (Comparison)strcasecmp);
  printf("%s %s\n", names[0], names[1]);
  qsort(names, 4, sizeof *names, (Comparison)strcmp);
  puts(bsearch("kiwi", names, 4, sizeof *names, (Comparison)strcmp));

  char unended[3] = {'a', 'b', 'c'};
  printf("%d %d\n", strncmp(unended, "ax", seven) < 0, strncasecmp(unended, "AA", seven) > 0);

  char *line, *rest, *field;
  asprintf(&line, "a,,%d;Bc", seven);
  puts(strcasestr(line, "bC"));
  for (rest = line; (field = strsep(&rest, ",;"));) printf("[%s]", field);
  free(line);

  const char *numbers[] = {"1e999", "-1e-999", "0e5", "inf", "0x0p1", "2.5"};
  for (int i = 0; i < 6; i++) {
    errno = 0;
    double number = strtod(numbers[i], NULL);
    printf("%g: %s\n", number, strerror(errno));
  }
  perror("done");

  printf("%#.0Lf %#Lg %#Lg %#.0Le %#.3Lg\n", 1.1L, 1.1L, 0.0L, 20.0L, 0.002L);
  return 0;
}
