define ptr @local() {
  %slot = alloca i32
  ret ptr %slot
}

define i32 @main() {
  %gone = call ptr @local()
  store i32 0, ptr %gone
  ret i32 0
}
