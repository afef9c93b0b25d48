; A GPU kernel that asks for 24 KiB of LDS and is charged 66 KiB, and how to find out why.
;
; A kernel pays for the variables that it names, and for those of each function that it might call.
; Press 4 and the arrows to read the bill, and ] for other views.
;
; LDS (local data share; "shared" in HIP, "local" in OpenCL) is fast memory for one work-group.
; A gfx90a gives a work-group at most 65,536 bytes.
; In IR, each LDS variable is a global in address space 3.

target triple = "amdgcn-amd-amdhsa"

; LDS cannot be given initial values, so each variable starts as poison.
@edges.tile = internal addrspace(3) global [6144 x float] poison, align 4
@median.window = internal addrspace(3) global [10240 x i32] poison, align 4
@sum.partial = internal addrspace(3) global [512 x i32] poison, align 4
@ticket = internal addrspace(3) global i32 poison, align 4
@seen = internal addrspace(3) global [3 x i8] poison, align 1

; Size zero means dynamic: the launch says how many bytes follow the fixed ones.
@bins = external addrspace(3) global [0 x i32], align 16

; This table takes the address of both filters.
; From here on, LLVM assumes that any call through a pointer may reach either.
@filters = addrspace(1) global [2 x ptr] [ptr @invert, ptr @median]

define internal i32 @invert(i32 %pixel) {
  %inverted = sub i32 255, %pixel
  ret i32 %inverted
}

define internal i32 @median(i32 %pixel) {
  %old = call i32 @remember(i32 %pixel)
  ret i32 %old
}

; The culprit: 40 KiB, two calls away from a pointer.
define internal i32 @remember(i32 %pixel) noinline {
  %slot = getelementptr i32, ptr addrspace(3) @median.window, i32 %pixel
  %old = atomicrmw xchg ptr addrspace(3) %slot, i32 %pixel monotonic
  ret i32 %old
}

; All three kernels call this.
; LLVM gives @ticket one address in all, in the "module struct", so the code can have it built in.
define internal i32 @take_ticket() noinline {
  %number = atomicrmw add ptr addrspace(3) @ticket, i32 1 monotonic
  ret i32 %number
}

; Only two kernels call this.
; Each keeps @sum.partial where it has room, and the function finds the address in a table.
define internal void @add_to_sum(i32 %lane, i32 %value) noinline {
  %slot = getelementptr i32, ptr addrspace(3) @sum.partial, i32 %lane
  %old = atomicrmw add ptr addrspace(3) %slot, i32 %value monotonic
  ret void
}

; Over the limit, because of the call through %filter. Call @invert directly, and it fits.
define amdgpu_kernel void @edges(ptr addrspace(1) %out, ptr %filter) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %cell = getelementptr float, ptr addrspace(3) @edges.tile, i32 %lane
  store volatile float 1.0, ptr addrspace(3) %cell, align 4
  %number = call i32 @take_ticket()
  %pixel = call i32 %filter(i32 %lane)
  call void @add_to_sum(i32 %lane, i32 %pixel)
  store i32 %number, ptr addrspace(1) %out, align 4
  ret void
}

define amdgpu_kernel void @brightness(i32 %pixel) #0 {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %number = call i32 @take_ticket()
  call void @add_to_sum(i32 %lane, i32 %pixel)
  ret void
}

; Seven bytes of variables, and then padding, since @bins must start at a multiple of 16.
define amdgpu_kernel void @histogram(i32 %bin) #0 {
  %number = call i32 @take_ticket()
  store volatile i8 1, ptr addrspace(3) @seen, align 1
  %count = getelementptr i32, ptr addrspace(3) @bins, i32 %bin
  %old = atomicrmw add ptr addrspace(3) %count, i32 1 monotonic
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

attributes #0 = { "amdgpu-flat-work-group-size"="1,256" }

; irdebug: --pane lds
