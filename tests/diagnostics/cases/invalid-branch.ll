define i32 @main() {
  indirectbr ptr blockaddress(@main, %unlisted), [label %listed]
unlisted:
  ret i32 1
listed:
  ret i32 0
}
