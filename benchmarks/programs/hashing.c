/* 64-bit mixing, and chains of heap nodes. */
int printf(const char *, ...);
void *malloc(unsigned long);
void free(void *);
typedef unsigned long long u64;
struct entry { struct entry *next; u64 key; int count; };
enum { BUCKETS = 2048 };
static struct entry *buckets[BUCKETS];

static u64 mix(u64 x) {
  x = (x ^ x >> 31) * 0x9e3779b97f4a7c15ull;
  return x ^ x >> 29;
}
static struct entry *find(u64 key) {
  struct entry **head = &buckets[mix(key) % BUCKETS];
  for (struct entry *e = *head; e; e = e->next)
    if (e->key == key) return e;
  struct entry *e = malloc(sizeof *e);
  e->next = *head;
  e->key = key;
  e->count = 0;
  return *head = e;
}

int main(void) {
  for (u64 i = 0; i < 250000; i++) find(mix(i) % 20000)->count++;
  u64 sum = 0;
  for (int b = 0; b < BUCKETS; b++)
    while (buckets[b]) {
      struct entry *e = buckets[b];
      buckets[b] = e->next;
      sum += mix(e->key) * e->count;
      free(e);
    }
  printf("%llu\n", sum);
  return 0;
}
