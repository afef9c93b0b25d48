declare void @__cxa_bad_cast()
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_rethrow()
declare void @__cxa_call_terminate(ptr)
declare i32 @__gxx_personality_v0(...)

define void @cast() {
  call void @__cxa_bad_cast()
  unreachable
}

define void @pass_on() personality ptr @__gxx_personality_v0 {
  invoke void @cast() to label %done unwind label %handler
handler:
  %landed = landingpad { ptr, i32 } catch ptr null
  %exception = extractvalue { ptr, i32 } %landed, 0
  %caught = call ptr @__cxa_begin_catch(ptr %exception)
  call void @__cxa_rethrow()
  unreachable
done:
  ret void
}

define i32 @main() nounwind personality ptr @__gxx_personality_v0 {
  invoke void @pass_on() to label %done unwind label %terminate
terminate:
  %landed = landingpad { ptr, i32 } catch ptr null
  %exception = extractvalue { ptr, i32 } %landed, 0
  call void @__cxa_call_terminate(ptr %exception)
  unreachable
done:
  ret i32 0
}
