define i32 @main() {
  %product = call i8 @llvm.smul.fix(i8 100, i8 100, i32 1)
  ret i32 0
}
