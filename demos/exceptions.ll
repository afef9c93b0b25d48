; A C++ exception, from the throw through each cleanup to its handler.
;
; Type :catch throw and press c. Then n goes cleanup by cleanup, and N goes back.
; python demos/regenerate.py makes the rest of this file, with debug information, by:
; clang-22 --target=x86_64-linux-gnu -O0 exceptions.cpp

; ModuleID = 'exceptions.cpp'
source_filename = "exceptions.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.Lock = type { ptr }
%struct.Refused = type { i32 }

$_ZN4LockC2EPKc = comdat any

$_ZN4LockD2Ev = comdat any

$__clang_call_terminate = comdat any

$_ZTI9Overdrawn = comdat any

$_ZTS9Overdrawn = comdat any

$_ZTI7Refused = comdat any

$_ZTS7Refused = comdat any

@.str = private unnamed_addr constant [8 x i8] c"account\00", align 1, !dbg !0
@_ZTI9Overdrawn = linkonce_odr dso_local constant { ptr, ptr, ptr } { ptr getelementptr inbounds (ptr, ptr @_ZTVN10__cxxabiv120__si_class_type_infoE, i64 2), ptr @_ZTS9Overdrawn, ptr @_ZTI7Refused }, comdat, align 8
@_ZTVN10__cxxabiv120__si_class_type_infoE = external global [0 x ptr]
@_ZTS9Overdrawn = linkonce_odr dso_local constant [11 x i8] c"9Overdrawn\00", comdat, align 1
@_ZTI7Refused = linkonce_odr dso_local constant { ptr, ptr } { ptr getelementptr inbounds (ptr, ptr @_ZTVN10__cxxabiv117__class_type_infoE, i64 2), ptr @_ZTS7Refused }, comdat, align 8
@_ZTVN10__cxxabiv117__class_type_infoE = external global [0 x ptr]
@_ZTS7Refused = linkonce_odr dso_local constant [9 x i8] c"7Refused\00", comdat, align 1
@.str.1 = private unnamed_addr constant [7 x i8] c"ledger\00", align 1, !dbg !8
@_ZTIPKc = external constant ptr
@.str.2 = private unnamed_addr constant [12 x i8] c"paid twice\0A\00", align 1, !dbg !13
@.str.3 = private unnamed_addr constant [10 x i8] c"%d short\0A\00", align 1, !dbg !18
@.str.4 = private unnamed_addr constant [4 x i8] c"%s\0A\00", align 1, !dbg !23
@.str.5 = private unnamed_addr constant [9 x i8] c"lock %s\0A\00", align 1, !dbg !28
@.str.6 = private unnamed_addr constant [11 x i8] c"unlock %s\0A\00", align 1, !dbg !33

; Function Attrs: mustprogress noinline optnone uwtable
define dso_local noundef i32 @_Z8withdrawii(i32 noundef %balance, i32 noundef %amount) #0 personality ptr @__gxx_personality_v0 !dbg !67 {
entry:
  %balance.addr = alloca i32, align 4
  %amount.addr = alloca i32, align 4
  %lock = alloca %struct.Lock, align 8
  %exn.slot = alloca ptr, align 8
  %ehselector.slot = alloca i32, align 4
  store i32 %balance, ptr %balance.addr, align 4
    #dbg_declare(ptr %balance.addr, !71, !DIExpression(), !72)
  store i32 %amount, ptr %amount.addr, align 4
    #dbg_declare(ptr %amount.addr, !73, !DIExpression(), !74)
    #dbg_declare(ptr %lock, !75, !DIExpression(), !76)
  call void @_ZN4LockC2EPKc(ptr noundef nonnull align 8 dereferenceable(8) %lock, ptr noundef @.str), !dbg !76
  %0 = load i32, ptr %amount.addr, align 4, !dbg !77
  %1 = load i32, ptr %balance.addr, align 4, !dbg !79
  %cmp = icmp sgt i32 %0, %1, !dbg !80
  br i1 %cmp, label %if.then, label %if.end, !dbg !80

