; What C can tell LLVM: likely, assume, musttail, pragmas and assembly.
; irdebug: --pane source
;
; clang leaves most hints out at -O0, so this is its -O1 output before any pass.
; python demos/regenerate.py makes the rest of this file, with debug information, by:
; clang-22 --target=x86_64-linux-gnu -std=gnu23 -O1 -Xclang -disable-llvm-passes hints.c

; ModuleID = 'hints.c'
source_filename = "hints.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.anon = type { ptr }

@.str = private unnamed_addr constant [10 x i8] c"total %d\0A\00", align 1, !dbg !0

; Function Attrs: nounwind uwtable
define dso_local i32 @checked_half(i32 noundef %n) #0 !dbg !20 {
entry:
  %retval = alloca i32, align 4
  %n.addr = alloca i32, align 4
  store i32 %n, ptr %n.addr, align 4, !tbaa !16
    #dbg_declare(ptr %n.addr, !25, !DIExpression(), !26)
  %0 = load i32, ptr %n.addr, align 4, !dbg !27, !tbaa !16
  %cmp = icmp slt i32 %0, 0, !dbg !29
  %cmp.expval = call i1 @llvm.expect.i1(i1 %cmp, i1 false), !dbg !30
  br i1 %cmp.expval, label %if.then, label %if.end, !dbg !31

if.then:                                          ; preds = %entry
  store i32 -1, ptr %retval, align 4, !dbg !32
  br label %return, !dbg !32

if.end:                                           ; preds = %entry
  %1 = load i32, ptr %n.addr, align 4, !dbg !33, !tbaa !16
  %cmp1 = icmp slt i32 %1, 1000, !dbg !34
  call void @llvm.assume(i1 %cmp1), !dbg !35
  %2 = load i32, ptr %n.addr, align 4, !dbg !36, !tbaa !16
  %div = sdiv i32 %2, 2, !dbg !37
  store i32 %div, ptr %retval, align 4, !dbg !38
  br label %return, !dbg !38

return:                                           ; preds = %if.end, %if.then
  %3 = load i32, ptr %retval, align 4, !dbg !39
  ret i32 %3, !dbg !40
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare i1 @llvm.expect.i1(i1, i1) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write)
declare void @llvm.assume(i1 noundef) #2

; Function Attrs: nounwind uwtable
define dso_local i32 @triangle(i32 noundef %n) #0 !dbg !41 {
entry:
  %n.addr = alloca i32, align 4
  %sum = alloca i32, align 4
  %i = alloca i32, align 4
  store i32 %n, ptr %n.addr, align 4, !tbaa !16
    #dbg_declare(ptr %n.addr, !43, !DIExpression(), !47)
  call void @llvm.lifetime.start.p0(ptr %sum) #5, !dbg !48
    #dbg_declare(ptr %sum, !44, !DIExpression(), !49)
  store i32 0, ptr %sum, align 4, !dbg !50, !tbaa !16
  call void @llvm.lifetime.start.p0(ptr %i) #5, !dbg !51
    #dbg_declare(ptr %i, !45, !DIExpression(), !52)
  store i32 1, ptr %i, align 4, !dbg !53, !tbaa !16
  br label %for.cond, !dbg !51

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr %i, align 4, !dbg !54, !tbaa !16
  %1 = load i32, ptr %n.addr, align 4, !dbg !56, !tbaa !16
  %cmp = icmp sle i32 %0, %1, !dbg !57
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !dbg !58

for.cond.cleanup:                                 ; preds = %for.cond
  call void @llvm.lifetime.end.p0(ptr %i) #5, !dbg !59
  br label %for.end

for.body:                                         ; preds = %for.cond
  %2 = load i32, ptr %i, align 4, !dbg !60, !tbaa !16
  %3 = load i32, ptr %sum, align 4, !dbg !61, !tbaa !16
  %add = add nsw i32 %3, %2, !dbg !62
  store i32 %add, ptr %sum, align 4, !dbg !63, !tbaa !16
  br label %for.inc, !dbg !64

