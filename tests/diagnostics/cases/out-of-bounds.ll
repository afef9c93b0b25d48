define i32 @main() {
  %block = call ptr @malloc(i64 8)
  %last = getelementptr i8, ptr %block, i64 6
  store i32 0, ptr %last, align 1
  ret i32 0
}

declare ptr @malloc(i64)
