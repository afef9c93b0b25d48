int printf(const char *, ...);
typedef struct FILE FILE;
FILE *fopen(const char *name, const char *mode);
int fprintf(FILE *, const char *, ...);
int fscanf(FILE *, const char *, ...);
int fclose(FILE *);

int total(void) {
  FILE *in = fopen("scores.txt", "r");
  int sum = 0, score;
  while (fscanf(in, "%*s %d", &score) == 1)
    sum += score;
  fclose(in);
  return sum;
}

int main(void) {
  FILE *out = fopen("scores.txt", "w");
  fprintf(out, "Ada 9\nAlan 7\nGrace 8\n");
  printf("before fclose: %d\n", total());
  fclose(out);
  printf("after fclose: %d\n", total());
}
