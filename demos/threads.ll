; Two threads with a data race, and a deadlock that only some schedules meet.
; irdebug: --pane threads
;
; Press c to run, then ! for the race. X tries other schedules. To cause the deadlock
; yourself, press r, step until thread 1 holds one lock, and press > to let thread 2 go.
; python demos/regenerate.py makes the rest of this file, with debug information, by:
; clang-22 --target=x86_64-linux-gnu -O0 threads.c

; ModuleID = 'threads.c'
source_filename = "threads.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.pthread_mutex_t = type { [5 x i64] }

@savings = dso_local global i32 100, align 4, !dbg !0
@wallet = dso_local global i32 20, align 4, !dbg !5
@savings_lock = dso_local global %struct.pthread_mutex_t zeroinitializer, align 8, !dbg !14
@wallet_lock = dso_local global %struct.pthread_mutex_t zeroinitializer, align 8, !dbg !24
@transfers = dso_local global i32 0, align 4, !dbg !26
@.str = private unnamed_addr constant [28 x i8] c"%d + %d after %d transfers\0A\00", align 1, !dbg !8

; Function Attrs: noinline nounwind optnone uwtable
define dso_local ptr @withdraw(ptr noundef %unused) #0 !dbg !36 {
entry:
  %unused.addr = alloca ptr, align 8
  store ptr %unused, ptr %unused.addr, align 8
    #dbg_declare(ptr %unused.addr, !41, !DIExpression(), !42)
  %call = call i32 @pthread_mutex_lock(ptr noundef @savings_lock), !dbg !43
  %call1 = call i32 @pthread_mutex_lock(ptr noundef @wallet_lock), !dbg !44
  %0 = load i32, ptr @savings, align 4, !dbg !45
  %sub = sub nsw i32 %0, 30, !dbg !45
  store i32 %sub, ptr @savings, align 4, !dbg !45
  %1 = load i32, ptr @wallet, align 4, !dbg !46
  %add = add nsw i32 %1, 30, !dbg !46
  store i32 %add, ptr @wallet, align 4, !dbg !46
  %call2 = call i32 @pthread_mutex_unlock(ptr noundef @wallet_lock), !dbg !47
  %call3 = call i32 @pthread_mutex_unlock(ptr noundef @savings_lock), !dbg !48
  %2 = load i32, ptr @transfers, align 4, !dbg !49
  %inc = add nsw i32 %2, 1, !dbg !49
  store i32 %inc, ptr @transfers, align 4, !dbg !49
  ret ptr null, !dbg !50
}

declare i32 @pthread_mutex_lock(ptr noundef) #1

declare i32 @pthread_mutex_unlock(ptr noundef) #1

