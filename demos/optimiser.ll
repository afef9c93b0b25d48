; The optimiser pass by pass, and two rewrites to test: one valid and one not.
; irdebug: --entry sum_of_squares --arg 5 --pane passes
;
; Press 8. Then > and < choose a pass, and Enter opens the IR that it left.
; Also try `:compare halve halve_by_shift` and `:compare is_odd is_odd_by_mask`.

; The loop becomes a formula: look for IndVarSimplifyPass.
define i32 @sum_of_squares(i32 noundef %n) {
entry:
  %total = alloca i32
  %i = alloca i32
  store i32 0, ptr %total
  store i32 0, ptr %i
  br label %test
test:
  %count = load i32, ptr %i
  %more = icmp slt i32 %count, %n
  br i1 %more, label %body, label %done
body:
  %square = call i32 @square(i32 %count)
  %old = load i32, ptr %total
  %new = add nsw i32 %old, %square
  store i32 %new, ptr %total
  %next = add nsw i32 %count, 1
  store i32 %next, ptr %i
  br label %test
done:
  %result = load i32, ptr %total
  ret i32 %result
}

define internal i32 @square(i32 %x) {
  %product = mul nsw i32 %x, %x
  ret i32 %product
}

; Not valid: division rounds towards zero, and a shift rounds down.
define i32 @halve(i32 %x) {
  %half = sdiv i32 %x, 2
  ret i32 %half
}

define i32 @halve_by_shift(i32 %x) {
  %half = ashr i32 %x, 1
  ret i32 %half
}

; Valid: whatever its sign, the remainder is zero just when the lowest bit is.
define i1 @is_odd(i8 %x) {
  %rest = srem i8 %x, 2
  %odd = icmp ne i8 %rest, 0
  ret i1 %odd
}

define i1 @is_odd_by_mask(i8 %x) {
  %bit = and i8 %x, 1
  %odd = icmp ne i8 %bit, 0
  ret i1 %odd
}

; Valid one way only: nsw may be dropped, but never added.
define i8 @next(i8 %x) {
  %y = add i8 %x, 1
  ret i8 %y
}

define i8 @next_nsw(i8 %x) {
  %y = add nsw i8 %x, 1
  ret i8 %y
}
