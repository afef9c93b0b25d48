define i32 @main() {
  %slot = alloca i8
  %coin = load i8, ptr %slot
  %up = icmp sge i8 %coin, 0
  br i1 %up, label %end, label %end
end:
  ret i32 0
}
