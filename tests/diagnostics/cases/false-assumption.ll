define i32 @main() {
  %small = icmp ult i32 9, 8
  call void @llvm.assume(i1 %small)
  ret i32 0
}
