; flags: --max-stack-depth 20
define void @forever() {
  call void @forever()
  ret void
}

define i32 @main() {
  call void @forever()
  ret i32 0
}
