/* Floating point in an array of structs. */
int printf(const char *, ...);
double sqrt(double);
struct body { double place[3], speed[3], mass; };
enum { COUNT = 24 };
static struct body bodies[COUNT];

static void pull(struct body *a, const struct body *b) {
  double gap[3], squared = 0.01;
  for (int k = 0; k < 3; k++) {
    gap[k] = b->place[k] - a->place[k];
    squared += gap[k] * gap[k];
  }
  double force = b->mass / (squared * sqrt(squared));
  for (int k = 0; k < 3; k++) a->speed[k] += gap[k] * force * 0.01;
}

int main(void) {
  for (int i = 0; i < COUNT; i++) {
    bodies[i].mass = 1 + i % 3;
    for (int k = 0; k < 3; k++) bodies[i].place[k] = (i * (k + 3)) % 17 - 8;
  }
  for (int tick = 0; tick < 350; tick++) {
    for (int i = 0; i < COUNT; i++)
      for (int j = 0; j < COUNT; j++)
        if (i != j) pull(&bodies[i], &bodies[j]);
    for (int i = 0; i < COUNT; i++)
      for (int k = 0; k < 3; k++) bodies[i].place[k] += bodies[i].speed[k] * 0.01;
  }
  printf("%.6f\n", bodies[0].place[0]);
  return 0;
}
