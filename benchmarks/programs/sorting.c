/* A heap array of small structs, sorted through a function pointer. */
int printf(const char *, ...);
void *malloc(unsigned long);
struct item { int key, serial; };
typedef int order(const struct item *, const struct item *);
static int by_key(const struct item *a, const struct item *b) { return a->key < b->key; }

__attribute__((noinline)) void sort(struct item *items, int count, order *before) {
  if (count < 2) return;
  struct item pivot = items[count / 2];
  int low = 0, high = count - 1;
  while (low <= high) {
    while (before(&items[low], &pivot)) low++;
    while (before(&pivot, &items[high])) high--;
    if (low <= high) {
      struct item kept = items[low];
      items[low++] = items[high];
      items[high--] = kept;
    }
  }
  sort(items, high + 1, before);
  sort(items + low, count - low, before);
}

int main(void) {
  enum { COUNT = 40000 };
  struct item *items = malloc(COUNT * sizeof *items);
  unsigned state = 7, sum = 0;
  for (int i = 0; i < COUNT; i++) {
    state = state * 22695477 + 1;
    items[i].key = (int)state >> 8;
    items[i].serial = i;
  }
  sort(items, COUNT, by_key);
  for (int i = 0; i < COUNT; i++) sum = sum * 31 + items[i].serial;
  printf("%u\n", sum);
  return 0;
}
