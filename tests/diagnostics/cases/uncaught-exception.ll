@_ZTIi = external constant ptr
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)

define void @fail() {
  %thrown = call ptr @__cxa_allocate_exception(i64 4)
  store i32 7, ptr %thrown
  call void @__cxa_throw(ptr %thrown, ptr @_ZTIi, ptr null)
  unreachable
}

define i32 @main() {
  call void @fail()
  ret i32 0
}
