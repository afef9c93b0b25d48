; A file is read before it is flushed. Watch its bytes and its streams.
; irdebug: --pane files
;
; Step with n, and see what waits in the buffer. Enter on a file shows its contents.
; python demos/regenerate.py makes the rest of this file, with debug information, by:
; clang-22 --target=x86_64-linux-gnu -O0 scores.c

; ModuleID = 'scores.c'
source_filename = "scores.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@.str = private unnamed_addr constant [11 x i8] c"scores.txt\00", align 1, !dbg !0
@.str.1 = private unnamed_addr constant [2 x i8] c"r\00", align 1, !dbg !7
@.str.2 = private unnamed_addr constant [7 x i8] c"%*s %d\00", align 1, !dbg !12
@.str.3 = private unnamed_addr constant [2 x i8] c"w\00", align 1, !dbg !17
@.str.4 = private unnamed_addr constant [22 x i8] c"Ada 9\0AAlan 7\0AGrace 8\0A\00", align 1, !dbg !19
@.str.5 = private unnamed_addr constant [19 x i8] c"before fclose: %d\0A\00", align 1, !dbg !24
@.str.6 = private unnamed_addr constant [18 x i8] c"after fclose: %d\0A\00", align 1, !dbg !29

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @total() #0 !dbg !44 {
entry:
  %in = alloca ptr, align 8
  %sum = alloca i32, align 4
  %score = alloca i32, align 4
    #dbg_declare(ptr %in, !49, !DIExpression(), !53)
  %call = call ptr @fopen(ptr noundef @.str, ptr noundef @.str.1), !dbg !54
  store ptr %call, ptr %in, align 8, !dbg !53
    #dbg_declare(ptr %sum, !55, !DIExpression(), !56)
  store i32 0, ptr %sum, align 4, !dbg !56
    #dbg_declare(ptr %score, !57, !DIExpression(), !58)
  br label %while.cond, !dbg !59

while.cond:                                       ; preds = %while.body, %entry
  %0 = load ptr, ptr %in, align 8, !dbg !60
  %call1 = call i32 (ptr, ptr, ...) @fscanf(ptr noundef %0, ptr noundef @.str.2, ptr noundef %score), !dbg !61
  %cmp = icmp eq i32 %call1, 1, !dbg !62
  br i1 %cmp, label %while.body, label %while.end, !dbg !59

while.body:                                       ; preds = %while.cond
  %1 = load i32, ptr %score, align 4, !dbg !63
  %2 = load i32, ptr %sum, align 4, !dbg !64
  %add = add nsw i32 %2, %1, !dbg !64
  store i32 %add, ptr %sum, align 4, !dbg !64
  br label %while.cond, !dbg !59, !llvm.loop !65

while.end:                                        ; preds = %while.cond
  %3 = load ptr, ptr %in, align 8, !dbg !67
  %call2 = call i32 @fclose(ptr noundef %3), !dbg !68
  %4 = load i32, ptr %sum, align 4, !dbg !69
  ret i32 %4, !dbg !70
}

declare ptr @fopen(ptr noundef, ptr noundef) #1

declare i32 @fscanf(ptr noundef, ptr noundef, ...) #1

declare i32 @fclose(ptr noundef) #1

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @main() #0 !dbg !71 {
entry:
  %out = alloca ptr, align 8
    #dbg_declare(ptr %out, !72, !DIExpression(), !73)
  %call = call ptr @fopen(ptr noundef @.str, ptr noundef @.str.3), !dbg !74
  store ptr %call, ptr %out, align 8, !dbg !73
  %0 = load ptr, ptr %out, align 8, !dbg !75
  %call1 = call i32 (ptr, ptr, ...) @fprintf(ptr noundef %0, ptr noundef @.str.4) #3, !dbg !76
  %call2 = call i32 @total(), !dbg !77
  %call3 = call i32 (ptr, ...) @printf(ptr noundef @.str.5, i32 noundef %call2), !dbg !78
  %1 = load ptr, ptr %out, align 8, !dbg !79
  %call4 = call i32 @fclose(ptr noundef %1), !dbg !80
  %call5 = call i32 @total(), !dbg !81
  %call6 = call i32 (ptr, ...) @printf(ptr noundef @.str.6, i32 noundef %call5), !dbg !82
  ret i32 0, !dbg !83
}

; Function Attrs: nounwind
declare i32 @fprintf(ptr noundef, ptr noundef, ...) #2

declare i32 @printf(ptr noundef, ...) #1

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nounwind }