if.then:                                          ; preds = %entry
  %exception = call ptr @__cxa_allocate_exception(i64 4) #6, !dbg !81
  %missing = getelementptr inbounds nuw %struct.Refused, ptr %exception, i32 0, i32 0, !dbg !82
  %2 = load i32, ptr %amount.addr, align 4, !dbg !83
  %3 = load i32, ptr %balance.addr, align 4, !dbg !84
  %sub = sub nsw i32 %2, %3, !dbg !85
  store i32 %sub, ptr %missing, align 16, !dbg !82
  invoke void @__cxa_throw(ptr %exception, ptr @_ZTI9Overdrawn, ptr null) #7
          to label %unreachable unwind label %lpad, !dbg !81

lpad:                                             ; preds = %if.then
  %4 = landingpad { ptr, i32 }
          cleanup, !dbg !86
  %5 = extractvalue { ptr, i32 } %4, 0, !dbg !86
  store ptr %5, ptr %exn.slot, align 8, !dbg !86
  %6 = extractvalue { ptr, i32 } %4, 1, !dbg !86
  store i32 %6, ptr %ehselector.slot, align 4, !dbg !86
  call void @_ZN4LockD2Ev(ptr noundef nonnull align 8 dereferenceable(8) %lock) #6, !dbg !87
  br label %eh.resume, !dbg !87

if.end:                                           ; preds = %entry
  %7 = load i32, ptr %balance.addr, align 4, !dbg !88
  %8 = load i32, ptr %amount.addr, align 4, !dbg !89
  %sub1 = sub nsw i32 %7, %8, !dbg !90
  call void @_ZN4LockD2Ev(ptr noundef nonnull align 8 dereferenceable(8) %lock) #6, !dbg !87
  ret i32 %sub1, !dbg !87

eh.resume:                                        ; preds = %lpad
  %exn = load ptr, ptr %exn.slot, align 8, !dbg !87
  %sel = load i32, ptr %ehselector.slot, align 4, !dbg !87
  %lpad.val = insertvalue { ptr, i32 } poison, ptr %exn, 0, !dbg !87
  %lpad.val2 = insertvalue { ptr, i32 } %lpad.val, i32 %sel, 1, !dbg !87
  resume { ptr, i32 } %lpad.val2, !dbg !87

unreachable:                                      ; preds = %if.then
  unreachable
}

; Function Attrs: mustprogress noinline optnone uwtable
define linkonce_odr dso_local void @_ZN4LockC2EPKc(ptr noundef nonnull align 8 dereferenceable(8) %this, ptr noundef %name) unnamed_addr #0 comdat align 2 !dbg !91 {
entry:
  %this.addr = alloca ptr, align 8
  %name.addr = alloca ptr, align 8
  store ptr %this, ptr %this.addr, align 8
    #dbg_declare(ptr %this.addr, !92, !DIExpression(), !94)
  store ptr %name, ptr %name.addr, align 8
    #dbg_declare(ptr %name.addr, !95, !DIExpression(), !96)
  %this1 = load ptr, ptr %this.addr, align 8
  %name2 = getelementptr inbounds nuw %struct.Lock, ptr %this1, i32 0, i32 0, !dbg !97
  %0 = load ptr, ptr %name.addr, align 8, !dbg !98
  store ptr %0, ptr %name2, align 8, !dbg !97
  %1 = load ptr, ptr %name.addr, align 8, !dbg !99
  %call = call i32 (ptr, ...) @printf(ptr noundef @.str.5, ptr noundef %1), !dbg !101
  ret void, !dbg !102
}

declare ptr @__cxa_allocate_exception(i64)

declare void @__cxa_throw(ptr, ptr, ptr)

declare i32 @__gxx_personality_v0(...)

