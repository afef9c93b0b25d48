; flags: --entry kernel --block 4 --arg i32*4
target triple = "amdgcn-amd-amdhsa"

@tile = addrspace(3) global [4 x i32] poison

define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %far = mul i32 %id, 5
  %cell = getelementptr inbounds i32, ptr addrspace(3) @tile, i32 %far
  store i32 0, ptr addrspace(3) %cell
  ret void
}
