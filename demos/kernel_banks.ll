; A tile read by column has bank conflicts, and a padded one has none.
; irdebug: --entry transpose --arg float:0..1023 --arg float*1024 --arg float*1024 --pane gpu
;
; Press y twice to pass both barriers, then [ for the banks and [ again for the live map.
; From kernel_banks.cl, by clang 22 at -O1 for gfx90a.

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@transpose.plain = internal addrspace(3) global [32 x [32 x float]] undef, align 4
@transpose.padded = internal addrspace(3) global [32 x [33 x float]] undef, align 4

define protected amdgpu_kernel void @transpose(ptr addrspace(1) noundef readonly align 4 captures(none) %in, ptr addrspace(1) noundef writeonly align 4 captures(none) %slow, ptr addrspace(1) noundef writeonly align 4 captures(none) %fast) #0 !reqd_work_group_size !0 {
entry:
  %call.i = tail call i64 @_Z12get_local_idj(i32 noundef 0) #3
  %conv.i = trunc i64 %call.i to i32
  %call1.i = tail call i64 @_Z12get_local_idj(i32 noundef 1) #3
  %conv2.i = trunc i64 %call1.i to i32
  %mul.i = shl nsw i32 %conv2.i, 5
  %add.i = add nsw i32 %mul.i, %conv.i
  %idxprom.i = sext i32 %add.i to i64
  %arrayidx.i = getelementptr inbounds float, ptr addrspace(1) %in, i64 %idxprom.i
  %0 = load float, ptr addrspace(1) %arrayidx.i, align 4
  %arrayidx4.i = getelementptr inbounds [32 x float], ptr addrspace(3) @transpose.plain, i32 %conv2.i
  %arrayidx6.i = getelementptr inbounds float, ptr addrspace(3) %arrayidx4.i, i32 %conv.i
  store float %0, ptr addrspace(3) %arrayidx6.i, align 4
  %arrayidx8.i = getelementptr inbounds [33 x float], ptr addrspace(3) @transpose.padded, i32 %conv2.i
  %arrayidx10.i = getelementptr inbounds float, ptr addrspace(3) %arrayidx8.i, i32 %conv.i
  store float %0, ptr addrspace(3) %arrayidx10.i, align 4
  tail call void @_Z7barrierj(i32 noundef 1) #4
  %arrayidx12.i = getelementptr inbounds [32 x float], ptr addrspace(3) @transpose.plain, i32 %conv.i
  %arrayidx14.i = getelementptr inbounds float, ptr addrspace(3) %arrayidx12.i, i32 %conv2.i
  %1 = load float, ptr addrspace(3) %arrayidx14.i, align 4
  %arrayidx18.i = getelementptr inbounds float, ptr addrspace(1) %slow, i64 %idxprom.i
  store float %1, ptr addrspace(1) %arrayidx18.i, align 4
  %arrayidx20.i = getelementptr inbounds [33 x float], ptr addrspace(3) @transpose.padded, i32 %conv.i
  %arrayidx22.i = getelementptr inbounds float, ptr addrspace(3) %arrayidx20.i, i32 %conv2.i
  %2 = load float, ptr addrspace(3) %arrayidx22.i, align 4
  %arrayidx26.i = getelementptr inbounds float, ptr addrspace(1) %fast, i64 %idxprom.i
  store float %2, ptr addrspace(1) %arrayidx26.i, align 4
  tail call void @_Z7barrierj(i32 noundef 1) #4
  ret void
}

declare hidden i64 @_Z12get_local_idj(i32 noundef) #1

declare hidden void @_Z7barrierj(i32 noundef) #2

attributes #0 = { convergent norecurse nounwind "amdgpu-flat-work-group-size"="1024,1024" "target-cpu"="gfx90a" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress nofree nounwind willreturn memory(none) "target-cpu"="gfx90a" "uniform-work-group-size"="false" }
attributes #2 = { convergent nounwind "target-cpu"="gfx90a" "uniform-work-group-size"="false" }
attributes #3 = { convergent nounwind willreturn memory(none) }
attributes #4 = { convergent nounwind }

!0 = !{i32 32, i32 32, i32 1}
