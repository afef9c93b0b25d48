define void @leave() noreturn {
  ret void
}

define i32 @main() {
  call void @leave()
  ret i32 0
}
