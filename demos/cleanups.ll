; From C++ to IR: range-for, and destructors on every way out.
; irdebug: --pane source
;
; Select the loop, its break or its return in the Source pane.
; python demos/regenerate.py makes the rest of this file, with debug information, by:
; clang-22 --target=x86_64-linux-gnu -O0 -fno-exceptions cleanups.cpp

; ModuleID = 'cleanups.cpp'
source_filename = "cleanups.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Visit = type { i32 }

$_ZN5VisitC2Ei = comdat any

$_ZN5VisitD2Ev = comdat any

@__const.main.values = private unnamed_addr constant [4 x i32] [i32 2, i32 -1, i32 7, i32 9], align 16
@.str = private unnamed_addr constant [10 x i8] c"found %d\0A\00", align 1, !dbg !0
@.str.1 = private unnamed_addr constant [10 x i8] c"enter %d\0A\00", align 1, !dbg !8
@.str.2 = private unnamed_addr constant [10 x i8] c"leave %d\0A\00", align 1, !dbg !10

; Function Attrs: mustprogress noinline nounwind optnone uwtable
define dso_local noundef i32 @_Z11first_aboveRA4_Kii(ptr noundef nonnull align 4 dereferenceable(16) %values, i32 noundef %limit) #0 !dbg !34 {
entry:
  %retval = alloca i32, align 4
  %values.addr = alloca ptr, align 8
  %limit.addr = alloca i32, align 4
  %__range1 = alloca ptr, align 8
  %__begin1 = alloca ptr, align 8
  %__end1 = alloca ptr, align 8
  %visit = alloca %struct.Visit, align 4
  %cleanup.dest.slot = alloca i32, align 4
  store ptr %values, ptr %values.addr, align 8
    #dbg_declare(ptr %values.addr, !43, !DIExpression(), !44)
  store i32 %limit, ptr %limit.addr, align 4
    #dbg_declare(ptr %limit.addr, !45, !DIExpression(), !46)
    #dbg_declare(ptr %__range1, !47, !DIExpression(), !49)
  %0 = load ptr, ptr %values.addr, align 8, !dbg !50, !nonnull !42, !align !51
  store ptr %0, ptr %__range1, align 8, !dbg !50
    #dbg_declare(ptr %__begin1, !52, !DIExpression(), !49)
  %1 = load ptr, ptr %__range1, align 8, !dbg !54, !nonnull !42, !align !51
  %arraydecay = getelementptr inbounds [4 x i32], ptr %1, i64 0, i64 0, !dbg !54
  store ptr %arraydecay, ptr %__begin1, align 8, !dbg !54
    #dbg_declare(ptr %__end1, !55, !DIExpression(), !49)
  %2 = load ptr, ptr %__range1, align 8, !dbg !54, !nonnull !42, !align !51
  %arraydecay1 = getelementptr inbounds [4 x i32], ptr %2, i64 0, i64 0, !dbg !54
  %add.ptr = getelementptr inbounds i32, ptr %arraydecay1, i64 4, !dbg !54
  store ptr %add.ptr, ptr %__end1, align 8, !dbg !54
  br label %for.cond, !dbg !54

for.cond:                                         ; preds = %for.inc, %entry
  %3 = load ptr, ptr %__begin1, align 8, !dbg !54
  %4 = load ptr, ptr %__end1, align 8, !dbg !54
  %cmp = icmp ne ptr %3, %4, !dbg !54
  br i1 %cmp, label %for.body, label %for.end, !dbg !54

for.body:                                         ; preds = %for.cond
    #dbg_declare(ptr %visit, !56, !DIExpression(), !58)
  %5 = load ptr, ptr %__begin1, align 8, !dbg !59
  %6 = load i32, ptr %5, align 4, !dbg !59
  call void @_ZN5VisitC2Ei(ptr noundef nonnull align 4 dereferenceable(4) %visit, i32 noundef %6), !dbg !59
  %value = getelementptr inbounds nuw %struct.Visit, ptr %visit, i32 0, i32 0, !dbg !60
  %7 = load i32, ptr %value, align 4, !dbg !60
  %cmp2 = icmp slt i32 %7, 0, !dbg !63
  br i1 %cmp2, label %if.then, label %if.end, !dbg !63

if.then:                                          ; preds = %for.body
  store i32 3, ptr %cleanup.dest.slot, align 4
  br label %cleanup, !dbg !64

if.end:                                           ; preds = %for.body
  %value3 = getelementptr inbounds nuw %struct.Visit, ptr %visit, i32 0, i32 0, !dbg !65
  %8 = load i32, ptr %value3, align 4, !dbg !65
  %cmp4 = icmp eq i32 %8, 0, !dbg !67
  br i1 %cmp4, label %if.then5, label %if.end6, !dbg !67

