// getopt and getopt_long on many command lines. Their complaints go to standard output.
#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static int flag;
static const struct option table[] = {
    {"all", no_argument, 0, 'a'},         {"name", required_argument, 0, 'n'},
    {"number", optional_argument, 0, 'u'}, {"flag", no_argument, &flag, 7}, {0}};

static void parse(int style, const char *letters, const char *line) {
  char text[100], *argv[20] = {"prog"};
  int argc = 1, index = -1;
  for (char *word = strtok(strcpy(text, line), " "); word; word = strtok(NULL, " "))
    argv[argc++] = word;
  optind = flag = 0;
  for (int c = 0; c != -1; fflush(stdout)) {
    c = style == 0   ? getopt(argc, argv, letters)
        : style == 1 ? getopt_long(argc, argv, letters, table, &index)
                     : getopt_long_only(argc, argv, letters, table, &index);
    printf("%d %d %s %d %d %d; ", c, optind, optarg ? optarg : "-", optopt, index, flag);
  }
  for (int i = 1; i < argc; i++)
    printf("%s%c", argv[i], i + 1 < argc ? ' ' : '\n');
  fflush(stdout);
}

int main(void) {
  const char *letters[] = {"abn:o::", ":abn:", "+abn:", "-abn:"};
  const char *lines[] = {"-ab -nx -n y -o -oz", "one -a two - -n 3 four", "x -a -- -b y", "-xa -: -n",
                         "--all p --name=v --na w --nu --number=2 --fl", "--n --zz --all=1 --name",
                         "-all -name q -flag", "p q"};
  printf("%d %d\n", optind, opterr), fflush(stdout), dup2(1, 2);
  for (int style = 0; style < 3; style++)
    for (int i = 0; i < 32; i++)
      parse(style, letters[i / 8], lines[i % 8]);
}
