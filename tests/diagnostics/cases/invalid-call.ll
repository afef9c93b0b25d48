define i32 @main() {
  %slot = alloca i32
  call void %slot()
  ret i32 0
}
