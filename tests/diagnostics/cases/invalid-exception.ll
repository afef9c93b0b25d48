declare void @__cxa_throw(ptr, ptr, ptr)
@_ZTIi = external constant ptr

define i32 @main() {
  %local = alloca i32
  store i32 7, ptr %local
  call void @__cxa_throw(ptr %local, ptr @_ZTIi, ptr null)
  unreachable
}
