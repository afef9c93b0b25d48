define i32 @main() {
  %slot = alloca i32
  call void @free(ptr %slot)
  ret i32 0
}

declare void @free(ptr)
