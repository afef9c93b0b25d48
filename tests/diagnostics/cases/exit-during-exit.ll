define void @handler() {
  call void @exit(i32 3)
  ret void
}

define i32 @main() {
  call i32 @atexit(ptr @handler)
  ret i32 0
}

declare void @exit(i32)
declare i32 @atexit(ptr)
