define i32 @main() {
  %letter = call i32 @isalpha(i32 1000)
  ret i32 %letter
}

declare i32 @isalpha(i32)