for.inc:                                          ; preds = %for.body
  %4 = load i32, ptr %i, align 4, !dbg !65, !tbaa !16
  %inc = add nsw i32 %4, 1, !dbg !66
  store i32 %inc, ptr %i, align 4, !dbg !67, !tbaa !16
  br label %for.cond, !dbg !59, !llvm.loop !68

for.end:                                          ; preds = %for.cond.cleanup
  %5 = load i32, ptr %sum, align 4, !dbg !73, !tbaa !16
  call void @llvm.lifetime.end.p0(ptr %sum) #5, !dbg !74
  ret i32 %5, !dbg !75
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #3

; Function Attrs: nounwind uwtable
define dso_local i32 @factorial(i32 noundef %n, i32 noundef %product) #0 !dbg !76 {
entry:
  %retval = alloca i32, align 4
  %n.addr = alloca i32, align 4
  %product.addr = alloca i32, align 4
  store i32 %n, ptr %n.addr, align 4, !tbaa !16
    #dbg_declare(ptr %n.addr, !80, !DIExpression(), !82)
  store i32 %product, ptr %product.addr, align 4, !tbaa !16
    #dbg_declare(ptr %product.addr, !81, !DIExpression(), !83)
  %0 = load i32, ptr %n.addr, align 4, !dbg !84, !tbaa !16
  %cmp = icmp sle i32 %0, 1, !dbg !86
  br i1 %cmp, label %if.then, label %if.end, !dbg !87

if.then:                                          ; preds = %entry
  %1 = load i32, ptr %product.addr, align 4, !dbg !88, !tbaa !16
  store i32 %1, ptr %retval, align 4, !dbg !89
  br label %return, !dbg !89

if.end:                                           ; preds = %entry
  %2 = load i32, ptr %n.addr, align 4, !dbg !90, !tbaa !16
  %sub = sub nsw i32 %2, 1, !dbg !91
  %3 = load i32, ptr %n.addr, align 4, !dbg !92, !tbaa !16
  %4 = load i32, ptr %product.addr, align 4, !dbg !93, !tbaa !16
  %mul = mul nsw i32 %3, %4, !dbg !94
  %call = musttail call i32 @factorial(i32 noundef %sub, i32 noundef %mul), !dbg !95
  ret i32 %call, !dbg !95

5:                                                ; No predecessors!
  store i32 undef, ptr %retval, align 4, !dbg !96
  br label %return, !dbg !96

return:                                           ; preds = %5, %if.then
  %6 = load i32, ptr %retval, align 4, !dbg !97
  ret i32 %6, !dbg !98
}

; Function Attrs: nounwind uwtable
define dso_local i32 @captured(i32 noundef %n) #0 !dbg !99 {
entry:
  %n.addr = alloca i32, align 4
  %agg.captured = alloca %struct.anon, align 8
  store i32 %n, ptr %n.addr, align 4, !tbaa !16
    #dbg_declare(ptr %n.addr, !101, !DIExpression(), !102)
  %0 = getelementptr inbounds nuw %struct.anon, ptr %agg.captured, i32 0, i32 0, !dbg !103
  store ptr %n.addr, ptr %0, align 8, !dbg !103, !tbaa !104
  call void @__captured_stmt(ptr %agg.captured), !dbg !103
  %1 = load i32, ptr %n.addr, align 4, !dbg !107, !tbaa !16
  ret i32 %1, !dbg !108
}