; Function Attrs: mustprogress noinline nounwind optnone uwtable
define linkonce_odr dso_local void @_ZN4LockD2Ev(ptr noundef nonnull align 8 dereferenceable(8) %this) unnamed_addr #1 comdat align 2 personality ptr @__gxx_personality_v0 !dbg !103 {
entry:
  %this.addr = alloca ptr, align 8
  store ptr %this, ptr %this.addr, align 8
    #dbg_declare(ptr %this.addr, !104, !DIExpression(), !105)
  %this1 = load ptr, ptr %this.addr, align 8
  %name = getelementptr inbounds nuw %struct.Lock, ptr %this1, i32 0, i32 0, !dbg !106
  %0 = load ptr, ptr %name, align 8, !dbg !106
  %call = invoke i32 (ptr, ...) @printf(ptr noundef @.str.6, ptr noundef %0)
          to label %invoke.cont unwind label %terminate.lpad, !dbg !108

invoke.cont:                                      ; preds = %entry
  ret void, !dbg !109

terminate.lpad:                                   ; preds = %entry
  %1 = landingpad { ptr, i32 }
          catch ptr null, !dbg !108
  %2 = extractvalue { ptr, i32 } %1, 0, !dbg !108
  call void @__clang_call_terminate(ptr %2) #8, !dbg !108
  unreachable, !dbg !108
}

; Function Attrs: mustprogress noinline optnone uwtable
define dso_local noundef i32 @_Z3payii(i32 noundef %balance, i32 noundef %amount) #0 personality ptr @__gxx_personality_v0 !dbg !110 {
entry:
  %balance.addr = alloca i32, align 4
  %amount.addr = alloca i32, align 4
  %lock = alloca %struct.Lock, align 8
  %exn.slot = alloca ptr, align 8
  %ehselector.slot = alloca i32, align 4
  store i32 %balance, ptr %balance.addr, align 4
    #dbg_declare(ptr %balance.addr, !111, !DIExpression(), !112)
  store i32 %amount, ptr %amount.addr, align 4
    #dbg_declare(ptr %amount.addr, !113, !DIExpression(), !114)
    #dbg_declare(ptr %lock, !115, !DIExpression(), !116)
  call void @_ZN4LockC2EPKc(ptr noundef nonnull align 8 dereferenceable(8) %lock, ptr noundef @.str.1), !dbg !116
  %0 = load i32, ptr %balance.addr, align 4, !dbg !117
  %1 = load i32, ptr %amount.addr, align 4, !dbg !118
  %call = invoke noundef i32 @_Z8withdrawii(i32 noundef %0, i32 noundef %1)
          to label %invoke.cont unwind label %lpad, !dbg !119

invoke.cont:                                      ; preds = %entry
  call void @_ZN4LockD2Ev(ptr noundef nonnull align 8 dereferenceable(8) %lock) #6, !dbg !120
  ret i32 %call, !dbg !120

lpad:                                             ; preds = %entry
  %2 = landingpad { ptr, i32 }
          cleanup, !dbg !120
  %3 = extractvalue { ptr, i32 } %2, 0, !dbg !120
  store ptr %3, ptr %exn.slot, align 8, !dbg !120
  %4 = extractvalue { ptr, i32 } %2, 1, !dbg !120
  store i32 %4, ptr %ehselector.slot, align 4, !dbg !120
  call void @_ZN4LockD2Ev(ptr noundef nonnull align 8 dereferenceable(8) %lock) #6, !dbg !120
  br label %eh.resume, !dbg !120

eh.resume:                                        ; preds = %lpad
  %exn = load ptr, ptr %exn.slot, align 8, !dbg !120
  %sel = load i32, ptr %ehselector.slot, align 4, !dbg !120
  %lpad.val = insertvalue { ptr, i32 } poison, ptr %exn, 0, !dbg !120
  %lpad.val1 = insertvalue { ptr, i32 } %lpad.val, i32 %sel, 1, !dbg !120
  resume { ptr, i32 } %lpad.val1, !dbg !120
}