!llvm.dbg.cu = !{!34}
!llvm.module.flags = !{!36, !37, !38, !39, !40, !41, !42}
!llvm.ident = !{!43}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(scope: null, file: !2, line: 9, type: !3, isLocal: true, isDefinition: true)
!2 = !DIFile(filename: "scores.c", directory: ".", checksumkind: CSK_MD5, checksum: "32d777b1138a2aab4f4c122005c302e7")
!3 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 88, elements: !5)
!4 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!5 = !{!6}
!6 = !DISubrange(count: 11)
!7 = !DIGlobalVariableExpression(var: !8, expr: !DIExpression())
!8 = distinct !DIGlobalVariable(scope: null, file: !2, line: 9, type: !9, isLocal: true, isDefinition: true)
!9 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 16, elements: !10)
!10 = !{!11}
!11 = !DISubrange(count: 2)
!12 = !DIGlobalVariableExpression(var: !13, expr: !DIExpression())
!13 = distinct !DIGlobalVariable(scope: null, file: !2, line: 11, type: !14, isLocal: true, isDefinition: true)
!14 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 56, elements: !15)
!15 = !{!16}
!16 = !DISubrange(count: 7)
!17 = !DIGlobalVariableExpression(var: !18, expr: !DIExpression())
!18 = distinct !DIGlobalVariable(scope: null, file: !2, line: 18, type: !9, isLocal: true, isDefinition: true)
!19 = !DIGlobalVariableExpression(var: !20, expr: !DIExpression())
!20 = distinct !DIGlobalVariable(scope: null, file: !2, line: 19, type: !21, isLocal: true, isDefinition: true)
!21 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 176, elements: !22)
!22 = !{!23}
!23 = !DISubrange(count: 22)
!24 = !DIGlobalVariableExpression(var: !25, expr: !DIExpression())
!25 = distinct !DIGlobalVariable(scope: null, file: !2, line: 20, type: !26, isLocal: true, isDefinition: true)
!26 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 152, elements: !27)
!27 = !{!28}
!28 = !DISubrange(count: 19)
!29 = !DIGlobalVariableExpression(var: !30, expr: !DIExpression())
!30 = distinct !DIGlobalVariable(scope: null, file: !2, line: 22, type: !31, isLocal: true, isDefinition: true)
!31 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 144, elements: !32)
!32 = !{!33}
!33 = !DISubrange(count: 18)
!34 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, globals: !35, splitDebugInlining: false, nameTableKind: None)
!35 = !{!0, !7, !12, !17, !19, !24, !29}
!36 = !{i32 7, !"Dwarf Version", i32 5}
!37 = !{i32 2, !"Debug Info Version", i32 3}
!38 = !{i32 1, !"wchar_size", i32 4}
!39 = !{i32 8, !"PIC Level", i32 2}
!40 = !{i32 7, !"PIE Level", i32 2}
!41 = !{i32 7, !"uwtable", i32 2}
!42 = !{i32 7, !"frame-pointer", i32 2}
!43 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!44 = distinct !DISubprogram(name: "total", scope: !2, file: !2, line: 8, type: !45, scopeLine: 8, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !34, retainedNodes: !48)
!45 = !DISubroutineType(types: !46)
!46 = !{!47}
!47 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!48 = !{}
!49 = !DILocalVariable(name: "in", scope: !44, file: !2, line: 9, type: !50)
!50 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !51, size: 64)
!51 = !DIDerivedType(tag: DW_TAG_typedef, name: "FILE", file: !2, line: 2, baseType: !52)
!52 = !DICompositeType(tag: DW_TAG_structure_type, name: "FILE", file: !2, line: 2, flags: DIFlagFwdDecl)
!53 = !DILocation(line: 9, column: 9, scope: !44)
!54 = !DILocation(line: 9, column: 14, scope: !44)
!55 = !DILocalVariable(name: "sum", scope: !44, file: !2, line: 10, type: !47)
!56 = !DILocation(line: 10, column: 7, scope: !44)
!57 = !DILocalVariable(name: "score", scope: !44, file: !2, line: 10, type: !47)
!58 = !DILocation(line: 10, column: 16, scope: !44)
!59 = !DILocation(line: 11, column: 3, scope: !44)
!60 = !DILocation(line: 11, column: 17, scope: !44)
!61 = !DILocation(line: 11, column: 10, scope: !44)
!62 = !DILocation(line: 11, column: 39, scope: !44)
!63 = !DILocation(line: 12, column: 12, scope: !44)
!64 = !DILocation(line: 12, column: 9, scope: !44)
!65 = distinct !{!65, !59, !63, !66}
!66 = !{!"llvm.loop.mustprogress"}
!67 = !DILocation(line: 13, column: 10, scope: !44)
!68 = !DILocation(line: 13, column: 3, scope: !44)
!69 = !DILocation(line: 14, column: 10, scope: !44)
!70 = !DILocation(line: 14, column: 3, scope: !44)
!71 = distinct !DISubprogram(name: "main", scope: !2, file: !2, line: 17, type: !45, scopeLine: 17, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !34, retainedNodes: !48)
!72 = !DILocalVariable(name: "out", scope: !71, file: !2, line: 18, type: !50)
!73 = !DILocation(line: 18, column: 9, scope: !71)
!74 = !DILocation(line: 18, column: 15, scope: !71)
!75 = !DILocation(line: 19, column: 11, scope: !71)
!76 = !DILocation(line: 19, column: 3, scope: !71)
!77 = !DILocation(line: 20, column: 33, scope: !71)
!78 = !DILocation(line: 20, column: 3, scope: !71)
!79 = !DILocation(line: 21, column: 10, scope: !71)
!80 = !DILocation(line: 21, column: 3, scope: !71)
!81 = !DILocation(line: 22, column: 32, scope: !71)
!82 = !DILocation(line: 22, column: 3, scope: !71)
!83 = !DILocation(line: 23, column: 1, scope: !71)
