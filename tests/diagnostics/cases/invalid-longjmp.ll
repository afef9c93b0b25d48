@place = global [200 x i8] zeroinitializer
declare i32 @setjmp(ptr) returns_twice
declare void @longjmp(ptr, i32) noreturn

define void @prepare() {
  %again = call i32 @setjmp(ptr @place)
  ret void
}

define i32 @main() {
  call void @prepare()
  call void @longjmp(ptr @place, i32 1)
  unreachable
}
