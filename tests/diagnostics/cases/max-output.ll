@stdout = external global ptr

define i32 @main() {
  %zeros = call ptr @calloc(i64 268435457, i64 1)
  %stream = load ptr, ptr @stdout
  call i64 @fwrite(ptr %zeros, i64 1, i64 268435457, ptr %stream)
  ret i32 0
}

declare i64 @fwrite(ptr, i64, i64, ptr)
declare ptr @calloc(i64, i64)
