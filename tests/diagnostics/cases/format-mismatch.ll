@format = constant [3 x i8] c"%d\00"

define i32 @main() {
  call i32 (ptr, ...) @printf(ptr @format, double 1.0)
  ret i32 0
}

declare i32 @printf(ptr, ...)
