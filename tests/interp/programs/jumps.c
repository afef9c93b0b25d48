// setjmp and longjmp, in each spelling.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static jmp_buf outer;
static sigjmp_buf with_mask;

static void descend(int depth, int value) {
  volatile char padding[depth + 1];
  padding[depth] = 0;
  if (!depth) longjmp(outer, value);
  descend(depth - 1, value + padding[depth]);
}

static int give_up(const void *left, const void *right) { siglongjmp(with_mask, -4); }

// Each level keeps the buffer of the one outside it, as libraries of exceptions for C do.
static int nested(int depth) {
  jmp_buf saved;
  memcpy(saved, outer, sizeof saved);
  if (setjmp(outer)) {
    printf("level %d\n", depth);
    memcpy(outer, saved, sizeof saved);
    longjmp(outer, 1);
  }
  depth ? nested(depth - 1) : descend(2, 9);
  return 0;
}

int main(void) {
  volatile int round = 0;
  int value = setjmp(outer);
  printf("%d ", value);
  if (round < 40) {
    volatile char grown[++round];
    grown[0] = 0;
    descend(round % 5, round - 1 + grown[0]);
  }
  int numbers[] = {2, 1};
  if ((value = sigsetjmp(with_mask, 1))) printf("%d\n", value);
  else qsort(numbers, 2, sizeof(int), give_up);
  if (!_setjmp(outer)) _longjmp(outer, 0);
  if (!setjmp(outer)) nested(2);
  return 5;
}
