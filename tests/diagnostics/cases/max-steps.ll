; flags: --max-steps 100
define i32 @main() {
  br label %spin
spin:
  br label %spin
}