; Function Attrs: nounwind uwtable
define internal void @__captured_stmt(ptr noundef %__context) #0 !dbg !109 {
entry:
  %__context.addr = alloca ptr, align 8
  store ptr %__context, ptr %__context.addr, align 8, !tbaa !117
    #dbg_declare(ptr %__context.addr, !116, !DIExpression(), !118)
  %0 = load ptr, ptr %__context.addr, align 8, !dbg !119
  %1 = getelementptr inbounds nuw %struct.anon, ptr %0, i32 0, i32 0, !dbg !120
  %2 = load ptr, ptr %1, align 8, !dbg !120, !tbaa !122, !nonnull !114, !align !124
  %3 = load i32, ptr %2, align 4, !dbg !125, !tbaa !16
  %add = add nsw i32 %3, 2, !dbg !126
  store i32 %add, ptr %2, align 4, !dbg !127, !tbaa !16
  ret void, !dbg !128
}

; Function Attrs: nounwind uwtable
define dso_local i32 @negate(i32 noundef %n) #0 !dbg !129 {
entry:
  %n.addr = alloca i32, align 4
  store i32 %n, ptr %n.addr, align 4, !tbaa !16
    #dbg_declare(ptr %n.addr, !131, !DIExpression(), !132)
  %0 = load i32, ptr %n.addr, align 4, !dbg !133, !tbaa !16
  %1 = call i32 asm "negl $0", "=r,0,~{dirflag},~{fpsr},~{flags}"(i32 %0) #6, !dbg !134, !srcloc !135
  store i32 %1, ptr %n.addr, align 4, !dbg !136, !tbaa !16
  %2 = load i32, ptr %n.addr, align 4, !dbg !137, !tbaa !16
  ret i32 %2, !dbg !138
}

; Function Attrs: nounwind uwtable
define dso_local i32 @is_zero(i32 noundef %n) #0 !dbg !139 {
entry:
  %retval = alloca i32, align 4
  %n.addr = alloca i32, align 4
  store i32 %n, ptr %n.addr, align 4, !tbaa !16
    #dbg_declare(ptr %n.addr, !141, !DIExpression(), !143)
  %0 = load i32, ptr %n.addr, align 4, !dbg !144, !tbaa !16
  callbr void asm sideeffect "testl $0, $0; jz ${1:l}", "r,!i,~{dirflag},~{fpsr},~{flags}"(i32 %0) #5
          to label %asm.fallthrough [label %zero], !dbg !145, !srcloc !146

asm.fallthrough:                                  ; preds = %entry
  store i32 0, ptr %retval, align 4, !dbg !147
  br label %return, !dbg !147

zero:                                             ; preds = %entry
    #dbg_label(!142, !148)
  store i32 1, ptr %retval, align 4, !dbg !149
  br label %return, !dbg !149

return:                                           ; preds = %zero, %asm.fallthrough
  %1 = load i32, ptr %retval, align 4, !dbg !150
  ret i32 %1, !dbg !151
}

; Function Attrs: nounwind uwtable
define dso_local i32 @main() #0 !dbg !152 {
entry:
  %retval = alloca i32, align 4
  %total = alloca i32, align 4
  store i32 0, ptr %retval, align 4
  call void @llvm.lifetime.start.p0(ptr %total) #5, !dbg !157
    #dbg_declare(ptr %total, !156, !DIExpression(), !158)
  %call = call i32 @checked_half(i32 noundef 10), !dbg !159
  store i32 %call, ptr %total, align 4, !dbg !160, !tbaa !16
  %call1 = call i32 @triangle(i32 noundef 3), !dbg !161
  %0 = load i32, ptr %total, align 4, !dbg !162, !tbaa !16
  %add = add nsw i32 %0, %call1, !dbg !163
  store i32 %add, ptr %total, align 4, !dbg !164, !tbaa !16
  %call2 = call i32 @factorial(i32 noundef 3, i32 noundef 1), !dbg !165
  %1 = load i32, ptr %total, align 4, !dbg !166, !tbaa !16
  %add3 = add nsw i32 %1, %call2, !dbg !167
  store i32 %add3, ptr %total, align 4, !dbg !168, !tbaa !16
  %call4 = call i32 @captured(i32 noundef 1), !dbg !169
  %2 = load i32, ptr %total, align 4, !dbg !170, !tbaa !16
  %add5 = add nsw i32 %2, %call4, !dbg !171
  store i32 %add5, ptr %total, align 4, !dbg !172, !tbaa !16
  %3 = load i32, ptr %total, align 4, !dbg !173, !tbaa !16
  %call6 = call i32 (ptr, ...) @printf(ptr noundef @.str, i32 noundef %3), !dbg !174
  call void @llvm.lifetime.end.p0(ptr %total) #5, !dbg !175
  ret i32 0, !dbg !176
}

