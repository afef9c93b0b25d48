define i32 @main() {
  %block = call ptr @malloc(i64 8)
  call void @free(ptr %block)
  call void @free(ptr %block)
  ret i32 0
}

declare ptr @malloc(i64)
declare void @free(ptr)
