; Convergence tokens, which clang makes for SPIR-V.
; irdebug: --entry rounds --arg 5 --pane source
;
; Select the loop or the call in the Source pane.
; python demos/regenerate.py makes the rest of this file, with debug information, by:
; clang-22 --target=spirv-unknown-vulkan -O0 convergence.c

; ModuleID = 'convergence.c'
source_filename = "convergence.c"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G10"
target triple = "spirv-unknown-vulkan"

; Function Attrs: convergent noinline nounwind optnone
define spir_func i32 @wave_step(i32 noundef %value) #0 !dbg !7 {
entry:
  %0 = call token @llvm.experimental.convergence.entry()
  %value.addr = alloca i32, align 4
  store i32 %value, ptr %value.addr, align 4
    #dbg_declare(ptr %value.addr, !12, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !13)
  %1 = load i32, ptr %value.addr, align 4, !dbg !14
  %div = sdiv i32 %1, 2, !dbg !15
  ret i32 %div, !dbg !16
}

; Function Attrs: convergent nocallback nofree nosync nounwind willreturn memory(none)
declare token @llvm.experimental.convergence.entry() #1

; Function Attrs: convergent noinline nounwind optnone
define spir_func i32 @rounds(i32 noundef %value) #0 !dbg !17 {
entry:
  %0 = call token @llvm.experimental.convergence.entry()
  %value.addr = alloca i32, align 4
  %count = alloca i32, align 4
  store i32 %value, ptr %value.addr, align 4
    #dbg_declare(ptr %value.addr, !18, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !19)
    #dbg_declare(ptr %count, !20, !DIExpression(DW_OP_constu, 0, DW_OP_swap, DW_OP_xderef), !21)
  store i32 0, ptr %count, align 4, !dbg !21
  br label %while.cond, !dbg !22

while.cond:                                       ; preds = %while.body, %entry
  %1 = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %0) ]
  %2 = load i32, ptr %value.addr, align 4, !dbg !23
  %cmp = icmp sgt i32 %2, 0, !dbg !24
  br i1 %cmp, label %while.body, label %while.end, !dbg !22

while.body:                                       ; preds = %while.cond
  %3 = load i32, ptr %value.addr, align 4, !dbg !25
  %call1 = call spir_func i32 @wave_step(i32 noundef %3) #2 [ "convergencectrl"(token %1) ], !dbg !27
  store i32 %call1, ptr %value.addr, align 4, !dbg !28
  %4 = load i32, ptr %count, align 4, !dbg !29
  %inc = add nsw i32 %4, 1, !dbg !29
  store i32 %inc, ptr %count, align 4, !dbg !29
  br label %while.cond, !dbg !22, !llvm.loop !30

while.end:                                        ; preds = %while.cond
  %5 = load i32, ptr %count, align 4, !dbg !33
  ret i32 %5, !dbg !34
}

; Function Attrs: convergent nocallback nofree nosync nounwind willreturn memory(none)
declare token @llvm.experimental.convergence.loop() #1

attributes #0 = { convergent noinline nounwind optnone "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { convergent nocallback nofree nosync nounwind willreturn memory(none) }
attributes #2 = { convergent }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5}
!llvm.ident = !{!6}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "convergence.c", directory: ".")
!2 = !{i32 7, !"Dwarf Version", i32 4}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 7, !"frame-pointer", i32 2}
!6 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!7 = distinct !DISubprogram(name: "wave_step", scope: !1, file: !1, line: 2, type: !8, scopeLine: 2, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !11)
!8 = !DISubroutineType(cc: DW_CC_LLVM_SpirFunction, types: !9)
!9 = !{!10, !10}
!10 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!11 = !{}
!12 = !DILocalVariable(name: "value", arg: 1, scope: !7, file: !1, line: 2, type: !10)
!13 = !DILocation(line: 2, column: 57, scope: !7)
!14 = !DILocation(line: 2, column: 73, scope: !7)
!15 = !DILocation(line: 2, column: 79, scope: !7)
!16 = !DILocation(line: 2, column: 66, scope: !7)
!17 = distinct !DISubprogram(name: "rounds", scope: !1, file: !1, line: 4, type: !8, scopeLine: 4, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !11)
!18 = !DILocalVariable(name: "value", arg: 1, scope: !17, file: !1, line: 4, type: !10)
!19 = !DILocation(line: 4, column: 16, scope: !17)
!20 = !DILocalVariable(name: "count", scope: !17, file: !1, line: 5, type: !10)
!21 = !DILocation(line: 5, column: 7, scope: !17)
!22 = !DILocation(line: 6, column: 3, scope: !17)
!23 = !DILocation(line: 6, column: 10, scope: !17)
!24 = !DILocation(line: 6, column: 16, scope: !17)
!25 = !DILocation(line: 7, column: 23, scope: !26)
!26 = distinct !DILexicalBlock(scope: !17, file: !1, line: 6, column: 21)
!27 = !DILocation(line: 7, column: 13, scope: !26)
!28 = !DILocation(line: 7, column: 11, scope: !26)
!29 = !DILocation(line: 8, column: 10, scope: !26)
!30 = distinct !{!30, !22, !31, !32}
!31 = !DILocation(line: 9, column: 3, scope: !17)
!32 = !{!"llvm.loop.mustprogress"}
!33 = !DILocation(line: 10, column: 10, scope: !17)
!34 = !DILocation(line: 10, column: 3, scope: !17)
