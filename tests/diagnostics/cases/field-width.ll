@format = constant [10 x i8] c"%9999999d\00"

define i32 @main() {
  call i32 (ptr, ...) @printf(ptr @format, i32 1)
  ret i32 0
}

declare i32 @printf(ptr, ...)
