define i32 @main() {
  %slot = alloca i32
  call i32 @fputc(i32 65, ptr %slot)
  ret i32 0
}

declare i32 @fputc(i32, ptr)
