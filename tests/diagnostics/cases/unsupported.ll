@name = constant [5 x i8] c"data\00"
@mode = constant [2 x i8] c"r\00"

define i32 @main() {
  %file = call ptr @popen(ptr @name, ptr @mode)
  ret i32 0
}

declare ptr @popen(ptr, ptr)
