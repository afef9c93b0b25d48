; A kernel with a missing barrier: work-items race on LDS.
; irdebug: --entry smooth --block 64 --arg i32:0..63 --arg i32*64 --pane gpu
;
; Press c to run, then ! for the findings. After r, press } to step the wave in lockstep:
; the result is then right, and the race is still found.
; From kernel_race.cl, by clang 22 at -O1 for gfx90a.

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@smooth.window = internal addrspace(3) global [64 x i32] undef, align 4

define protected amdgpu_kernel void @smooth(ptr addrspace(1) noundef readonly align 4 captures(none) %samples, ptr addrspace(1) noundef writeonly align 4 captures(none) %out) #0 {
entry:
  %call.i = tail call i64 @_Z12get_local_idj(i32 noundef 0) #2
  %sext.i = shl i64 %call.i, 32
  %idxprom.i = ashr exact i64 %sext.i, 32
  %arrayidx.i = getelementptr inbounds i32, ptr addrspace(1) %samples, i64 %idxprom.i
  %0 = load i32, ptr addrspace(1) %arrayidx.i, align 4
  %1 = trunc i64 %call.i to i32
  %arrayidx2.i = getelementptr inbounds i32, ptr addrspace(3) @smooth.window, i32 %1
  store i32 %0, ptr addrspace(3) %arrayidx2.i, align 4
  %2 = add i32 %1, 1
  %3 = and i32 %2, 63
  %arrayidx6.i = getelementptr inbounds nuw i32, ptr addrspace(3) @smooth.window, i32 %3
  %4 = load i32, ptr addrspace(3) %arrayidx6.i, align 4
  %add7.i = add nsw i32 %4, %0
  %shr.i = ashr i32 %add7.i, 1
  %arrayidx9.i = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %idxprom.i
  store i32 %shr.i, ptr addrspace(1) %arrayidx9.i, align 4
  ret void
}

declare hidden i64 @_Z12get_local_idj(i32 noundef) #1

attributes #0 = { convergent mustprogress nofree norecurse nounwind willreturn memory(readwrite, inaccessiblemem: none, target_mem0: none, target_mem1: none) "amdgpu-flat-work-group-size"="1,256" "target-cpu"="gfx90a" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress nofree nounwind willreturn memory(none) "target-cpu"="gfx90a" "uniform-work-group-size"="false" }
attributes #2 = { convergent nounwind willreturn memory(none) }