declare !dbg !177 i32 @printf(ptr noundef, ...) #4

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(none) }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { nounwind }
attributes #6 = { nounwind memory(none) }

!llvm.dbg.cu = !{!7}
!llvm.module.flags = !{!9, !10, !11, !12, !13, !14}
!llvm.ident = !{!15}
!llvm.errno.tbaa = !{!16}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(scope: null, file: !2, line: 51, type: !3, isLocal: true, isDefinition: true)
!2 = !DIFile(filename: "hints.c", directory: ".", checksumkind: CSK_MD5, checksum: "c32ba97e77be2fce03450e9499d1ab66")
!3 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 80, elements: !5)
!4 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!5 = !{!6}
!6 = !DISubrange(count: 10)
!7 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, globals: !8, splitDebugInlining: false, nameTableKind: None)
!8 = !{!0}
!9 = !{i32 7, !"Dwarf Version", i32 5}
!10 = !{i32 2, !"Debug Info Version", i32 3}
!11 = !{i32 1, !"wchar_size", i32 4}
!12 = !{i32 8, !"PIC Level", i32 2}
!13 = !{i32 7, !"PIE Level", i32 2}
!14 = !{i32 7, !"uwtable", i32 2}
!15 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!16 = !{!17, !17, i64 0}
!17 = !{!"int", !18, i64 0}
!18 = !{!"omnipotent char", !19, i64 0}
!19 = !{!"Simple C/C++ TBAA"}
!20 = distinct !DISubprogram(name: "checked_half", scope: !2, file: !2, line: 4, type: !21, scopeLine: 4, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !7, retainedNodes: !24, keyInstructions: true)
!21 = !DISubroutineType(types: !22)
!22 = !{!23, !23}
!23 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!24 = !{!25}
!25 = !DILocalVariable(name: "n", arg: 1, scope: !20, file: !2, line: 4, type: !23)
!26 = !DILocation(line: 4, column: 22, scope: !20)
!27 = !DILocation(line: 5, column: 7, scope: !28)
!28 = distinct !DILexicalBlock(scope: !20, file: !2, line: 5, column: 7)
!29 = !DILocation(line: 5, column: 9, scope: !28)
!30 = !DILocation(line: 5, column: 9, scope: !28, atomGroup: 1, atomRank: 2)
!31 = !DILocation(line: 5, column: 9, scope: !28, atomGroup: 1, atomRank: 1)
!32 = !DILocation(line: 6, column: 5, scope: !28, atomGroup: 2, atomRank: 1)
!33 = !DILocation(line: 7, column: 20, scope: !20)
!34 = !DILocation(line: 7, column: 22, scope: !20)
!35 = !DILocation(line: 7, column: 3, scope: !20)
!36 = !DILocation(line: 8, column: 10, scope: !20)
!37 = !DILocation(line: 8, column: 12, scope: !20, atomGroup: 3, atomRank: 2)
!38 = !DILocation(line: 8, column: 3, scope: !20, atomGroup: 3, atomRank: 1)
!39 = !DILocation(line: 9, column: 1, scope: !20, atomGroup: 4, atomRank: 2)
!40 = !DILocation(line: 9, column: 1, scope: !20, atomGroup: 4, atomRank: 1)
!41 = distinct !DISubprogram(name: "triangle", scope: !2, file: !2, line: 11, type: !21, scopeLine: 11, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !7, retainedNodes: !42, keyInstructions: true)
!42 = !{!43, !44, !45}
!43 = !DILocalVariable(name: "n", arg: 1, scope: !41, file: !2, line: 11, type: !23)
!44 = !DILocalVariable(name: "sum", scope: !41, file: !2, line: 12, type: !23)
!45 = !DILocalVariable(name: "i", scope: !46, file: !2, line: 14, type: !23)
!46 = distinct !DILexicalBlock(scope: !41, file: !2, line: 14, column: 3)
!47 = !DILocation(line: 11, column: 18, scope: !41)
!48 = !DILocation(line: 12, column: 3, scope: !41)
!49 = !DILocation(line: 12, column: 7, scope: !41)
!50 = !DILocation(line: 12, column: 7, scope: !41, atomGroup: 1, atomRank: 1)
!51 = !DILocation(line: 14, column: 8, scope: !46)
!52 = !DILocation(line: 14, column: 12, scope: !46)
!53 = !DILocation(line: 14, column: 12, scope: !46, atomGroup: 2, atomRank: 1)
!54 = !DILocation(line: 14, column: 19, scope: !55)
!55 = distinct !DILexicalBlock(scope: !46, file: !2, line: 14, column: 3)
!56 = !DILocation(line: 14, column: 24, scope: !55)
!57 = !DILocation(line: 14, column: 21, scope: !55, atomGroup: 3, atomRank: 1)
!58 = !DILocation(line: 14, column: 3, scope: !46, atomGroup: 4, atomRank: 1)
!59 = !DILocation(line: 14, column: 3, scope: !55)
!60 = !DILocation(line: 15, column: 12, scope: !55)
!61 = !DILocation(line: 15, column: 9, scope: !55)
!62 = !DILocation(line: 15, column: 9, scope: !55, atomGroup: 5, atomRank: 2)
!63 = !DILocation(line: 15, column: 9, scope: !55, atomGroup: 5, atomRank: 1)
!64 = !DILocation(line: 15, column: 5, scope: !55, atomGroup: 7, atomRank: 1)
!65 = !DILocation(line: 14, column: 28, scope: !55)
!66 = !DILocation(line: 14, column: 28, scope: !55, atomGroup: 6, atomRank: 2)
!67 = !DILocation(line: 14, column: 28, scope: !55, atomGroup: 6, atomRank: 1)
!68 = distinct !{!68, !69, !70, !71, !72}
!69 = !DILocation(line: 14, column: 3, scope: !46)
!70 = !DILocation(line: 15, column: 12, scope: !46)
!71 = !{!"llvm.loop.mustprogress"}
!72 = !{!"llvm.loop.unroll.count", i32 4}
!73 = !DILocation(line: 16, column: 10, scope: !41, atomGroup: 9, atomRank: 2)
!74 = !DILocation(line: 17, column: 1, scope: !41)
!75 = !DILocation(line: 16, column: 3, scope: !41, atomGroup: 9, atomRank: 1)
!76 = distinct !DISubprogram(name: "factorial", scope: !2, file: !2, line: 19, type: !77, scopeLine: 19, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !7, retainedNodes: !79, keyInstructions: true)
!77 = !DISubroutineType(types: !78)
!78 = !{!23, !23, !23}
!79 = !{!80, !81}
!80 = !DILocalVariable(name: "n", arg: 1, scope: !76, file: !2, line: 19, type: !23)
!81 = !DILocalVariable(name: "product", arg: 2, scope: !76, file: !2, line: 19, type: !23)
!82 = !DILocation(line: 19, column: 19, scope: !76)
!83 = !DILocation(line: 19, column: 26, scope: !76)
!84 = !DILocation(line: 20, column: 7, scope: !85)
!85 = distinct !DILexicalBlock(scope: !76, file: !2, line: 20, column: 7)
!86 = !DILocation(line: 20, column: 9, scope: !85, atomGroup: 1, atomRank: 2)
!87 = !DILocation(line: 20, column: 9, scope: !85, atomGroup: 1, atomRank: 1)
!88 = !DILocation(line: 21, column: 12, scope: !85, atomGroup: 2, atomRank: 2)
!89 = !DILocation(line: 21, column: 5, scope: !85, atomGroup: 2, atomRank: 1)
!90 = !DILocation(line: 22, column: 40, scope: !76)
!91 = !DILocation(line: 22, column: 42, scope: !76)
!92 = !DILocation(line: 22, column: 47, scope: !76)
!93 = !DILocation(line: 22, column: 51, scope: !76)
!94 = !DILocation(line: 22, column: 49, scope: !76)
!95 = !DILocation(line: 22, column: 30, scope: !76)
!96 = !DILocation(line: 22, column: 23, scope: !76, atomGroup: 3, atomRank: 1)
!97 = !DILocation(line: 23, column: 1, scope: !76, atomGroup: 4, atomRank: 2)
!98 = !DILocation(line: 23, column: 1, scope: !76, atomGroup: 4, atomRank: 1)
!99 = distinct !DISubprogram(name: "captured", scope: !2, file: !2, line: 25, type: !21, scopeLine: 25, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !7, retainedNodes: !100, keyInstructions: true)
!100 = !{!101}
!101 = !DILocalVariable(name: "n", arg: 1, scope: !99, file: !2, line: 25, type: !23)
!102 = !DILocation(line: 25, column: 18, scope: !99)
!103 = !DILocation(line: 27, column: 3, scope: !99)
!104 = !{!105, !105, i64 0}
!105 = !{!"p1 int", !106, i64 0}
!106 = !{!"any pointer", !18, i64 0}
!107 = !DILocation(line: 30, column: 10, scope: !99, atomGroup: 3, atomRank: 2)
!108 = !DILocation(line: 30, column: 3, scope: !99, atomGroup: 3, atomRank: 1)
!109 = distinct !DISubprogram(name: "__captured_stmt", scope: !2, file: !2, type: !110, scopeLine: 27, flags: DIFlagArtificial | DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !7, retainedNodes: !115, keyInstructions: true)
!110 = !DISubroutineType(types: !111)
!111 = !{null, !112}
!112 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !113, size: 64)
!113 = distinct !DICompositeType(tag: DW_TAG_structure_type, scope: !99, file: !2, line: 27, size: 64, elements: !114)
!114 = !{}
!115 = !{!116}
!116 = !DILocalVariable(name: "__context", arg: 1, scope: !109, type: !112, flags: DIFlagArtificial)
!117 = !{!106, !106, i64 0}
!118 = !DILocation(line: 0, scope: !109)
!119 = !DILocation(line: 27, column: 3, scope: !109)
!120 = !DILocation(line: 28, column: 5, scope: !121)
!121 = distinct !DILexicalBlock(scope: !109, file: !2, line: 27, column: 3)
!122 = !{!123, !105, i64 0}
!123 = !{!"", !105, i64 0}
!124 = !{i64 4}
!125 = !DILocation(line: 28, column: 7, scope: !121)
!126 = !DILocation(line: 28, column: 7, scope: !121, atomGroup: 1, atomRank: 2)
!127 = !DILocation(line: 28, column: 7, scope: !121, atomGroup: 1, atomRank: 1)
!128 = !DILocation(line: 29, column: 3, scope: !109, atomGroup: 2, atomRank: 1)
!129 = distinct !DISubprogram(name: "negate", scope: !2, file: !2, line: 34, type: !21, scopeLine: 34, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !7, retainedNodes: !130, keyInstructions: true)
!130 = !{!131}
!131 = !DILocalVariable(name: "n", arg: 1, scope: !129, file: !2, line: 34, type: !23)
!132 = !DILocation(line: 34, column: 16, scope: !129)
!133 = !DILocation(line: 35, column: 3, scope: !129)
!134 = !DILocation(line: 35, column: 3, scope: !129, atomGroup: 1, atomRank: 1)
!135 = !{i64 700}
!136 = !DILocation(line: 35, column: 3, scope: !129, atomGroup: 2, atomRank: 1)
!137 = !DILocation(line: 36, column: 10, scope: !129, atomGroup: 3, atomRank: 2)
!138 = !DILocation(line: 36, column: 3, scope: !129, atomGroup: 3, atomRank: 1)
!139 = distinct !DISubprogram(name: "is_zero", scope: !2, file: !2, line: 39, type: !21, scopeLine: 39, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !7, retainedNodes: !140, keyInstructions: true)
!140 = !{!141, !142}
!141 = !DILocalVariable(name: "n", arg: 1, scope: !139, file: !2, line: 39, type: !23)
!142 = !DILabel(scope: !139, name: "zero", file: !2, line: 42, column: 1)
!143 = !DILocation(line: 39, column: 17, scope: !139)
!144 = !DILocation(line: 40, column: 47, scope: !139)
!145 = !DILocation(line: 40, column: 3, scope: !139, atomGroup: 1, atomRank: 1)
!146 = !{i64 773}
!147 = !DILocation(line: 41, column: 3, scope: !139, atomGroup: 2, atomRank: 1)
!148 = !DILocation(line: 42, column: 1, scope: !139)
!149 = !DILocation(line: 43, column: 3, scope: !139, atomGroup: 3, atomRank: 1)
!150 = !DILocation(line: 44, column: 1, scope: !139, atomGroup: 4, atomRank: 2)
!151 = !DILocation(line: 44, column: 1, scope: !139, atomGroup: 4, atomRank: 1)
!152 = distinct !DISubprogram(name: "main", scope: !2, file: !2, line: 46, type: !153, scopeLine: 46, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !7, retainedNodes: !155, keyInstructions: true)
!153 = !DISubroutineType(types: !154)
!154 = !{!23}
!155 = !{!156}
!156 = !DILocalVariable(name: "total", scope: !152, file: !2, line: 47, type: !23)
!157 = !DILocation(line: 47, column: 3, scope: !152)
!158 = !DILocation(line: 47, column: 7, scope: !152)
!159 = !DILocation(line: 47, column: 15, scope: !152, atomGroup: 1, atomRank: 2)
!160 = !DILocation(line: 47, column: 7, scope: !152, atomGroup: 1, atomRank: 1)
!161 = !DILocation(line: 48, column: 12, scope: !152)
!162 = !DILocation(line: 48, column: 9, scope: !152)
!163 = !DILocation(line: 48, column: 9, scope: !152, atomGroup: 2, atomRank: 2)
!164 = !DILocation(line: 48, column: 9, scope: !152, atomGroup: 2, atomRank: 1)
!165 = !DILocation(line: 49, column: 12, scope: !152)
!166 = !DILocation(line: 49, column: 9, scope: !152)
!167 = !DILocation(line: 49, column: 9, scope: !152, atomGroup: 3, atomRank: 2)
!168 = !DILocation(line: 49, column: 9, scope: !152, atomGroup: 3, atomRank: 1)
!169 = !DILocation(line: 50, column: 12, scope: !152)
!170 = !DILocation(line: 50, column: 9, scope: !152)
!171 = !DILocation(line: 50, column: 9, scope: !152, atomGroup: 4, atomRank: 2)
!172 = !DILocation(line: 50, column: 9, scope: !152, atomGroup: 4, atomRank: 1)
!173 = !DILocation(line: 51, column: 24, scope: !152)
!174 = !DILocation(line: 51, column: 3, scope: !152)
!175 = !DILocation(line: 53, column: 1, scope: !152)
!176 = !DILocation(line: 52, column: 3, scope: !152, atomGroup: 6, atomRank: 1)
!177 = !DISubprogram(name: "printf", scope: !2, file: !2, line: 2, type: !178, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!178 = !DISubroutineType(types: !179)
!179 = !{!23, !180, null}
!180 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !181, size: 64)
!181 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !4)
