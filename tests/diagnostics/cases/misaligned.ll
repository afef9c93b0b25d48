define i32 @main() {
  %slot = alloca i64, align 8
  %odd = getelementptr i8, ptr %slot, i64 1
  store i32 0, ptr %odd, align 4
  ret i32 0
}
