define void @take(i32 noundef %value) {
  ret void
}

define i32 @main() {
  %sum = add nsw i32 2147483647, 1
  call void @take(i32 %sum)
  ret i32 0
}
