; Branches that part the work-items of a wave, and what LLVM does to the exits behind them.
; irdebug: --entry collatz --block 8 --arg i32*8 --arg 6 --pane cfg
;
; Step with s and watch the counts.
; In the CFG pane, ] shows the divergent values, then the exits before and after they are unified.

target triple = "amdgcn-amd-amdhsa"

; Each work-item counts the Collatz steps from its own number, so they leave the loop apart.
; The guard parts them too, which makes its `unreachable` a divergent exit.
define amdgpu_kernel void @collatz(ptr addrspace(1) %out, i32 %first) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %start = add i32 %first, %id
  %bad = icmp eq i32 %start, 0
  br i1 %bad, label %fail, label %loop

loop:
  %n = phi i32 [ %start, %entry ], [ %next, %latch ]
  %turns = phi i32 [ 0, %entry ], [ %more, %latch ]
  %odd = trunc i32 %n to i1
  br i1 %odd, label %triple, label %halve

triple:
  %thrice = mul i32 %n, 3
  %up = add i32 %thrice, 1
  br label %latch

halve:
  %down = lshr i32 %n, 1
  br label %latch

latch:
  %next = phi i32 [ %up, %triple ], [ %down, %halve ]
  %more = add i32 %turns, 1
  %again = icmp ugt i32 %next, 1
  br i1 %again, label %loop, label %done

done:
  ; %more is the same for all who are still in the loop, but not once they have left it.
  %answer = phi i32 [ %more, %latch ]
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %answer, ptr addrspace(1) %slot
  ret void

fail:
  call void @llvm.trap()
  unreachable
}

; A kernel's arguments are the same for the whole wave, so both returns may stay.
define amdgpu_kernel void @uniform_exits(ptr addrspace(1) %out, i32 %mode) {
entry:
  %wide = icmp eq i32 %mode, 64
  br i1 %wide, label %long, label %short

long:
  store i64 1, ptr addrspace(1) %out
  ret void

short:
  store i16 1, ptr addrspace(1) %out
  ret void
}

; Nothing diverges here, yet the loop is given a way out.
define amdgpu_kernel void @heartbeat(ptr addrspace(1) %out) {
entry:
  br label %beat

beat:
  %count = phi i32 [ 0, %entry ], [ %next, %beat ]
  store volatile i32 %count, ptr addrspace(1) %out
  %next = add i32 %count, 1
  br label %beat
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.trap()
