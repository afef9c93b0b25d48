// Every way out of a scope must run the destructors of what was declared in it.
extern "C" int printf(const char *format, ...);

struct Visit {
  int value;
  Visit(int value) : value(value) { printf("enter %d\n", value); }
  ~Visit() { printf("leave %d\n", value); }
};

int first_above(const int (&values)[4], int limit) {
  for (Visit visit : values) {
    if (visit.value < 0)
      continue;
    if (visit.value == 0)
      break;
    if (visit.value > limit)
      return visit.value;
  }
  return -1;
}

int main() {
  int values[4] = {2, -1, 7, 9};
  printf("found %d\n", first_above(values, 5));
}
