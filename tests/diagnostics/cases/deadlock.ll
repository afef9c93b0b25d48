@door = global { i64, [32 x i8] } zeroinitializer, align 8

define ptr @enter(ptr %unused) {
  call i32 @pthread_mutex_lock(ptr @door)
  ret ptr null
}

define i32 @main() {
  %handle = alloca i64
  call i32 @pthread_mutex_lock(ptr @door)
  call i32 @pthread_create(ptr %handle, ptr null, ptr @enter, ptr null)
  %thread = load i64, ptr %handle
  call i32 @pthread_join(i64 %thread, ptr null)
  ret i32 0
}

declare i32 @pthread_create(ptr, ptr, ptr, ptr)
declare i32 @pthread_join(i64, ptr)
declare i32 @pthread_mutex_lock(ptr)
