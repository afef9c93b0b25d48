@door = global { i64, [32 x i8] } zeroinitializer

define i32 @main() {
  call i32 @pthread_mutex_lock(ptr @door)
  call i32 @pthread_mutex_lock(ptr @door)
  ret i32 0
}

declare i32 @pthread_mutex_lock(ptr)