; Function Attrs: mustprogress noinline norecurse optnone uwtable
define dso_local noundef i32 @main() #2 personality ptr @__gxx_personality_v0 !dbg !121 {
entry:
  %retval = alloca i32, align 4
  %balance = alloca i32, align 4
  %exn.slot = alloca ptr, align 8
  %ehselector.slot = alloca i32, align 4
  %refused = alloca ptr, align 8
  %reason = alloca ptr, align 8
  store i32 0, ptr %retval, align 4
    #dbg_declare(ptr %balance, !124, !DIExpression(), !126)
  %call = invoke noundef i32 @_Z3payii(i32 noundef 50, i32 noundef 30)
          to label %invoke.cont unwind label %lpad, !dbg !127

invoke.cont:                                      ; preds = %entry
  store i32 %call, ptr %balance, align 4, !dbg !126
  %0 = load i32, ptr %balance, align 4, !dbg !128
  %call2 = invoke noundef i32 @_Z3payii(i32 noundef %0, i32 noundef 30)
          to label %invoke.cont1 unwind label %lpad, !dbg !129

invoke.cont1:                                     ; preds = %invoke.cont
  %call4 = invoke i32 (ptr, ...) @printf(ptr noundef @.str.2)
          to label %invoke.cont3 unwind label %lpad, !dbg !130

invoke.cont3:                                     ; preds = %invoke.cont1
  br label %try.cont, !dbg !131

lpad:                                             ; preds = %invoke.cont1, %invoke.cont, %entry
  %1 = landingpad { ptr, i32 }
          catch ptr @_ZTIPKc
          catch ptr @_ZTI7Refused, !dbg !132
  %2 = extractvalue { ptr, i32 } %1, 0, !dbg !132
  store ptr %2, ptr %exn.slot, align 8, !dbg !132
  %3 = extractvalue { ptr, i32 } %1, 1, !dbg !132
  store i32 %3, ptr %ehselector.slot, align 4, !dbg !132
  br label %catch.dispatch, !dbg !132

catch.dispatch:                                   ; preds = %lpad
  %sel = load i32, ptr %ehselector.slot, align 4, !dbg !131
  %4 = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTIPKc) #6, !dbg !131
  %matches = icmp eq i32 %sel, %4, !dbg !131
  br i1 %matches, label %catch10, label %catch.fallthrough, !dbg !131

catch10:                                          ; preds = %catch.dispatch
    #dbg_declare(ptr %reason, !133, !DIExpression(), !134)
  %exn11 = load ptr, ptr %exn.slot, align 8, !dbg !135
  %5 = call ptr @__cxa_begin_catch(ptr %exn11) #6, !dbg !135
  store ptr %5, ptr %reason, align 8, !dbg !135
  %6 = load ptr, ptr %reason, align 8, !dbg !137
  %call14 = invoke i32 (ptr, ...) @printf(ptr noundef @.str.4, ptr noundef %6)
          to label %invoke.cont13 unwind label %lpad12, !dbg !139

invoke.cont13:                                    ; preds = %catch10
  call void @__cxa_end_catch() #6, !dbg !140
  br label %try.cont, !dbg !140

try.cont:                                         ; preds = %invoke.cont13, %invoke.cont7, %invoke.cont3
  %7 = load i32, ptr %retval, align 4, !dbg !141
  ret i32 %7, !dbg !141

catch.fallthrough:                                ; preds = %catch.dispatch
  %8 = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTI7Refused) #6, !dbg !131
  %matches5 = icmp eq i32 %sel, %8, !dbg !131
  br i1 %matches5, label %catch, label %eh.resume, !dbg !131