; Function Attrs: noinline nounwind optnone uwtable
define dso_local ptr @deposit(ptr noundef %unused) #0 !dbg !51 {
entry:
  %unused.addr = alloca ptr, align 8
  store ptr %unused, ptr %unused.addr, align 8
    #dbg_declare(ptr %unused.addr, !52, !DIExpression(), !53)
  %call = call i32 @pthread_mutex_lock(ptr noundef @wallet_lock), !dbg !54
  %call1 = call i32 @pthread_mutex_lock(ptr noundef @savings_lock), !dbg !55
  %0 = load i32, ptr @wallet, align 4, !dbg !56
  %sub = sub nsw i32 %0, 10, !dbg !56
  store i32 %sub, ptr @wallet, align 4, !dbg !56
  %1 = load i32, ptr @savings, align 4, !dbg !57
  %add = add nsw i32 %1, 10, !dbg !57
  store i32 %add, ptr @savings, align 4, !dbg !57
  %call2 = call i32 @pthread_mutex_unlock(ptr noundef @savings_lock), !dbg !58
  %call3 = call i32 @pthread_mutex_unlock(ptr noundef @wallet_lock), !dbg !59
  %2 = load i32, ptr @transfers, align 4, !dbg !60
  %inc = add nsw i32 %2, 1, !dbg !60
  store i32 %inc, ptr @transfers, align 4, !dbg !60
  ret ptr null, !dbg !61
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @main() #0 !dbg !62 {
entry:
  %retval = alloca i32, align 4
  %first = alloca i64, align 8
  %second = alloca i64, align 8
  store i32 0, ptr %retval, align 4
    #dbg_declare(ptr %first, !65, !DIExpression(), !68)
    #dbg_declare(ptr %second, !69, !DIExpression(), !70)
  %call = call i32 @pthread_create(ptr noundef %first, ptr noundef null, ptr noundef @withdraw, ptr noundef null), !dbg !71
  %call1 = call i32 @pthread_create(ptr noundef %second, ptr noundef null, ptr noundef @deposit, ptr noundef null), !dbg !72
  %0 = load i64, ptr %first, align 8, !dbg !73
  %call2 = call i32 @pthread_join(i64 noundef %0, ptr noundef null), !dbg !74
  %1 = load i64, ptr %second, align 8, !dbg !75
  %call3 = call i32 @pthread_join(i64 noundef %1, ptr noundef null), !dbg !76
  %2 = load i32, ptr @savings, align 4, !dbg !77
  %3 = load i32, ptr @wallet, align 4, !dbg !78
  %4 = load i32, ptr @transfers, align 4, !dbg !79
  %call4 = call i32 (ptr, ...) @printf(ptr noundef @.str, i32 noundef %2, i32 noundef %3, i32 noundef %4), !dbg !80
  ret i32 0, !dbg !81
}

declare i32 @pthread_create(ptr noundef, ptr noundef, ptr noundef, ptr noundef) #1

declare i32 @pthread_join(i64 noundef, ptr noundef) #1

