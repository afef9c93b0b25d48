define i32 @main() {
  call void @llvm.trap()
  ret i32 0
}