catch:                                            ; preds = %catch.fallthrough
    #dbg_declare(ptr %refused, !142, !DIExpression(), !145)
  %exn = load ptr, ptr %exn.slot, align 8, !dbg !131
  %9 = call ptr @__cxa_begin_catch(ptr %exn) #6, !dbg !131
  store ptr %9, ptr %refused, align 8, !dbg !131
  %10 = load ptr, ptr %refused, align 8, !dbg !146, !nonnull !70, !align !147
  %missing = getelementptr inbounds nuw %struct.Refused, ptr %10, i32 0, i32 0, !dbg !148
  %11 = load i32, ptr %missing, align 4, !dbg !148
  %call8 = invoke i32 (ptr, ...) @printf(ptr noundef @.str.3, i32 noundef %11)
          to label %invoke.cont7 unwind label %lpad6, !dbg !149

invoke.cont7:                                     ; preds = %catch
  call void @__cxa_end_catch(), !dbg !135
  br label %try.cont, !dbg !135

lpad6:                                            ; preds = %catch
  %12 = landingpad { ptr, i32 }
          cleanup, !dbg !150
  %13 = extractvalue { ptr, i32 } %12, 0, !dbg !150
  store ptr %13, ptr %exn.slot, align 8, !dbg !150
  %14 = extractvalue { ptr, i32 } %12, 1, !dbg !150
  store i32 %14, ptr %ehselector.slot, align 4, !dbg !150
  invoke void @__cxa_end_catch()
          to label %invoke.cont9 unwind label %terminate.lpad, !dbg !135

invoke.cont9:                                     ; preds = %lpad6
  br label %eh.resume, !dbg !135

lpad12:                                           ; preds = %catch10
  %15 = landingpad { ptr, i32 }
          cleanup, !dbg !151
  %16 = extractvalue { ptr, i32 } %15, 0, !dbg !151
  store ptr %16, ptr %exn.slot, align 8, !dbg !151
  %17 = extractvalue { ptr, i32 } %15, 1, !dbg !151
  store i32 %17, ptr %ehselector.slot, align 4, !dbg !151
  call void @__cxa_end_catch() #6, !dbg !140
  br label %eh.resume, !dbg !140

eh.resume:                                        ; preds = %lpad12, %invoke.cont9, %catch.fallthrough
  %exn15 = load ptr, ptr %exn.slot, align 8, !dbg !131
  %sel16 = load i32, ptr %ehselector.slot, align 4, !dbg !131
  %lpad.val = insertvalue { ptr, i32 } poison, ptr %exn15, 0, !dbg !131
  %lpad.val17 = insertvalue { ptr, i32 } %lpad.val, i32 %sel16, 1, !dbg !131
  resume { ptr, i32 } %lpad.val17, !dbg !131

terminate.lpad:                                   ; preds = %lpad6
  %18 = landingpad { ptr, i32 }
          catch ptr null, !dbg !135
  %19 = extractvalue { ptr, i32 } %18, 0, !dbg !135
  call void @__clang_call_terminate(ptr %19) #8, !dbg !135
  unreachable, !dbg !135
}

declare i32 @printf(ptr noundef, ...) #3

; Function Attrs: nounwind memory(none)
declare i32 @llvm.eh.typeid.for.p0(ptr) #4

declare ptr @__cxa_begin_catch(ptr)

declare void @__cxa_end_catch()

; Function Attrs: noinline noreturn nounwind uwtable
define linkonce_odr hidden void @__clang_call_terminate(ptr noundef %0) #5 comdat {
  %2 = call ptr @__cxa_begin_catch(ptr %0) #6
  call void @_ZSt9terminatev() #8
  unreachable
}

declare void @_ZSt9terminatev()

attributes #0 = { mustprogress noinline optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { mustprogress noinline norecurse optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nounwind memory(none) }
attributes #5 = { noinline noreturn nounwind uwtable "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #6 = { nounwind }
attributes #7 = { noreturn }
attributes #8 = { noreturn nounwind }

