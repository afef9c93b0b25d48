@condition = constant [6 x i8] c"n > 0\00"
@file = constant [8 x i8] c"count.c\00"

define i32 @main() {
  call void @__assert_fail(ptr @condition, ptr @file, i32 12, ptr null)
  ret i32 0
}

declare void @__assert_fail(ptr, ptr, i32, ptr)
