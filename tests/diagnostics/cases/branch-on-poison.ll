define i32 @main() {
  %sum = add nsw i32 2147483647, 1
  %twice = shl i32 %sum, 1
  %negative = icmp slt i32 %twice, 0
  br i1 %negative, label %end, label %end
end:
  ret i32 0
}
