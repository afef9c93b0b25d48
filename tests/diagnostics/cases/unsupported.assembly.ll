define i32 @main() {
  call void asm "rdtsc", ""()
  ret i32 0
}
