// Streams, descriptors and directories. Every call shows its result, and errno if it failed.
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define SHOW(call) (errno = 0, show(__LINE__, (long)(call)))
#define OPENS(call) SHOW((call) ? 0 : -1)

static void show(int line, long result) {
  printf("%d: %ld %s\n", line, result, result == -1 ? strerror(errno) : "");
}

static long size_of(const char *name) {
  struct stat about;
  return stat(name, &about) ? -1 : about.st_size;
}

static void print(const char *name) {
  FILE *file = fopen(name, "r");
  for (int c; (c = getc_unlocked(file)) != EOF;)
    putchar_unlocked(c ? c : '@');
  printf("| %d %d\n", feof_unlocked(file), ferror_unlocked(file));
  fclose(file);
}

static void modes(void) {
  char line[32];
  OPENS(fopen("none", "r"));
  OPENS(fopen("none/deeper", "w"));
  OPENS(fopen(".", "w"));
  OPENS(fopen("", "r"));
  OPENS(fopen("a", "q"));
  FILE *file = fopen("a", "w");
  fprintf(file, "%d apples\npears %.1f", 3, 2.5);
  SHOW(size_of("a")), SHOW(ftell(file)), SHOW(fflush(file)), SHOW(size_of("a"));
  SHOW(fgetc(file)), SHOW(ferror(file)), SHOW(feof(file)), SHOW(fclose(file));
  OPENS(fopen("a", "wx"));
  OPENS(fopen("a/b", "r"));
  file = fopen("a", "a+");
  SHOW(ftell(file)), SHOW(fgetc(file)), SHOW(fseek(file, 0, SEEK_SET));
  fputs("\nplums", file);
  SHOW(ftell(file));
  rewind(file);
  while (fgets(line, 6, file))
    printf("[%s] %d\n", line, feof(file));
  fclose(file);
  file = fopen("./a", "r+");
  SHOW(fseek(file, 2, SEEK_SET)), SHOW(fputc('A', file)), SHOW(fseek(file, 3, SEEK_END));
  SHOW(fputs("end", file) >= 0), SHOW(fseek(file, -100, SEEK_CUR)), SHOW(fclose(file));
  print("a");
  file = fopen("a", "a");
  SHOW(ftell(file)), SHOW(setvbuf(file, NULL, _IOLBF, 0)), fputs("x\ny", file), SHOW(size_of("a"));
  fclose(file);
}

static void reading(void) {
  FILE *file = fopen("a", "r");
  int number;
  char word[16], *line = NULL, last;
  size_t room = 0;
  fpos_t place;
  SHOW(fputc('x', file)), SHOW(ferror(file)), clearerr(file), SHOW(ferror(file));
  SHOW(fscanf(file, "%d %15s", &number, word)), printf("%d %s\n", number, word);
  SHOW(fgetpos(file, &place)), SHOW(ungetc('7', file)), SHOW(ftell(file));
  SHOW(fscanf(file, "%d", &number)), SHOW(number), SHOW(ungetc('z', file));
  SHOW(fseek(file, 0, SEEK_CUR)), SHOW(fgetc(file)), SHOW(fsetpos(file, &place));
  for (long length; (length = getline(&line, &room, file)) > 0;)
    printf("%ld %s\n", length, line);
  SHOW(feof(file)), SHOW(ungetc('k', file)), SHOW(feof(file)), SHOW(fgetc(file));
  fseek(file, -1, SEEK_END);
  SHOW(fscanf(file, "%c", &last)), SHOW(feof(file)), SHOW(fscanf(file, "%c", &last)), SHOW(feof(file));
  rewind(file), SHOW(getdelim(&line, &room, 's', file)), free(line), fclose(file);
  file = fopen(".", "r");
  SHOW(fgetc(file)), SHOW(ferror(file)), fclose(file);
}

static void records(void) {
  struct record { char tag; double weight; char name[20]; int *link; } one, back[3];
  static int linked = 42;
  static char large[10000];
  one.tag = 'r', one.weight = 1.5, strcpy(one.name, "short"), one.link = &linked;
  FILE *file = tmpfile();
  SHOW(fwrite(&one, sizeof one, 1, file)), SHOW(fwrite(&one, 1, sizeof one, file)), rewind(file);
  SHOW(fread(back, sizeof one, 3, file)), SHOW(feof(file));
  printf("%c %g %s %d\n", back[1].tag, back[1].weight, back[1].name, *back[1].link);
  memset(large, 'L', sizeof large), fseek(file, 4090, SEEK_SET);
  SHOW(fwrite(large, 1, sizeof large, file)), fflush(file);
  SHOW(ftruncate(fileno(file), 5000)), SHOW(ftruncate(fileno(file), 9000)), rewind(file);
  SHOW(fread(large, 1, sizeof large, file));
  printf("%d %d %d %d\n", large[4089], large[4090], large[4999], large[5000]);
  fclose(file);
}