if.then5:                                         ; preds = %if.end
  store i32 2, ptr %cleanup.dest.slot, align 4
  br label %cleanup, !dbg !68

if.end6:                                          ; preds = %if.end
  %value7 = getelementptr inbounds nuw %struct.Visit, ptr %visit, i32 0, i32 0, !dbg !69
  %9 = load i32, ptr %value7, align 4, !dbg !69
  %10 = load i32, ptr %limit.addr, align 4, !dbg !71
  %cmp8 = icmp sgt i32 %9, %10, !dbg !72
  br i1 %cmp8, label %if.then9, label %if.end11, !dbg !72

if.then9:                                         ; preds = %if.end6
  %value10 = getelementptr inbounds nuw %struct.Visit, ptr %visit, i32 0, i32 0, !dbg !73
  %11 = load i32, ptr %value10, align 4, !dbg !73
  store i32 %11, ptr %retval, align 4, !dbg !74
  store i32 1, ptr %cleanup.dest.slot, align 4
  br label %cleanup, !dbg !74

if.end11:                                         ; preds = %if.end6
  store i32 0, ptr %cleanup.dest.slot, align 4, !dbg !75
  br label %cleanup, !dbg !75

cleanup:                                          ; preds = %if.end11, %if.then9, %if.then5, %if.then
  call void @_ZN5VisitD2Ev(ptr noundef nonnull align 4 dereferenceable(4) %visit) #4, !dbg !75
  %cleanup.dest = load i32, ptr %cleanup.dest.slot, align 4
  switch i32 %cleanup.dest, label %unreachable [
    i32 0, label %cleanup.cont
    i32 3, label %for.inc
    i32 2, label %for.end
    i32 1, label %return
  ]

cleanup.cont:                                     ; preds = %cleanup
  br label %for.inc, !dbg !76

for.inc:                                          ; preds = %cleanup.cont, %cleanup
  %12 = load ptr, ptr %__begin1, align 8, !dbg !54
  %incdec.ptr = getelementptr inbounds nuw i32, ptr %12, i32 1, !dbg !54
  store ptr %incdec.ptr, ptr %__begin1, align 8, !dbg !54
  br label %for.cond, !dbg !54, !llvm.loop !77

for.end:                                          ; preds = %cleanup, %for.cond
  store i32 -1, ptr %retval, align 4, !dbg !78
  br label %return, !dbg !78

return:                                           ; preds = %for.end, %cleanup
  %13 = load i32, ptr %retval, align 4, !dbg !79
  ret i32 %13, !dbg !79

unreachable:                                      ; preds = %cleanup
  unreachable
}

; Function Attrs: mustprogress noinline nounwind optnone uwtable
define linkonce_odr dso_local void @_ZN5VisitC2Ei(ptr noundef nonnull align 4 dereferenceable(4) %this, i32 noundef %value) unnamed_addr #0 comdat align 2 !dbg !80 {
entry:
  %this.addr = alloca ptr, align 8
  %value.addr = alloca i32, align 4
  store ptr %this, ptr %this.addr, align 8
    #dbg_declare(ptr %this.addr, !81, !DIExpression(), !83)
  store i32 %value, ptr %value.addr, align 4
    #dbg_declare(ptr %value.addr, !84, !DIExpression(), !85)
  %this1 = load ptr, ptr %this.addr, align 8
  %value2 = getelementptr inbounds nuw %struct.Visit, ptr %this1, i32 0, i32 0, !dbg !86
  %0 = load i32, ptr %value.addr, align 4, !dbg !87
  store i32 %0, ptr %value2, align 4, !dbg !86
  %1 = load i32, ptr %value.addr, align 4, !dbg !88
  %call = call i32 (ptr, ...) @printf(ptr noundef @.str.1, i32 noundef %1), !dbg !90
  ret void, !dbg !91
}

; Function Attrs: mustprogress noinline nounwind optnone uwtable
define linkonce_odr dso_local void @_ZN5VisitD2Ev(ptr noundef nonnull align 4 dereferenceable(4) %this) unnamed_addr #0 comdat align 2 !dbg !92 {
entry:
  %this.addr = alloca ptr, align 8
  store ptr %this, ptr %this.addr, align 8
    #dbg_declare(ptr %this.addr, !93, !DIExpression(), !94)
  %this1 = load ptr, ptr %this.addr, align 8
  %value = getelementptr inbounds nuw %struct.Visit, ptr %this1, i32 0, i32 0, !dbg !95
  %0 = load i32, ptr %value, align 4, !dbg !95
  %call = call i32 (ptr, ...) @printf(ptr noundef @.str.2, i32 noundef %0), !dbg !97
  ret void, !dbg !98
}

