@_ZTIi = external constant ptr
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare i32 @__gxx_personality_v0(...)

define void @promised() nounwind {
  %thrown = call ptr @__cxa_allocate_exception(i64 4)
  store i32 7, ptr %thrown
  call void @__cxa_throw(ptr %thrown, ptr @_ZTIi, ptr null)
  unreachable
}

define i32 @main() personality ptr @__gxx_personality_v0 {
  invoke void @promised() to label %done unwind label %handler
handler:
  %landed = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  ret i32 0
}
