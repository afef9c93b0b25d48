define i32 @main() {
  %block = call ptr @malloc(i64 8)
  %second = getelementptr i8, ptr %block, i64 1
  call void @llvm.memcpy(ptr %second, ptr %block, i64 2, i1 false)
  ret i32 0
}

declare ptr @malloc(i64)
