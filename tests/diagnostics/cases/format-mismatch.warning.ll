@format = constant [4 x i8] c"%d\0A\00"

define i32 @main() {
  call i32 (ptr, ...) @printf(ptr @format, i64 1)
  ret i32 0
}

declare i32 @printf(ptr, ...)
