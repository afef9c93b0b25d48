define i32 @divide(i32 %a, i32 %b) {
  %quotient = sdiv i32 %a, %b
  ret i32 %quotient
}

define i32 @main() {
  %quotient = call i32 @divide(i32 7, i32 0)
  ret i32 0
}
