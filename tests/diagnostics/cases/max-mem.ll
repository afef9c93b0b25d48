; flags: --max-mem 1000
define i32 @main() {
  %slots = alloca [4096 x i8]
  ret i32 0
}
