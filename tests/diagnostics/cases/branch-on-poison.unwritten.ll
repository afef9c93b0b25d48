; flags: --poison-uninit
define i32 @main() {
  %slot = alloca i1
  %flag = load i1, ptr %slot
  br i1 %flag, label %end, label %end
end:
  ret i32 0
}
