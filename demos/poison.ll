; An overflow makes poison, which spreads to a branch.
;
; Press c to run to the fault, then w to see its cause.
; Enter goes to the moment of each link, and S steps backwards.

define i32 @midpoint(i32 %low, i32 %high) {
  %sum = add nsw i32 %low, %high
  %half = sdiv i32 %sum, 2
  ret i32 %half
}

; Bisect for the least number that is not below %goal.
define i32 @search(i32 %goal) {
entry:
  %best = alloca i32
  br label %loop

loop:
  %low = phi i32 [ 0, %entry ], [ %low2, %loop ]
  %high = phi i32 [ 1200000000, %entry ], [ %high2, %loop ]
  %mid = call i32 @midpoint(i32 %low, i32 %high)
  store i32 %mid, ptr %best
  %probe = load i32, ptr %best
  %below = icmp slt i32 %probe, %goal
  %above = add nsw i32 %mid, 1
  %low2 = select i1 %below, i32 %above, i32 %low
  %high2 = select i1 %below, i32 %high, i32 %mid
  %more = icmp slt i32 %low2, %high2
  br i1 %more, label %loop, label %done

done:
  ret i32 %low2
}

define i32 @main() {
  %found = call i32 @search(i32 1100000000)
  ret i32 0
}
