; A linked list is freed too early. Follow the pointers in memory.
; irdebug: --pane memory
;
; Step with n, and press 2 and Enter to open an object.
; Press c to run to the fault, then w to see where the node was freed.

%node = type { i32, ptr }

@squares = global [4 x i32] [i32 0, i32 1, i32 4, i32 9]
@format = private constant [4 x i8] c"%d\0A\00"

define ptr @push(ptr %rest, i32 %value) {
  %new = call ptr @malloc(i64 16)
  store i32 %value, ptr %new
  %link = getelementptr inbounds %node, ptr %new, i32 0, i32 1
  store ptr %rest, ptr %link
  ret ptr %new
}

define i32 @main() {
entry:
  %pair = alloca { i8, i32 }
  store i8 7, ptr %pair
  %last = call ptr @push(ptr null, i32 30)
  %first = call ptr @push(ptr %last, i32 12)
  call void @free(ptr %last)
  br label %walk

walk:
  %at = phi ptr [ %first, %entry ], [ %next, %walk ]
  %value = load i32, ptr %at
  store i32 %value, ptr @squares
  call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  %link = getelementptr inbounds %node, ptr %at, i32 0, i32 1
  %next = load ptr, ptr %link
  %end = icmp eq ptr %next, null
  br i1 %end, label %done, label %walk

done:
  ret i32 0
}

declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @printf(ptr, ...)