!llvm.dbg.cu = !{!38}
!llvm.module.flags = !{!59, !60, !61, !62, !63, !64, !65}
!llvm.ident = !{!66}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(scope: null, file: !2, line: 16, type: !3, isLocal: true, isDefinition: true)
!2 = !DIFile(filename: "exceptions.cpp", directory: ".", checksumkind: CSK_MD5, checksum: "89291948eda6a6201a683b1c1f95bf7b")
!3 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 64, elements: !6)
!4 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !5)
!5 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!6 = !{!7}
!7 = !DISubrange(count: 8)
!8 = !DIGlobalVariableExpression(var: !9, expr: !DIExpression())
!9 = distinct !DIGlobalVariable(scope: null, file: !2, line: 23, type: !10, isLocal: true, isDefinition: true)
!10 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 56, elements: !11)
!11 = !{!12}
!12 = !DISubrange(count: 7)
!13 = !DIGlobalVariableExpression(var: !14, expr: !DIExpression())
!14 = distinct !DIGlobalVariable(scope: null, file: !2, line: 31, type: !15, isLocal: true, isDefinition: true)
!15 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 96, elements: !16)
!16 = !{!17}
!17 = !DISubrange(count: 12)
!18 = !DIGlobalVariableExpression(var: !19, expr: !DIExpression())
!19 = distinct !DIGlobalVariable(scope: null, file: !2, line: 35, type: !20, isLocal: true, isDefinition: true)
!20 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 80, elements: !21)
!21 = !{!22}
!22 = !DISubrange(count: 10)
!23 = !DIGlobalVariableExpression(var: !24, expr: !DIExpression())
!24 = distinct !DIGlobalVariable(scope: null, file: !2, line: 33, type: !25, isLocal: true, isDefinition: true)
!25 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 32, elements: !26)
!26 = !{!27}
!27 = !DISubrange(count: 4)
!28 = !DIGlobalVariableExpression(var: !29, expr: !DIExpression())
!29 = distinct !DIGlobalVariable(scope: null, file: !2, line: 6, type: !30, isLocal: true, isDefinition: true)
!30 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 72, elements: !31)
!31 = !{!32}
!32 = !DISubrange(count: 9)
!33 = !DIGlobalVariableExpression(var: !34, expr: !DIExpression())
!34 = distinct !DIGlobalVariable(scope: null, file: !2, line: 7, type: !35, isLocal: true, isDefinition: true)
!35 = !DICompositeType(tag: DW_TAG_array_type, baseType: !4, size: 88, elements: !36)
!36 = !{!37}
!37 = !DISubrange(count: 11)
!38 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !2, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, retainedTypes: !39, globals: !58, splitDebugInlining: false, nameTableKind: None)
!39 = !{!40, !47}
!40 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Overdrawn", file: !2, line: 13, size: 32, flags: DIFlagTypePassByValue, elements: !41, identifier: "_ZTS9Overdrawn")
!41 = !{!42}
!42 = !DIDerivedType(tag: DW_TAG_inheritance, scope: !40, baseType: !43, extraData: i32 0)
!43 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Refused", file: !2, line: 10, size: 32, flags: DIFlagTypePassByValue, elements: !44, identifier: "_ZTS7Refused")
!44 = !{!45}
!45 = !DIDerivedType(tag: DW_TAG_member, name: "missing", scope: !43, file: !2, line: 11, baseType: !46, size: 32)
!46 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!47 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Lock", file: !2, line: 4, size: 64, flags: DIFlagTypePassByReference | DIFlagNonTrivial, elements: !48, identifier: "_ZTS4Lock")
!48 = !{!49, !51, !55}
!49 = !DIDerivedType(tag: DW_TAG_member, name: "name", scope: !47, file: !2, line: 5, baseType: !50, size: 64)
!50 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !4, size: 64)
!51 = !DISubprogram(name: "Lock", linkageName: "_ZN4LockC4EPKc", scope: !47, file: !2, line: 6, type: !52, scopeLine: 6, flags: DIFlagPrototyped, spFlags: 0)
!52 = !DISubroutineType(types: !53)
!53 = !{null, !54, !50}
!54 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !47, size: 64, flags: DIFlagArtificial | DIFlagObjectPointer)
!55 = !DISubprogram(name: "~Lock", linkageName: "_ZN4LockD4Ev", scope: !47, file: !2, line: 7, type: !56, scopeLine: 7, flags: DIFlagPrototyped, spFlags: 0)
!56 = !DISubroutineType(types: !57)
!57 = !{null, !54}
!58 = !{!0, !8, !13, !18, !23, !28, !33}
!59 = !{i32 7, !"Dwarf Version", i32 5}
!60 = !{i32 2, !"Debug Info Version", i32 3}
!61 = !{i32 1, !"wchar_size", i32 4}
!62 = !{i32 8, !"PIC Level", i32 2}
!63 = !{i32 7, !"PIE Level", i32 2}
!64 = !{i32 7, !"uwtable", i32 2}
!65 = !{i32 7, !"frame-pointer", i32 2}
!66 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!67 = distinct !DISubprogram(name: "withdraw", linkageName: "_Z8withdrawii", scope: !2, file: !2, line: 15, type: !68, scopeLine: 15, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !38, retainedNodes: !70)
!68 = !DISubroutineType(types: !69)
!69 = !{!46, !46, !46}
!70 = !{}
!71 = !DILocalVariable(name: "balance", arg: 1, scope: !67, file: !2, line: 15, type: !46)
!72 = !DILocation(line: 15, column: 18, scope: !67)
!73 = !DILocalVariable(name: "amount", arg: 2, scope: !67, file: !2, line: 15, type: !46)
!74 = !DILocation(line: 15, column: 31, scope: !67)
!75 = !DILocalVariable(name: "lock", scope: !67, file: !2, line: 16, type: !47)
!76 = !DILocation(line: 16, column: 8, scope: !67)
!77 = !DILocation(line: 17, column: 7, scope: !78)
!78 = distinct !DILexicalBlock(scope: !67, file: !2, line: 17, column: 7)
!79 = !DILocation(line: 17, column: 16, scope: !78)
!80 = !DILocation(line: 17, column: 14, scope: !78)
!81 = !DILocation(line: 18, column: 5, scope: !78)
!82 = !DILocation(line: 18, column: 21, scope: !78)
!83 = !DILocation(line: 18, column: 22, scope: !78)
!84 = !DILocation(line: 18, column: 31, scope: !78)
!85 = !DILocation(line: 18, column: 29, scope: !78)
!86 = !DILocation(line: 20, column: 1, scope: !78)
!87 = !DILocation(line: 20, column: 1, scope: !67)
!88 = !DILocation(line: 19, column: 10, scope: !67)
!89 = !DILocation(line: 19, column: 20, scope: !67)
!90 = !DILocation(line: 19, column: 18, scope: !67)
!91 = distinct !DISubprogram(name: "Lock", linkageName: "_ZN4LockC2EPKc", scope: !47, file: !2, line: 6, type: !52, scopeLine: 6, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !38, declaration: !51, retainedNodes: !70)
!92 = !DILocalVariable(name: "this", arg: 1, scope: !91, type: !93, flags: DIFlagArtificial | DIFlagObjectPointer)
!93 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !47, size: 64)
!94 = !DILocation(line: 0, scope: !91)
!95 = !DILocalVariable(name: "name", arg: 2, scope: !91, file: !2, line: 6, type: !50)
!96 = !DILocation(line: 6, column: 20, scope: !91)
!97 = !DILocation(line: 6, column: 28, scope: !91)
!98 = !DILocation(line: 6, column: 33, scope: !91)
!99 = !DILocation(line: 6, column: 61, scope: !100)
!100 = distinct !DILexicalBlock(scope: !91, file: !2, line: 6, column: 39)
!101 = !DILocation(line: 6, column: 41, scope: !100)
!102 = !DILocation(line: 6, column: 68, scope: !91)
!103 = distinct !DISubprogram(name: "~Lock", linkageName: "_ZN4LockD2Ev", scope: !47, file: !2, line: 7, type: !56, scopeLine: 7, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !38, declaration: !55, retainedNodes: !70)
!104 = !DILocalVariable(name: "this", arg: 1, scope: !103, type: !93, flags: DIFlagArtificial | DIFlagObjectPointer)
!105 = !DILocation(line: 0, scope: !103)
!106 = !DILocation(line: 7, column: 35, scope: !107)
!107 = distinct !DILexicalBlock(scope: !103, file: !2, line: 7, column: 11)
!108 = !DILocation(line: 7, column: 13, scope: !107)
!109 = !DILocation(line: 7, column: 42, scope: !103)
!110 = distinct !DISubprogram(name: "pay", linkageName: "_Z3payii", scope: !2, file: !2, line: 22, type: !68, scopeLine: 22, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !38, retainedNodes: !70)
!111 = !DILocalVariable(name: "balance", arg: 1, scope: !110, file: !2, line: 22, type: !46)
!112 = !DILocation(line: 22, column: 13, scope: !110)
!113 = !DILocalVariable(name: "amount", arg: 2, scope: !110, file: !2, line: 22, type: !46)
!114 = !DILocation(line: 22, column: 26, scope: !110)
!115 = !DILocalVariable(name: "lock", scope: !110, file: !2, line: 23, type: !47)
!116 = !DILocation(line: 23, column: 8, scope: !110)
!117 = !DILocation(line: 24, column: 19, scope: !110)
!118 = !DILocation(line: 24, column: 28, scope: !110)
!119 = !DILocation(line: 24, column: 10, scope: !110)
!120 = !DILocation(line: 25, column: 1, scope: !110)
!121 = distinct !DISubprogram(name: "main", scope: !2, file: !2, line: 27, type: !122, scopeLine: 27, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !38, retainedNodes: !70)
!122 = !DISubroutineType(types: !123)
!123 = !{!46}
!124 = !DILocalVariable(name: "balance", scope: !125, file: !2, line: 29, type: !46)
!125 = distinct !DILexicalBlock(scope: !121, file: !2, line: 28, column: 7)
!126 = !DILocation(line: 29, column: 9, scope: !125)
!127 = !DILocation(line: 29, column: 19, scope: !125)
!128 = !DILocation(line: 30, column: 9, scope: !125)
!129 = !DILocation(line: 30, column: 5, scope: !125)
!130 = !DILocation(line: 31, column: 5, scope: !125)
!131 = !DILocation(line: 32, column: 3, scope: !125)
!132 = !DILocation(line: 37, column: 1, scope: !125)
!133 = !DILocalVariable(name: "reason", scope: !121, file: !2, line: 32, type: !50)
!134 = !DILocation(line: 32, column: 24, scope: !121)
!135 = !DILocation(line: 36, column: 3, scope: !136)
!136 = distinct !DILexicalBlock(scope: !121, file: !2, line: 34, column: 36)
!137 = !DILocation(line: 33, column: 20, scope: !138)
!138 = distinct !DILexicalBlock(scope: !121, file: !2, line: 32, column: 32)
!139 = !DILocation(line: 33, column: 5, scope: !138)
!140 = !DILocation(line: 34, column: 3, scope: !138)
!141 = !DILocation(line: 37, column: 1, scope: !121)
!142 = !DILocalVariable(name: "refused", scope: !121, file: !2, line: 34, type: !143)
!143 = !DIDerivedType(tag: DW_TAG_reference_type, baseType: !144, size: 64)
!144 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !43)
!145 = !DILocation(line: 34, column: 27, scope: !121)
!146 = !DILocation(line: 35, column: 26, scope: !136)
!147 = !{i64 4}
!148 = !DILocation(line: 35, column: 34, scope: !136)
!149 = !DILocation(line: 35, column: 5, scope: !136)
!150 = !DILocation(line: 37, column: 1, scope: !136)
!151 = !DILocation(line: 37, column: 1, scope: !138)
