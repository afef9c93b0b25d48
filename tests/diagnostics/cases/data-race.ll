; flags: --entry kernel --block 4 --arg i32*4
target triple = "amdgcn-amd-amdhsa"

@tile = addrspace(3) global [4 x i32] poison

define amdgpu_kernel void @kernel(ptr addrspace(1) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  store i32 %id, ptr addrspace(3) %mine
  %first = load i32, ptr addrspace(3) @tile
  ret void
}
