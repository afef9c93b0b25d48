define i32 @main() {
  %slot = alloca i32
  call void @llvm.lifetime.start(ptr %slot)
  call void @llvm.lifetime.end(ptr %slot)
  store i32 0, ptr %slot
  ret i32 0
}
