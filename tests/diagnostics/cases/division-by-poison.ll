define i32 @main() {
  %sum = add nsw i32 2147483647, 1
  %quotient = udiv i32 7, %sum
  ret i32 0
}
