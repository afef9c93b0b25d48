@one = constant i32 1

define i32 @main() {
  store i32 2, ptr @one
  ret i32 0
}
