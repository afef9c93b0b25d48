define i32 @main() {
  call void @_ZN4core9panicking5panic17h0123456789abcdefE()
  ret i32 0
}

declare void @_ZN4core9panicking5panic17h0123456789abcdefE() noreturn
