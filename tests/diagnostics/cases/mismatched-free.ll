define i32 @main() {
  %array = call ptr @_Znam(i64 8)
  call void @free(ptr %array)
  ret i32 0
}

declare void @free(ptr)
declare ptr @_Znam(i64)