static void descriptors(void) {
  char text[16] = "", more[4] = "";
  struct stat about;
  int fd = open("d", O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600), twin = dup(fd);
  SHOW(twin - fd), SHOW(open("d", O_CREAT | O_EXCL, 0600)), SHOW(open("d", O_DIRECTORY));
  SHOW(writev(fd, (struct iovec[]){{"abc", 3}, {"defgh", 5}}, 2)), SHOW(lseek(twin, 0, SEEK_CUR));
  SHOW(pwrite(fd, "X", 1, 1)), SHOW(pread(fd, text, 3, 0)), SHOW(lseek(fd, 2, SEEK_SET)), puts(text);
  SHOW(readv(twin, (struct iovec[]){{more, 3}, {text, 9}}, 2)), printf("%s %s\n", more, text);
  SHOW(fcntl(fd, F_GETFD)), SHOW(fcntl(twin, F_GETFD)), SHOW(fcntl(fd, F_SETFL, O_APPEND));
  SHOW((fcntl(twin, F_GETFL) & (O_ACCMODE | O_APPEND)) == (O_RDWR | O_APPEND));
  SHOW(fcntl(fd, F_DUPFD, 50)), close(50);
  SHOW(link("d", "e")), fstat(fd, &about);
  printf("%o %ld %d\n", about.st_mode, (long)about.st_size, (int)about.st_nlink);
  SHOW(unlink("d")), SHOW(unlink("e")), SHOW(access("d", F_OK)), SHOW(dprintf(fd, "%d", 12));
  SHOW(lseek(fd, 0, SEEK_END)), SHOW(isatty(fd)), SHOW(fsync(fd)), SHOW(close(twin));
  struct pollfd polled[] = {{fd, POLLIN}, {twin, POLLIN}, {-1, POLLIN}};
  SHOW(poll(polled, 3, 0)), printf("%d %d %d\n", polled[0].revents, polled[1].revents, polled[2].revents);
  SHOW(close(twin)), SHOW(read(twin, text, 1)), SHOW(write(twin, text, 1));
  FILE *file = fdopen(fd, "r");
  SHOW(fileno(file) == fd), rewind(file), SHOW(fgetc(file)), fclose(file), SHOW(close(fd));
  fd = open("/dev/null", O_WRONLY), SHOW(write(fd, "gone", 4)), SHOW(read(fd, text, 1));
  OPENS(fdopen(fd, "r")), close(fd);
}

static void directories(void) {
  struct stat about;
  char name[] = "tempXXXXXX", here[4096];
  SHOW(mkdir("box", 0755)), SHOW(mkdir("box", 0755)), SHOW(mkdir("no/box", 0755));
  SHOW(close(creat("box/one", 0644))), SHOW(mkdir("box/two/", 0755)), SHOW(rename("a", "box/../box/three"));
  SHOW(rmdir("box")), SHOW(unlink("box")), SHOW(rmdir("box/one")), SHOW(rename("box", "box/two/in"));
  SHOW(rename("box/one", "box/two")), SHOW(rename("none", "x")), SHOW(rename("box", "crate"));
  SHOW(stat("crate/two", &about)), SHOW(S_ISDIR(about.st_mode)), SHOW(stat("crate/one/", &about));
  OPENS(opendir("crate/one"));
  DIR *folder = opendir("crate");
  int lengths = 0, files = 0;
  for (struct dirent *entry; (entry = readdir(folder));)
    lengths += strlen(entry->d_name), files += entry->d_type == DT_REG;
  SHOW(lengths), SHOW(files), SHOW(fstatat(dirfd(folder), "three", &about, 0)), SHOW(about.st_size);
#ifdef __linux__
  struct statx extended;
  if (statx(dirfd(folder), "three", 0, STATX_BASIC_STATS, &extended) || extended.stx_size != about.st_size)
    puts("statx and stat disagree");
#endif
  SHOW(unlinkat(dirfd(folder), "two", AT_REMOVEDIR)), SHOW(closedir(folder));
  SHOW(chdir("crate")), puts(strrchr(getcwd(here, sizeof here), '/')), OPENS(getcwd(here, 2));
  puts(strrchr(realpath("../crate/./one", here), '/')), SHOW(truncate("three", 4)), print("three");
  SHOW(remove("one")), SHOW(remove("three")), SHOW(chdir("..")), SHOW(remove("crate"));
  SHOW(close(mkstemp(name))), SHOW(remove(name)), SHOW(remove(name));
}

static void in_memory(void) {
  char source[] = "1 2 x", target[16], *grown;
  size_t length;
  FILE *in = fmemopen(source, 3, "r"), *out = open_memstream(&grown, &length);
  for (int number; fscanf(in, "%d", &number) == 1;)
    fprintf(out, "<%d>", number), fflush(out), printf("%s %zu\n", grown, length);
  SHOW(feof(in)), SHOW(fileno(in)), fclose(in), fputc('!', out), fclose(out), puts(grown), free(grown);
  out = fmemopen(target, sizeof target, "w"), fputs("short", out), fclose(out);
  out = fmemopen(target, sizeof target, "a"), fputs("er", out), SHOW(ftell(out)), fclose(out);
  flockfile(stdout), SHOW(ftrylockfile(stdout)), puts(target), funlockfile(stdout), funlockfile(stdout);
}

static void redirecting(void) {
  int a, b, console = (fflush(stdout), dup(1));
  FILE *input = fopen("in", "w");
  fputs("20 22", input), fclose(input);
  if (!freopen("in", "r", stdin) || !freopen("out", "w", stdout) || scanf("%d%d", &a, &b) != 2)
    exit(3);
  printf("%d %d", a + b, fileno(stdout)), fflush(stdout), dup2(console, 1);
  print("out");
  fputs("flushed only at exit", fopen("left open", "w"));
}

int main(void) {
  modes(), reading(), records(), descriptors(), directories(), in_memory(), redirecting();
}
