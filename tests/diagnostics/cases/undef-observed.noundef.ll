define void @take(i32 noundef %value) {
  ret void
}

define i32 @main() {
  call void @take(i32 undef)
  ret i32 0
}
