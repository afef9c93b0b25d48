; A tiled matrix product on 256 work-items, to step barrier by barrier.
; irdebug: --entry matmul --grid 2,2 --arg float:0..1023 --arg float:1023..0 --arg float*1024 --arg 32 --pane gpu
;
; Press y to run to the next barrier, } to step a wave, and > for the next work-item.
; ] shows other views, among them the live map of LDS.
; From kernel_matmul.cl, by clang 22 at -O1 for gfx90a.

target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@matmul.left = internal addrspace(3) global [16 x [16 x float]] undef, align 4
@matmul.right = internal addrspace(3) global [16 x [16 x float]] undef, align 4

define protected amdgpu_kernel void @matmul(ptr addrspace(1) noundef readonly align 4 captures(none) %a, ptr addrspace(1) noundef readonly align 4 captures(none) %b, ptr addrspace(1) noundef writeonly align 4 captures(none) %c, i32 noundef %n) #0 !reqd_work_group_size !0 {
entry:
  %call.i = tail call i64 @_Z12get_local_idj(i32 noundef 0) #4
  %call1.i = tail call i64 @_Z12get_local_idj(i32 noundef 1) #4
  %conv2.i = trunc i64 %call1.i to i32
  %call3.i = tail call i64 @_Z13get_global_idj(i32 noundef 0) #4
  %conv4.i = trunc i64 %call3.i to i32
  %call5.i = tail call i64 @_Z13get_global_idj(i32 noundef 1) #4
  %conv6.i = trunc i64 %call5.i to i32
  %cmp.i3 = icmp sgt i32 %n, 0
  br i1 %cmp.i3, label %for.body.i.lr.ph, label %__clang_ocl_kern_imp_matmul.exit

for.body.i.lr.ph:
  %conv.i = trunc i64 %call.i to i32
  %mul.i = mul nsw i32 %n, %conv6.i
  %add.i = add i32 %mul.i, %conv.i
  %arrayidx10.i = getelementptr inbounds [16 x float], ptr addrspace(3) @matmul.left, i32 %conv2.i
  %arrayidx12.i = getelementptr inbounds float, ptr addrspace(3) %arrayidx10.i, i32 %conv.i
  %arrayidx19.i = getelementptr inbounds [16 x float], ptr addrspace(3) @matmul.right, i32 %conv2.i
  %arrayidx21.i = getelementptr inbounds float, ptr addrspace(3) %arrayidx19.i, i32 %conv.i
  %invariant.gep = getelementptr float, ptr addrspace(3) @matmul.right, i32 %conv.i
  br label %for.body.i

for.body.i:
  %start.0.i5 = phi i32 [ 0, %for.body.i.lr.ph ], [ %add37.i, %for.cond.cleanup25.i ]
  %sum.0.i4 = phi float [ 0.000000e+00, %for.body.i.lr.ph ], [ %4, %for.cond.cleanup25.i ]
  %add8.i = add i32 %add.i, %start.0.i5
  %idxprom.i = sext i32 %add8.i to i64
  %arrayidx.i = getelementptr inbounds float, ptr addrspace(1) %a, i64 %idxprom.i
  %0 = load float, ptr addrspace(1) %arrayidx.i, align 4
  store float %0, ptr addrspace(3) %arrayidx12.i, align 4
  %add13.i = add nsw i32 %start.0.i5, %conv2.i
  %mul14.i = mul nsw i32 %add13.i, %n
  %add15.i = add nsw i32 %mul14.i, %conv4.i
  %idxprom16.i = sext i32 %add15.i to i64
  %arrayidx17.i = getelementptr inbounds float, ptr addrspace(1) %b, i64 %idxprom16.i
  %1 = load float, ptr addrspace(1) %arrayidx17.i, align 4
  store float %1, ptr addrspace(3) %arrayidx21.i, align 4
  tail call void @_Z7barrierj(i32 noundef 1) #5
  br label %for.body26.i

for.cond.cleanup25.i:
  tail call void @_Z7barrierj(i32 noundef 1) #5
  %add37.i = add nuw nsw i32 %start.0.i5, 16
  %cmp.i = icmp slt i32 %add37.i, %n
  br i1 %cmp.i, label %for.body.i, label %__clang_ocl_kern_imp_matmul.exit

for.body26.i:
  %k.0.i2 = phi i32 [ 0, %for.body.i ], [ %inc.i, %for.body26.i ]
  %sum.1.i1 = phi float [ %sum.0.i4, %for.body.i ], [ %4, %for.body26.i ]
  %arrayidx30.i = getelementptr inbounds nuw float, ptr addrspace(3) %arrayidx10.i, i32 %k.0.i2
  %2 = load float, ptr addrspace(3) %arrayidx30.i, align 4
  %gep = getelementptr [16 x float], ptr addrspace(3) %invariant.gep, i32 %k.0.i2
  %3 = load float, ptr addrspace(3) %gep, align 4
  %4 = tail call float @llvm.fmuladd.f32(float %2, float %3, float %sum.1.i1)
  %inc.i = add nuw nsw i32 %k.0.i2, 1
  %exitcond.not = icmp eq i32 %inc.i, 16
  br i1 %exitcond.not, label %for.cond.cleanup25.i, label %for.body26.i

__clang_ocl_kern_imp_matmul.exit:
  %sum.0.i.lcssa = phi float [ 0.000000e+00, %entry ], [ %4, %for.cond.cleanup25.i ]
  %mul39.i = mul nsw i32 %n, %conv6.i
  %add40.i = add nsw i32 %mul39.i, %conv4.i
  %idxprom41.i = sext i32 %add40.i to i64
  %arrayidx42.i = getelementptr inbounds float, ptr addrspace(1) %c, i64 %idxprom41.i
  store float %sum.0.i.lcssa, ptr addrspace(1) %arrayidx42.i, align 4
  ret void
}

declare hidden i64 @_Z12get_local_idj(i32 noundef) #1

declare hidden i64 @_Z13get_global_idj(i32 noundef) #1

declare hidden void @_Z7barrierj(i32 noundef) #2

declare float @llvm.fmuladd.f32(float, float, float) #3

attributes #0 = { convergent norecurse nounwind "amdgpu-flat-work-group-size"="256,256" "target-cpu"="gfx90a" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress nofree nounwind willreturn memory(none) "target-cpu"="gfx90a" "uniform-work-group-size"="false" }
attributes #2 = { convergent nounwind "target-cpu"="gfx90a" "uniform-work-group-size"="false" }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { convergent nounwind willreturn memory(none) }
attributes #5 = { convergent nounwind }

!0 = !{i32 16, i32 16, i32 1}
