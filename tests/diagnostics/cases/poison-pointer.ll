define i32 @main() {
  %block = call ptr @malloc(i64 8)
  %far = getelementptr inbounds i8, ptr %block, i64 9
  store i8 0, ptr %far
  ret i32 0
}

declare ptr @malloc(i64)
