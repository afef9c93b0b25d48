; flags: --entry kernel --block 4 --arg i32*4
target triple = "amdgcn-amd-amdhsa"

@tile = addrspace(3) global [4 x i32] poison

define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %first = load i32, ptr addrspace(3) @tile
  %zero = icmp eq i32 %first, 0
  br i1 %zero, label %end, label %end
end:
  ret void
}
