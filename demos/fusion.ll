; Watch the scheduler keep a compare next to its branch, so that the CPU can fuse them.
; irdebug: --function hash --pane sched
;
; The heavy line is the fused pair. Press ~ to turn fusion off, and see where the compare goes.
;
; Many CPUs decode certain neighbouring instructions as one operation: macro-fusion.
; It only happens if nothing stands between the two.
; A scheduler is free to reorder instructions, so LLVM ties each such pair together first.

target triple = "aarch64-unknown-linux-gnu"

; A string hash: add each byte, then multiply by a prime.
define i32 @hash(ptr %text, ptr %end) #0 {
entry:
  br label %loop

loop:
  %at = phi ptr [ %text, %entry ], [ %next, %loop ]
  %hash = phi i32 [ 7, %entry ], [ %mixed, %loop ]

  ; This chain is the critical path: each step waits for the one before.
  %byte = load i8, ptr %at
  %wide = zext i8 %byte to i32
  %sum = add i32 %hash, %wide
  %mixed = mul i32 %sum, 16777619

  ; The compare is ready early. Without fusion it fills the wait for the load.
  %next = getelementptr i8, ptr %at, i64 1
  %more = icmp ult ptr %next, %end

  ; A branch never moves. It ends the scheduling region, as its exit node.
  br i1 %more, label %loop, label %done

done:
  ret i32 %mixed
}

; A wide constant takes four instructions, which exist only after register allocation.
; This CPU fuses them in pairs, so look at the second scheduler here.
define i64 @scramble(i64 %value) #0 {
entry:
  %mixed = mul i64 %value, -7046029254386353131
  %high = lshr i64 %mixed, 29
  %result = xor i64 %mixed, %high
  ret i64 %result
}

; Something to step through. The Schedule pane follows the current block.
@word = constant [4 x i8] c"fuse"

define i32 @main() #0 {
entry:
  %end = getelementptr i8, ptr @word, i64 4
  %hash = call i32 @hash(ptr @word, ptr %end)
  ret i32 0
}

attributes #0 = { nounwind "target-cpu"="ampere1" }
