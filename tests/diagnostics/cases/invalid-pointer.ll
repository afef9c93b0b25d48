define i32 @main() {
  %made = inttoptr i64 12345 to ptr
  store i8 0, ptr %made
  ret i32 0
}
