define ptr @work(ptr %total) {
  store i32 1, ptr %total
  ret ptr null
}

define i32 @main() {
  %handle = alloca i64
  %total = alloca i32
  store i32 0, ptr %total
  call i32 @pthread_create(ptr %handle, ptr null, ptr @work, ptr %total)
  %early = load i32, ptr %total
  %thread = load i64, ptr %handle
  call i32 @pthread_join(i64 %thread, ptr null)
  ret i32 %early
}

declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @pthread_join(i64, ptr)