declare i32 @printf(ptr noundef, ...) #1

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!28, !29, !30, !31, !32, !33, !34}
!llvm.ident = !{!35}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "savings", scope: !2, file: !3, line: 11, type: !7, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, globals: !4, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "threads.c", directory: ".", checksumkind: CSK_MD5, checksum: "5f5684e3c7c6576b58499d8c4713f099")
!4 = !{!0, !5, !8, !14, !24, !26}
!5 = !DIGlobalVariableExpression(var: !6, expr: !DIExpression())
!6 = distinct !DIGlobalVariable(name: "wallet", scope: !2, file: !3, line: 11, type: !7, isLocal: false, isDefinition: true)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !DIGlobalVariableExpression(var: !9, expr: !DIExpression())
!9 = distinct !DIGlobalVariable(scope: null, file: !3, line: 42, type: !10, isLocal: true, isDefinition: true)
!10 = !DICompositeType(tag: DW_TAG_array_type, baseType: !11, size: 224, elements: !12)
!11 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!12 = !{!13}
!13 = !DISubrange(count: 28)
!14 = !DIGlobalVariableExpression(var: !15, expr: !DIExpression())
!15 = distinct !DIGlobalVariable(name: "savings_lock", scope: !2, file: !3, line: 10, type: !16, isLocal: false, isDefinition: true)
!16 = !DIDerivedType(tag: DW_TAG_typedef, name: "pthread_mutex_t", file: !3, line: 3, baseType: !17)
!17 = distinct !DICompositeType(tag: DW_TAG_structure_type, file: !3, line: 3, size: 320, elements: !18)
!18 = !{!19}
!19 = !DIDerivedType(tag: DW_TAG_member, name: "words", scope: !17, file: !3, line: 3, baseType: !20, size: 320)
!20 = !DICompositeType(tag: DW_TAG_array_type, baseType: !21, size: 320, elements: !22)
!21 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!22 = !{!23}
!23 = !DISubrange(count: 5)
!24 = !DIGlobalVariableExpression(var: !25, expr: !DIExpression())
!25 = distinct !DIGlobalVariable(name: "wallet_lock", scope: !2, file: !3, line: 10, type: !16, isLocal: false, isDefinition: true)
!26 = !DIGlobalVariableExpression(var: !27, expr: !DIExpression())
!27 = distinct !DIGlobalVariable(name: "transfers", scope: !2, file: !3, line: 12, type: !7, isLocal: false, isDefinition: true)
!28 = !{i32 7, !"Dwarf Version", i32 5}
!29 = !{i32 2, !"Debug Info Version", i32 3}
!30 = !{i32 1, !"wchar_size", i32 4}
!31 = !{i32 8, !"PIC Level", i32 2}
!32 = !{i32 7, !"PIE Level", i32 2}
!33 = !{i32 7, !"uwtable", i32 2}
!34 = !{i32 7, !"frame-pointer", i32 2}
!35 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!36 = distinct !DISubprogram(name: "withdraw", scope: !3, file: !3, line: 14, type: !37, scopeLine: 14, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !40)
!37 = !DISubroutineType(types: !38)
!38 = !{!39, !39}
!39 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!40 = !{}
!41 = !DILocalVariable(name: "unused", arg: 1, scope: !36, file: !3, line: 14, type: !39)
!42 = !DILocation(line: 14, column: 22, scope: !36)
!43 = !DILocation(line: 15, column: 3, scope: !36)
!44 = !DILocation(line: 16, column: 3, scope: !36)
!45 = !DILocation(line: 17, column: 11, scope: !36)
!46 = !DILocation(line: 18, column: 10, scope: !36)
!47 = !DILocation(line: 19, column: 3, scope: !36)
!48 = !DILocation(line: 20, column: 3, scope: !36)
!49 = !DILocation(line: 21, column: 12, scope: !36)
!50 = !DILocation(line: 22, column: 3, scope: !36)
!51 = distinct !DISubprogram(name: "deposit", scope: !3, file: !3, line: 25, type: !37, scopeLine: 25, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !40)
!52 = !DILocalVariable(name: "unused", arg: 1, scope: !51, file: !3, line: 25, type: !39)
!53 = !DILocation(line: 25, column: 21, scope: !51)
!54 = !DILocation(line: 26, column: 3, scope: !51)
!55 = !DILocation(line: 27, column: 3, scope: !51)
!56 = !DILocation(line: 28, column: 10, scope: !51)
!57 = !DILocation(line: 29, column: 11, scope: !51)
!58 = !DILocation(line: 30, column: 3, scope: !51)
!59 = !DILocation(line: 31, column: 3, scope: !51)
!60 = !DILocation(line: 32, column: 12, scope: !51)
!61 = !DILocation(line: 33, column: 3, scope: !51)
!62 = distinct !DISubprogram(name: "main", scope: !3, file: !3, line: 36, type: !63, scopeLine: 36, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !2, retainedNodes: !40)
!63 = !DISubroutineType(types: !64)
!64 = !{!7}
!65 = !DILocalVariable(name: "first", scope: !62, file: !3, line: 37, type: !66)
!66 = !DIDerivedType(tag: DW_TAG_typedef, name: "pthread_t", file: !3, line: 2, baseType: !67)
!67 = !DIBasicType(name: "unsigned long", size: 64, encoding: DW_ATE_unsigned)
!68 = !DILocation(line: 37, column: 13, scope: !62)
!69 = !DILocalVariable(name: "second", scope: !62, file: !3, line: 37, type: !66)
!70 = !DILocation(line: 37, column: 20, scope: !62)
!71 = !DILocation(line: 38, column: 3, scope: !62)
!72 = !DILocation(line: 39, column: 3, scope: !62)
!73 = !DILocation(line: 40, column: 16, scope: !62)
!74 = !DILocation(line: 40, column: 3, scope: !62)
!75 = !DILocation(line: 41, column: 16, scope: !62)
!76 = !DILocation(line: 41, column: 3, scope: !62)
!77 = !DILocation(line: 42, column: 42, scope: !62)
!78 = !DILocation(line: 42, column: 51, scope: !62)
!79 = !DILocation(line: 42, column: 59, scope: !62)
!80 = !DILocation(line: 42, column: 3, scope: !62)
!81 = !DILocation(line: 43, column: 3, scope: !62)
