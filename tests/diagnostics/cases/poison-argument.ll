define i32 @main() {
  %sum = add nsw i32 2147483647, 1
  call i32 @putchar(i32 %sum)
  ret i32 0
}

declare i32 @putchar(i32)
