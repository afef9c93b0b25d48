define i32 @main() {
  %quotient = sdiv i8 -128, -1
  ret i32 0
}
