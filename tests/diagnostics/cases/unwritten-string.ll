define i32 @main() {
  %block = call ptr @malloc(i64 8)
  %length = call i64 @strlen(ptr %block)
  ret i32 0
}

declare ptr @malloc(i64)
declare i64 @strlen(ptr)
