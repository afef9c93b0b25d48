define i32 @main() {
  %slot = alloca i32
  %lanes = call <1 x i32> @llvm.vp.load(ptr %slot, <1 x i1> <i1 1>, i32 2)
  ret i32 0
}
