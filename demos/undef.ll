; undef is drawn afresh at each use. Watch it reach a branch.
;
; Press s to step. A ? marks each value that depends on a draw.
; Press e to choose a draw yourself, and w to ask why a value is what it is.

@heads = private constant [6 x i8] c"heads\00"
@tails = private constant [6 x i8] c"tails\00"

define i32 @main() {
entry:
  ; Two uses, two draws: this is not always 0.
  %gap = sub i8 undef, undef

  ; Bits that no draw can change are clean again.
  %noise = or i8 undef, 1
  %one = and i8 %noise, 1

  ; freeze settles on one value, so this is always 0.
  %fixed = freeze i8 undef
  %zero = sub i8 %fixed, %fixed

  ; Memory that was never written reads as undef.
  %slot = alloca i8
  %coin = load i8, ptr %slot
  %up = icmp sge i8 %coin, 0
  br i1 %up, label %head, label %tail

head:
  call i32 @puts(ptr @heads)
  ret i32 0

tail:
  call i32 @puts(ptr @tails)
  ret i32 0
}

declare i32 @puts(ptr)
