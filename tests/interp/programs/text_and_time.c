// Wide strings, locales, the calendar, the environment, and the corners of the formats.
#define _GNU_SOURCE
#include <ctype.h>
#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wchar.h>
#include <wctype.h>

#define SHOW(call) printf("%d: %ld\n", __LINE__, (long)(call))
#define SIGN(number) SHOW(((number) > 0) - ((number) < 0))
extern char **environ;

static void wide(void) {
  wchar_t text[40], *rest, one;
  char narrow[16];
  mbstate_t state = {0};
  wcsncat(wcscat(wcscpy(text, L"one, "), L"two"), L",three!!", 6);
  printf("%ls|%5.2ls|%lc\n", text, text, L'x');
  SHOW(wcslen(text)), SHOW(wcschr(text, L't') - text), SHOW(wcsrchr(text, L't') - text);
  SHOW(wcsstr(text, L"two") - text), SHOW(wcsspn(text, L"neo")), SHOW(wcscspn(text, L" "));
  SIGN(wcscmp(L"ab", L"abc")), SIGN(wcsncmp(L"abx", L"aby", 2)), SIGN(wcscasecmp(L"Ab", L"aB"));
  SIGN(wmemcmp(L"a\0z", L"a\0b", 3)), SHOW(wmemchr(text, L'?', 5) == NULL);
  for (wchar_t *word = wcstok(text, L", ", &rest); word; word = wcstok(NULL, L", ", &rest))
    printf("<%ls>", word);
  SHOW(swprintf(text, 40, L"%d %s %ls \x3b1 %5.1f", 1, "two", L"\x4e09", 4.25)), SHOW(text[6]);
  SHOW(swprintf(text, 3, L"%d", 12345)), SHOW(wcstol(L" -0x1fz", &rest, 0)), SHOW(*rest);
  SHOW(wcstod(L"2.5e2x", &rest)), SHOW(*rest), SHOW(mbstowcs(NULL, "four", 0));
  SHOW(mbstowcs(text, "four", 40)), SHOW(wcstombs(narrow, text, 16)), puts(narrow);
  SHOW(wcstombs(narrow, L"\xe9", 16)), SHOW(errno == EILSEQ), SHOW(printf("%ls", L"\x3b1"));
  SHOW(mbrtowc(&one, "q", 1, &state)), SHOW(one), SHOW(mbrtowc(&one, "q", 0, &state));
  const char *source = "abcdef";
  SHOW(mbsrtowcs(text, &source, 4, &state)), puts(source);
  SHOW(mbsrtowcs(text, &source, 4, &state)), SHOW(source == NULL), SHOW(MB_CUR_MAX);
  SHOW(btowc('a')), SHOW(wctob(0x3b1)), SHOW(towupper(L'a')), SHOW(!!iswalpha(0xe9));
  SHOW(!!iswctype(L'7', wctype("digit"))), SHOW(towctrans(L'Q', wctrans("tolower")));
  int number;
  SHOW(swscanf(L"12 word", L"%d %ls", &number, text)), printf("%d %ls\n", number, text);
  FILE *file = tmpfile();
  SHOW(fwide(file, 0)), SHOW(fwprintf(file, L"%d %ls\n", 5, L"wide")), SHOW(fputwc(L'!', file));
  SHOW(fwide(file, 0)), SHOW(fprintf(file, "%d", 1)), rewind(file);
  SHOW(ungetwc(fgetwc(file), file)), printf("%ls", fgetws(text, 40, file)), fclose(file);
}

