define void @take(ptr dereferenceable(16) %pointer) {
  ret void
}

define i32 @main() {
  %block = call ptr @malloc(i64 8)
  call void @take(ptr %block)
  ret i32 0
}

declare ptr @malloc(i64)
