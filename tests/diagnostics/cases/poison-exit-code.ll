define i32 @main() {
  %sum = add nsw i32 2147483647, 1
  ret i32 %sum
}
