define i32 @main() {
  %lanes = bitcast i2000000 0 to <2000000 x i1>
  ret i32 0
}