; Function Attrs: mustprogress noinline norecurse nounwind optnone uwtable
define dso_local noundef i32 @main() #1 !dbg !99 {
entry:
  %values = alloca [4 x i32], align 16
    #dbg_declare(ptr %values, !102, !DIExpression(), !104)
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %values, ptr align 16 @__const.main.values, i64 16, i1 false), !dbg !104
  %call = call noundef i32 @_Z11first_aboveRA4_Kii(ptr noundef nonnull align 4 dereferenceable(16) %values, i32 noundef 5), !dbg !105
  %call1 = call i32 (ptr, ...) @printf(ptr noundef @.str, i32 noundef %call), !dbg !106
  ret i32 0, !dbg !107
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #2

declare i32 @printf(ptr noundef, ...) #3

attributes #0 = { mustprogress noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress noinline norecurse nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nounwind }

!llvm.dbg.cu = !{!12}
!llvm.module.flags = !{!26, !27, !28, !29, !30, !31, !32}
!llvm.ident = !{!33}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(scope: null, file: !2, line: 24, type: !3, isLocal: true, isDefinition: true)
!2 = !DIFile(filename: "cleanups.cpp", directory: ".", checksumkind: CSK_MD5, checksum: "c1357a8fe5bdd622a2f402ecdbce63c9")
!3 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 80, elements: !6)
!4 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !5)
!5 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!6 = !{!7}
!7 = !DISubrange(count: 10)
!8 = !DIGlobalVariableExpression(var: !9, expr: !DIExpression())
!9 = distinct !DIGlobalVariable(scope: null, file: !2, line: 6, type: !3, isLocal: true, isDefinition: true)
!10 = !DIGlobalVariableExpression(var: !11, expr: !DIExpression())
!11 = distinct !DIGlobalVariable(scope: null, file: !2, line: 7, type: !3, isLocal: true, isDefinition: true)
!12 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !2, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !13, globals: !25, splitDebugInlining: false, nameTableKind: None)
!13 = !{!14}
!14 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Visit", file: !2, line: 4, size: 32, flags: DIFlagTypePassByReference | DIFlagNonTrivial, elements: !15, identifier: "_ZTS5Visit")
!15 = !{!16, !18, !22}
!16 = !DIDerivedType(tag: DW_TAG_member, name: "value", scope: !14, file: !2, line: 5, baseType: !17, size: 32)
!17 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!18 = !DISubprogram(name: "Visit", linkageName: "_ZN5VisitC4Ei", scope: !14, file: !2, line: 6, type: !19, scopeLine: 6, flags: DIFlagPrototyped, spFlags: 0)
!19 = !DISubroutineType(types: !20)
!20 = !{null, !21, !17}
!21 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !14, size: 64, flags: DIFlagArtificial | DIFlagObjectPointer)
!22 = !DISubprogram(name: "~Visit", linkageName: "_ZN5VisitD4Ev", scope: !14, file: !2, line: 7, type: !23, scopeLine: 7, flags: DIFlagPrototyped, spFlags: 0)
!23 = !DISubroutineType(types: !24)
!24 = !{null, !21}
!25 = !{!0, !8, !10}
!26 = !{i32 7, !"Dwarf Version", i32 5}
!27 = !{i32 2, !"Debug Info Version", i32 3}
!28 = !{i32 1, !"wchar_size", i32 4}
!29 = !{i32 8, !"PIC Level", i32 2}
!30 = !{i32 7, !"PIE Level", i32 2}
!31 = !{i32 7, !"uwtable", i32 2}
!32 = !{i32 7, !"frame-pointer", i32 2}
!33 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!34 = distinct !DISubprogram(name: "first_above", linkageName: "_Z11first_aboveRA4_Kii", scope: !2, file: !2, line: 10, type: !35, scopeLine: 10, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !12, retainedNodes: !42)
!35 = !DISubroutineType(types: !36)
!36 = !{!17, !37, !17}
!37 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !38, size: 64)
!38 = !DICompositeType(tag: DW_TAG_array_type, baseType: !39, size: 128, elements: !40)
!39 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !17)
!40 = !{!41}
!41 = !DISubrange(count: 4)
!42 = !{}
!43 = !DILocalVariable(name: "values", arg: 1, scope: !34, file: !2, line: 10, type: !37)
!44 = !DILocation(line: 10, column: 29, scope: !34)
!45 = !DILocalVariable(name: "limit", arg: 2, scope: !34, file: !2, line: 10, type: !17)
!46 = !DILocation(line: 10, column: 45, scope: !34)
!47 = !DILocalVariable(name: "__range1", scope: !48, type: !37, flags: DIFlagArtificial)
!48 = distinct !DILexicalBlock(scope: !34, file: !2, line: 11, column: 3)
!49 = !DILocation(line: 0, scope: !48)
!50 = !DILocation(line: 11, column: 22, scope: !48)
!51 = !{i64 4}
!52 = !DILocalVariable(name: "__begin1", scope: !48, type: !53, flags: DIFlagArtificial)
!53 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !39, size: 64)
!54 = !DILocation(line: 11, column: 20, scope: !48)
!55 = !DILocalVariable(name: "__end1", scope: !48, type: !53, flags: DIFlagArtificial)
!56 = !DILocalVariable(name: "visit", scope: !57, file: !2, line: 11, type: !14)
!57 = distinct !DILexicalBlock(scope: !48, file: !2, line: 11, column: 3)
!58 = !DILocation(line: 11, column: 14, scope: !57)
!59 = !DILocation(line: 11, column: 20, scope: !57)
!60 = !DILocation(line: 12, column: 15, scope: !61)
!61 = distinct !DILexicalBlock(scope: !62, file: !2, line: 12, column: 9)
!62 = distinct !DILexicalBlock(scope: !57, file: !2, line: 11, column: 30)
!63 = !DILocation(line: 12, column: 21, scope: !61)
!64 = !DILocation(line: 13, column: 7, scope: !61)
!65 = !DILocation(line: 14, column: 15, scope: !66)
!66 = distinct !DILexicalBlock(scope: !62, file: !2, line: 14, column: 9)
!67 = !DILocation(line: 14, column: 21, scope: !66)
!68 = !DILocation(line: 15, column: 7, scope: !66)
!69 = !DILocation(line: 16, column: 15, scope: !70)
!70 = distinct !DILexicalBlock(scope: !62, file: !2, line: 16, column: 9)
!71 = !DILocation(line: 16, column: 23, scope: !70)
!72 = !DILocation(line: 16, column: 21, scope: !70)
!73 = !DILocation(line: 17, column: 20, scope: !70)
!74 = !DILocation(line: 17, column: 7, scope: !70)
!75 = !DILocation(line: 18, column: 3, scope: !48)
!76 = !DILocation(line: 11, column: 3, scope: !48)
!77 = distinct !{!77, !76, !75}
!78 = !DILocation(line: 19, column: 3, scope: !34)
!79 = !DILocation(line: 20, column: 1, scope: !34)
!80 = distinct !DISubprogram(name: "Visit", linkageName: "_ZN5VisitC2Ei", scope: !14, file: !2, line: 6, type: !19, scopeLine: 6, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !12, declaration: !18, retainedNodes: !42)
!81 = !DILocalVariable(name: "this", arg: 1, scope: !80, type: !82, flags: DIFlagArtificial | DIFlagObjectPointer)
!82 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !14, size: 64)
!83 = !DILocation(line: 0, scope: !80)
!84 = !DILocalVariable(name: "value", arg: 2, scope: !80, file: !2, line: 6, type: !17)
!85 = !DILocation(line: 6, column: 13, scope: !80)
!86 = !DILocation(line: 6, column: 22, scope: !80)
!87 = !DILocation(line: 6, column: 28, scope: !80)
!88 = !DILocation(line: 6, column: 58, scope: !89)
!89 = distinct !DILexicalBlock(scope: !80, file: !2, line: 6, column: 35)
!90 = !DILocation(line: 6, column: 37, scope: !89)
!91 = !DILocation(line: 6, column: 66, scope: !80)
!92 = distinct !DISubprogram(name: "~Visit", linkageName: "_ZN5VisitD2Ev", scope: !14, file: !2, line: 7, type: !23, scopeLine: 7, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !12, declaration: !22, retainedNodes: !42)
!93 = !DILocalVariable(name: "this", arg: 1, scope: !92, type: !82, flags: DIFlagArtificial | DIFlagObjectPointer)
!94 = !DILocation(line: 0, scope: !92)
!95 = !DILocation(line: 7, column: 35, scope: !96)
!96 = distinct !DILexicalBlock(scope: !92, file: !2, line: 7, column: 12)
!97 = !DILocation(line: 7, column: 14, scope: !96)
!98 = !DILocation(line: 7, column: 43, scope: !92)
!99 = distinct !DISubprogram(name: "main", scope: !2, file: !2, line: 22, type: !100, scopeLine: 22, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !12, retainedNodes: !42)
!100 = !DISubroutineType(types: !101)
!101 = !{!17}
!102 = !DILocalVariable(name: "values", scope: !99, file: !2, line: 23, type: !103)
!103 = !DICompositeType(tag: DW_TAG_array_type, baseType: !17, size: 128, elements: !40)
!104 = !DILocation(line: 23, column: 7, scope: !99)
!105 = !DILocation(line: 24, column: 24, scope: !99)
!106 = !DILocation(line: 24, column: 3, scope: !99)
!107 = !DILocation(line: 25, column: 1, scope: !99)