static void locales(void) {
  locale_t c = newlocale(LC_ALL_MASK, "C", 0), old = uselocale(c);
  SHOW(old == LC_GLOBAL_LOCALE), SHOW(uselocale(old) == c), SHOW(!newlocale(LC_ALL_MASK, "xx", 0));
  SHOW(!!isalpha_l('a', c)), SHOW(toupper_l('a', c)), SHOW(strtod_l("1.5", NULL, c) * 2);
  SHOW(strtoll_l("77", NULL, 8, c)), SIGN(strcoll_l("a", "b", c)), SHOW(!!iswspace_l(L' ', c));
  printf("%s [%s] [%s] %d\n", setlocale(LC_ALL, NULL), localeconv()->decimal_point,
         localeconv()->thousands_sep, localeconv()->frac_digits);
  printf("%s %s %s\n", nl_langinfo(CODESET), nl_langinfo(MON_3), nl_langinfo(T_FMT_AMPM));
  freelocale(c);
}

static void calendar(void) {
  time_t times[] = {0, -1, 951782400, 1104537600, 1230681600, 1700000000, 400000000000, -70000000000};
  char text[400];
  for (int i = 0; i < 8; i++) {
    struct tm *parts = gmtime(&times[i]);
    strftime(text, sizeof text, "%a %A %b %B %c|%d %D %e %g %G %H %I %j %m %M %p %r %R %S %T %u %U "
             "%V %w %W %y %Y %z %Z %% %-d %_H %^a %10B %k %l %Ey", parts);
    printf("%s %d\n", text, timegm(parts) == times[i]);
  }
  struct tm odd = {.tm_year = 124, .tm_mon = 13, .tm_mday = 0, .tm_hour = -3, .tm_sec = 4000};
  SHOW(timegm(&odd)), printf("%d %s", odd.tm_yday, asctime(&odd)), SHOW(strftime(text, 4, "%Y", &odd));
  setenv("TZ", "UTC", 1), tzset();
  SHOW(mktime(&odd)), printf("%s%s\n", ctime(&times[5]), localtime_r(times, &odd)->tm_zone);
}

static void environment(void) {
  static char own[] = "B=2";
  clearenv(), setenv("A", "1", 0), setenv("A", "no", 0), putenv(own), setenv("C", "3", 1);
  own[2] = '9', setenv("A", "yes", 1), unsetenv("C");
  for (char **entry = environ; *entry; entry++)
    puts(*entry);
  SHOW(setenv("A=", "", 1)), SHOW(getenv("C") == NULL), puts(getenv("B"));
}

static void say(const char *format, ...) {
  va_list list;
  va_start(list, format), vprintf(format, list), va_end(list);
}

static void formats(void) {
  int a, b, *pointer;
  char *made, text[32];
  printf("%2$s %1$*3$d %2$.*3$s\n", 1, "two", 2), say("%3$g %1$s %2$ld %1$s\n", "a", 2L, 3.5);
  errno = ENOENT, printf("%m %#B\n", 5);
  printf("%a %.1a %.0a %a %#a %A\n", 0.1, 1.97, 1.5, 5e-324, 1.0, -0.0);
  printf("%La %La %.1La %La\n", 1.0L, 0.1L, 255.9L, 0.0L);
  SHOW(sscanf("4 5 six", "%2$d %1$d %3$ms", &a, &b, &made)), printf("%d %d %s\n", a, b, made), free(made);
  sprintf(text, "%p", (void *)&a), sscanf(text, "%p", (void **)&pointer), SHOW(*pointer);
  printf("%f ", strtod("-NaN(0x12)rest", &made)), puts(made);
  printf("%s|%s\n", strerror(-4), strerror_r(EISDIR, text, sizeof text));
}

static void others(void) {
  unsigned seed = 7;
  char text[8];
  SHOW(rand_r(&seed)), SHOW(rand_r(&seed)), SHOW(lrand48()), srand48(-3), SHOW(mrand48());
  printf("%a %f\n", drand48(), strtod("nan()", NULL));
  SHOW(stpncpy(text, "ab", 8) - text), SHOW((char *)memccpy(text, "x:y", ':', 3) - text);
  SHOW(strchrnul(text, '?') - text), SHOW((char *)memmem(text, 8, ":", 2) - text), SHOW(ffs(seed << 3));
}

int main(void) {
  others(), wide(), locales(), calendar(), environment(), formats();
}
