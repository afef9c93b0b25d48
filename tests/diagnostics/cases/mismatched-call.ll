define void @take(i32 %value) {
  ret void
}

define i32 @main() {
  call void @take(i32 1, i32 2)
  ret i32 0
}
