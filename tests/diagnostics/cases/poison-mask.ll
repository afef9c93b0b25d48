define i32 @main() {
  %slot = alloca <2 x i8>
  %lanes = call <2 x i8> @llvm.masked.load(ptr %slot, <2 x i1> poison, <2 x i8> zeroinitializer)
  ret i32 0
}
