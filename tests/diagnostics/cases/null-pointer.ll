define i32 @main() {
  %value = load i32, ptr null
  ret i32 0
}
