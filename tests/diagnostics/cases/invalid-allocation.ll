define i32 @main() {
  %slots = alloca i64, i64 -1
  ret i32 0
}
