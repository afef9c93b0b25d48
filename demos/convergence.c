// For SPIR-V, clang says which threads of a wave make each call together.
__attribute__((convergent, noinline)) int wave_step(int value) { return value / 2; }

int rounds(int value) {
  int count = 0;
  while (value > 0) {
    value = wave_step(value);
    count++;
  }
  return count;
}
