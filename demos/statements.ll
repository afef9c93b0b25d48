; From C to IR: if, loops, switch, goto and return.
; irdebug: --pane source
;
; Press } for the next statement and ) to go into a call. Select one to see how it is lowered.
; python demos/regenerate.py makes the rest of this file, with debug information, by:
; clang-22 --target=x86_64-linux-gnu -O0 statements.c

; ModuleID = 'statements.c'
source_filename = "statements.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

%struct.range = type { i32, i32 }

@interpret.actions = internal constant [3 x ptr] [ptr blockaddress(@interpret, %stop), ptr blockaddress(@interpret, %add), ptr blockaddress(@interpret, %twice)], align 16, !dbg !0
@__const.main.limits = private unnamed_addr constant %struct.range { i32 1, i32 9 }, align 4
@__const.main.values = private unnamed_addr constant [5 x i32] [i32 3, i32 -1, i32 4, i32 0, i32 5], align 16
@.str = private unnamed_addr constant [5 x i8] c"1220\00", align 1, !dbg !12
@.str.1 = private unnamed_addr constant [10 x i8] c"total %d\0A\00", align 1, !dbg !17

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @clamp(i32 noundef %x, ptr noundef %limits) #0 !dbg !36 {
entry:
  %retval = alloca i32, align 4
  %x.addr = alloca i32, align 4
  %limits.addr = alloca ptr, align 8
  store i32 %x, ptr %x.addr, align 4
    #dbg_declare(ptr %x.addr, !45, !DIExpression(), !46)
  store ptr %limits, ptr %limits.addr, align 8
    #dbg_declare(ptr %limits.addr, !47, !DIExpression(), !48)
  %0 = load i32, ptr %x.addr, align 4, !dbg !49
  %1 = load ptr, ptr %limits.addr, align 8, !dbg !51
  %low = getelementptr inbounds nuw %struct.range, ptr %1, i32 0, i32 0, !dbg !52
  %2 = load i32, ptr %low, align 4, !dbg !52
  %cmp = icmp slt i32 %0, %2, !dbg !53
  br i1 %cmp, label %if.then, label %if.else, !dbg !53

if.then:                                          ; preds = %entry
  %3 = load ptr, ptr %limits.addr, align 8, !dbg !54
  %low1 = getelementptr inbounds nuw %struct.range, ptr %3, i32 0, i32 0, !dbg !55
  %4 = load i32, ptr %low1, align 4, !dbg !55
  store i32 %4, ptr %retval, align 4, !dbg !56
  br label %return, !dbg !56

if.else:                                          ; preds = %entry
  %5 = load i32, ptr %x.addr, align 4, !dbg !57
  %6 = load ptr, ptr %limits.addr, align 8, !dbg !59
  %high = getelementptr inbounds nuw %struct.range, ptr %6, i32 0, i32 1, !dbg !60
  %7 = load i32, ptr %high, align 4, !dbg !60
  %cmp2 = icmp sgt i32 %5, %7, !dbg !61
  br i1 %cmp2, label %if.then3, label %if.end, !dbg !61

if.then3:                                         ; preds = %if.else
  %8 = load ptr, ptr %limits.addr, align 8, !dbg !62
  %high4 = getelementptr inbounds nuw %struct.range, ptr %8, i32 0, i32 1, !dbg !63
  %9 = load i32, ptr %high4, align 4, !dbg !63
  store i32 %9, ptr %x.addr, align 4, !dbg !64
  br label %if.end, !dbg !65

if.end:                                           ; preds = %if.then3, %if.else
  br label %if.end5

if.end5:                                          ; preds = %if.end
  %10 = load i32, ptr %x.addr, align 4, !dbg !66
  store i32 %10, ptr %retval, align 4, !dbg !67
  br label %return, !dbg !67

return:                                           ; preds = %if.end5, %if.then
  %11 = load i32, ptr %retval, align 4, !dbg !68
  ret i32 %11, !dbg !68
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @sum_positive(ptr noundef %values, i32 noundef %count) #0 !dbg !69 {
entry:
  %values.addr = alloca ptr, align 8
  %count.addr = alloca i32, align 4
  %sum = alloca i32, align 4
  %i = alloca i32, align 4
  store ptr %values, ptr %values.addr, align 8
    #dbg_declare(ptr %values.addr, !74, !DIExpression(), !75)
  store i32 %count, ptr %count.addr, align 4
    #dbg_declare(ptr %count.addr, !76, !DIExpression(), !77)
    #dbg_declare(ptr %sum, !78, !DIExpression(), !79)
  store i32 0, ptr %sum, align 4, !dbg !79
    #dbg_declare(ptr %i, !80, !DIExpression(), !82)
  store i32 0, ptr %i, align 4, !dbg !82
  br label %for.cond, !dbg !83

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i32, ptr %i, align 4, !dbg !84
  %1 = load i32, ptr %count.addr, align 4, !dbg !86
  %cmp = icmp slt i32 %0, %1, !dbg !87
  br i1 %cmp, label %for.body, label %for.end, !dbg !88

for.body:                                         ; preds = %for.cond
  %2 = load ptr, ptr %values.addr, align 8, !dbg !89
  %3 = load i32, ptr %i, align 4, !dbg !92
  %idxprom = sext i32 %3 to i64, !dbg !89
  %arrayidx = getelementptr inbounds i32, ptr %2, i64 %idxprom, !dbg !89
  %4 = load i32, ptr %arrayidx, align 4, !dbg !89
  %cmp1 = icmp slt i32 %4, 0, !dbg !93
  br i1 %cmp1, label %if.then, label %if.end, !dbg !93

if.then:                                          ; preds = %for.body
  br label %for.inc, !dbg !94

if.end:                                           ; preds = %for.body
  %5 = load ptr, ptr %values.addr, align 8, !dbg !95
  %6 = load i32, ptr %i, align 4, !dbg !97
  %idxprom2 = sext i32 %6 to i64, !dbg !95
  %arrayidx3 = getelementptr inbounds i32, ptr %5, i64 %idxprom2, !dbg !95
  %7 = load i32, ptr %arrayidx3, align 4, !dbg !95
  %cmp4 = icmp eq i32 %7, 0, !dbg !98
  br i1 %cmp4, label %if.then5, label %if.end6, !dbg !98

if.then5:                                         ; preds = %if.end
  br label %for.end, !dbg !99

if.end6:                                          ; preds = %if.end
  %8 = load ptr, ptr %values.addr, align 8, !dbg !100
  %9 = load i32, ptr %i, align 4, !dbg !101
  %idxprom7 = sext i32 %9 to i64, !dbg !100
  %arrayidx8 = getelementptr inbounds i32, ptr %8, i64 %idxprom7, !dbg !100
  %10 = load i32, ptr %arrayidx8, align 4, !dbg !100
  %11 = load i32, ptr %sum, align 4, !dbg !102
  %add = add nsw i32 %11, %10, !dbg !102
  store i32 %add, ptr %sum, align 4, !dbg !102
  br label %for.inc, !dbg !103

for.inc:                                          ; preds = %if.end6, %if.then
  %12 = load i32, ptr %i, align 4, !dbg !104
  %inc = add nsw i32 %12, 1, !dbg !104
  store i32 %inc, ptr %i, align 4, !dbg !104
  br label %for.cond, !dbg !105, !llvm.loop !106

for.end:                                          ; preds = %if.then5, %for.cond
  %13 = load i32, ptr %sum, align 4, !dbg !109
  ret i32 %13, !dbg !110
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @gcd(i32 noundef %a, i32 noundef %b) #0 !dbg !111 {
entry:
  %a.addr = alloca i32, align 4
  %b.addr = alloca i32, align 4
  %rest = alloca i32, align 4
  store i32 %a, ptr %a.addr, align 4
    #dbg_declare(ptr %a.addr, !114, !DIExpression(), !115)
  store i32 %b, ptr %b.addr, align 4
    #dbg_declare(ptr %b.addr, !116, !DIExpression(), !117)
  br label %while.cond, !dbg !118

while.cond:                                       ; preds = %while.body, %entry
  %0 = load i32, ptr %b.addr, align 4, !dbg !119
  %cmp = icmp ne i32 %0, 0, !dbg !120
  br i1 %cmp, label %while.body, label %while.end, !dbg !118

while.body:                                       ; preds = %while.cond
    #dbg_declare(ptr %rest, !121, !DIExpression(), !123)
  %1 = load i32, ptr %a.addr, align 4, !dbg !124
  %2 = load i32, ptr %b.addr, align 4, !dbg !125
  %rem = srem i32 %1, %2, !dbg !126
  store i32 %rem, ptr %rest, align 4, !dbg !123
  %3 = load i32, ptr %b.addr, align 4, !dbg !127
  store i32 %3, ptr %a.addr, align 4, !dbg !128
  %4 = load i32, ptr %rest, align 4, !dbg !129
  store i32 %4, ptr %b.addr, align 4, !dbg !130
  br label %while.cond, !dbg !118, !llvm.loop !131

while.end:                                        ; preds = %while.cond
  %5 = load i32, ptr %a.addr, align 4, !dbg !133
  ret i32 %5, !dbg !134
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @digits(i32 noundef %n) #0 !dbg !135 {
entry:
  %n.addr = alloca i32, align 4
  %count = alloca i32, align 4
  store i32 %n, ptr %n.addr, align 4
    #dbg_declare(ptr %n.addr, !138, !DIExpression(), !139)
    #dbg_declare(ptr %count, !140, !DIExpression(), !141)
  store i32 0, ptr %count, align 4, !dbg !141
  br label %do.body, !dbg !142

do.body:                                          ; preds = %land.end, %entry
  %0 = load i32, ptr %count, align 4, !dbg !143
  %inc = add nsw i32 %0, 1, !dbg !143
  store i32 %inc, ptr %count, align 4, !dbg !143
  %1 = load i32, ptr %n.addr, align 4, !dbg !145
  %div = sdiv i32 %1, 10, !dbg !145
  store i32 %div, ptr %n.addr, align 4, !dbg !145
  br label %do.cond, !dbg !146

do.cond:                                          ; preds = %do.body
  %2 = load i32, ptr %n.addr, align 4, !dbg !147
  %cmp = icmp sgt i32 %2, 0, !dbg !148
  br i1 %cmp, label %land.rhs, label %land.end, !dbg !149

land.rhs:                                         ; preds = %do.cond
  %3 = load i32, ptr %count, align 4, !dbg !150
  %cmp1 = icmp slt i32 %3, 10, !dbg !151
  br label %land.end

land.end:                                         ; preds = %land.rhs, %do.cond
  %4 = phi i1 [ false, %do.cond ], [ %cmp1, %land.rhs ], !dbg !152
  br i1 %4, label %do.body, label %do.end, !dbg !146, !llvm.loop !153

do.end:                                           ; preds = %land.end
  %5 = load i32, ptr %count, align 4, !dbg !155
  ret i32 %5, !dbg !156
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @score(i32 noundef %roll) #0 !dbg !157 {
entry:
  %roll.addr = alloca i32, align 4
  %points = alloca i32, align 4
  store i32 %roll, ptr %roll.addr, align 4
    #dbg_declare(ptr %roll.addr, !158, !DIExpression(), !159)
    #dbg_declare(ptr %points, !160, !DIExpression(), !161)
  store i32 0, ptr %points, align 4, !dbg !161
  %0 = load i32, ptr %roll.addr, align 4, !dbg !162
  switch i32 %0, label %sw.caserange [
    i32 1, label %sw.bb
    i32 2, label %sw.bb1
    i32 3, label %sw.bb3
    i32 4, label %sw.bb3
    i32 5, label %sw.bb3
  ], !dbg !163

sw.bb:                                            ; preds = %entry
  %1 = load i32, ptr %points, align 4, !dbg !164
  %add = add nsw i32 %1, 10, !dbg !164
  store i32 %add, ptr %points, align 4, !dbg !164
  br label %sw.bb1, !dbg !166

sw.bb1:                                           ; preds = %entry, %sw.bb
  %2 = load i32, ptr %points, align 4, !dbg !167
  %add2 = add nsw i32 %2, 5, !dbg !167
  store i32 %add2, ptr %points, align 4, !dbg !167
  br label %sw.epilog, !dbg !168

sw.bb3:                                           ; preds = %entry, %entry, %entry
  store i32 1, ptr %points, align 4, !dbg !169
  br label %sw.epilog, !dbg !170

sw.bb4:                                           ; preds = %sw.caserange
  store i32 99, ptr %points, align 4, !dbg !171
  br label %sw.epilog, !dbg !172

sw.caserange:                                     ; preds = %entry
  %3 = sub i32 %0, 100, !dbg !173
  %inbounds = icmp ule i32 %3, 899, !dbg !173
  br i1 %inbounds, label %sw.bb4, label %sw.default, !dbg !173

sw.default:                                       ; preds = %sw.caserange
  store i32 -1, ptr %points, align 4, !dbg !174
  br label %sw.epilog, !dbg !175

sw.epilog:                                        ; preds = %sw.default, %sw.bb4, %sw.bb3, %sw.bb1
  %4 = load i32, ptr %points, align 4, !dbg !176
  ret i32 %4, !dbg !177
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @collatz(i32 noundef %n) #0 !dbg !178 {
entry:
  %n.addr = alloca i32, align 4
  %steps = alloca i32, align 4
  store i32 %n, ptr %n.addr, align 4
    #dbg_declare(ptr %n.addr, !179, !DIExpression(), !180)
    #dbg_declare(ptr %steps, !181, !DIExpression(), !182)
  store i32 0, ptr %steps, align 4, !dbg !182
  br label %again, !dbg !183

again:                                            ; preds = %cond.end, %entry
    #dbg_label(!184, !185)
  %0 = load i32, ptr %n.addr, align 4, !dbg !186
  %cmp = icmp eq i32 %0, 1, !dbg !188
  br i1 %cmp, label %if.then, label %if.end, !dbg !188

if.then:                                          ; preds = %again
  br label %done, !dbg !189

if.end:                                           ; preds = %again
  %1 = load i32, ptr %n.addr, align 4, !dbg !190
  %rem = srem i32 %1, 2, !dbg !191
  %tobool = icmp ne i32 %rem, 0, !dbg !191
  br i1 %tobool, label %cond.true, label %cond.false, !dbg !190

cond.true:                                        ; preds = %if.end
  %2 = load i32, ptr %n.addr, align 4, !dbg !192
  %mul = mul nsw i32 3, %2, !dbg !193
  %add = add nsw i32 %mul, 1, !dbg !194
  br label %cond.end, !dbg !190

cond.false:                                       ; preds = %if.end
  %3 = load i32, ptr %n.addr, align 4, !dbg !195
  %div = sdiv i32 %3, 2, !dbg !196
  br label %cond.end, !dbg !190

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi i32 [ %add, %cond.true ], [ %div, %cond.false ], !dbg !190
  store i32 %cond, ptr %n.addr, align 4, !dbg !197
  %4 = load i32, ptr %steps, align 4, !dbg !198
  %inc = add nsw i32 %4, 1, !dbg !198
  store i32 %inc, ptr %steps, align 4, !dbg !198
  br label %again, !dbg !199

done:                                             ; preds = %if.then
    #dbg_label(!200, !201)
  %5 = load i32, ptr %steps, align 4, !dbg !202
  ret i32 %5, !dbg !203
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @interpret(ptr noundef %program) #0 !dbg !2 {
entry:
  %program.addr = alloca ptr, align 8
  %value = alloca i32, align 4
  store ptr %program, ptr %program.addr, align 8
    #dbg_declare(ptr %program.addr, !204, !DIExpression(), !205)
    #dbg_declare(ptr %value, !206, !DIExpression(), !207)
  store i32 0, ptr %value, align 4, !dbg !207
  %0 = load ptr, ptr %program.addr, align 8, !dbg !208
  %incdec.ptr = getelementptr inbounds nuw i8, ptr %0, i32 1, !dbg !208
  store ptr %incdec.ptr, ptr %program.addr, align 8, !dbg !208
  %1 = load i8, ptr %0, align 1, !dbg !209
  %conv = sext i8 %1 to i32, !dbg !209
  %sub = sub nsw i32 %conv, 48, !dbg !210
  %idxprom = sext i32 %sub to i64, !dbg !211
  %arrayidx = getelementptr inbounds [3 x ptr], ptr @interpret.actions, i64 0, i64 %idxprom, !dbg !211
  %2 = load ptr, ptr %arrayidx, align 8, !dbg !211
  br label %indirectgoto, !dbg !212

add:                                              ; preds = %indirectgoto
    #dbg_label(!213, !214)
  %3 = load i32, ptr %value, align 4, !dbg !215
  %add1 = add nsw i32 %3, 1, !dbg !215
  store i32 %add1, ptr %value, align 4, !dbg !215
  %4 = load ptr, ptr %program.addr, align 8, !dbg !216
  %incdec.ptr2 = getelementptr inbounds nuw i8, ptr %4, i32 1, !dbg !216
  store ptr %incdec.ptr2, ptr %program.addr, align 8, !dbg !216
  %5 = load i8, ptr %4, align 1, !dbg !217
  %conv3 = sext i8 %5 to i32, !dbg !217
  %sub4 = sub nsw i32 %conv3, 48, !dbg !218
  %idxprom5 = sext i32 %sub4 to i64, !dbg !219
  %arrayidx6 = getelementptr inbounds [3 x ptr], ptr @interpret.actions, i64 0, i64 %idxprom5, !dbg !219
  %6 = load ptr, ptr %arrayidx6, align 8, !dbg !219
  br label %indirectgoto, !dbg !220

twice:                                            ; preds = %indirectgoto
    #dbg_label(!221, !222)
  %7 = load i32, ptr %value, align 4, !dbg !223
  %mul = mul nsw i32 %7, 2, !dbg !223
  store i32 %mul, ptr %value, align 4, !dbg !223
  %8 = load ptr, ptr %program.addr, align 8, !dbg !224
  %incdec.ptr7 = getelementptr inbounds nuw i8, ptr %8, i32 1, !dbg !224
  store ptr %incdec.ptr7, ptr %program.addr, align 8, !dbg !224
  %9 = load i8, ptr %8, align 1, !dbg !225
  %conv8 = sext i8 %9 to i32, !dbg !225
  %sub9 = sub nsw i32 %conv8, 48, !dbg !226
  %idxprom10 = sext i32 %sub9 to i64, !dbg !227
  %arrayidx11 = getelementptr inbounds [3 x ptr], ptr @interpret.actions, i64 0, i64 %idxprom10, !dbg !227
  %10 = load ptr, ptr %arrayidx11, align 8, !dbg !227
  br label %indirectgoto, !dbg !228

stop:                                             ; preds = %indirectgoto
    #dbg_label(!229, !230)
  %11 = load i32, ptr %value, align 4, !dbg !231
  ret i32 %11, !dbg !232

indirectgoto:                                     ; preds = %twice, %add, %entry
  %indirect.goto.dest = phi ptr [ %2, %entry ], [ %6, %add ], [ %10, %twice ]
  indirectbr ptr %indirect.goto.dest, [label %stop, label %add, label %twice]
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @folded(i32 noundef %x) #0 !dbg !233 {
entry:
  %x.addr = alloca i32, align 4
  store i32 %x, ptr %x.addr, align 4
    #dbg_declare(ptr %x.addr, !234, !DIExpression(), !235)
  %0 = load i32, ptr %x.addr, align 4, !dbg !236
  %add = add nsw i32 %0, 4, !dbg !236
  store i32 %add, ptr %x.addr, align 4, !dbg !236
  br label %while.body, !dbg !238

while.body:                                       ; preds = %entry, %if.end
  %1 = load i32, ptr %x.addr, align 4, !dbg !239
  %inc = add nsw i32 %1, 1, !dbg !239
  store i32 %inc, ptr %x.addr, align 4, !dbg !239
  %cmp = icmp sgt i32 %inc, 6, !dbg !242
  br i1 %cmp, label %if.then, label %if.end, !dbg !242

if.then:                                          ; preds = %while.body
  br label %while.end, !dbg !243

if.end:                                           ; preds = %while.body
  br label %while.body, !dbg !238, !llvm.loop !244

while.end:                                        ; preds = %if.then
  %2 = load i32, ptr %x.addr, align 4, !dbg !246
  ret i32 %2, !dbg !247
}

; Function Attrs: noinline nounwind optnone uwtable
define dso_local i32 @main() #0 !dbg !248 {
entry:
  %retval = alloca i32, align 4
  %limits = alloca %struct.range, align 4
  %values = alloca [5 x i32], align 16
  %total = alloca i32, align 4
  store i32 0, ptr %retval, align 4
    #dbg_declare(ptr %limits, !251, !DIExpression(), !252)
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %limits, ptr align 4 @__const.main.limits, i64 8, i1 false), !dbg !252
    #dbg_declare(ptr %values, !253, !DIExpression(), !255)
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %values, ptr align 16 @__const.main.values, i64 20, i1 false), !dbg !255
    #dbg_declare(ptr %total, !256, !DIExpression(), !257)
  %call = call i32 @clamp(i32 noundef 12, ptr noundef %limits), !dbg !258
  store i32 %call, ptr %total, align 4, !dbg !257
  %arraydecay = getelementptr inbounds [5 x i32], ptr %values, i64 0, i64 0, !dbg !259
  %call1 = call i32 @sum_positive(ptr noundef %arraydecay, i32 noundef 5), !dbg !260
  %0 = load i32, ptr %total, align 4, !dbg !261
  %add = add nsw i32 %0, %call1, !dbg !261
  store i32 %add, ptr %total, align 4, !dbg !261
  %call2 = call i32 @gcd(i32 noundef 12, i32 noundef 18), !dbg !262
  %1 = load i32, ptr %total, align 4, !dbg !263
  %add3 = add nsw i32 %1, %call2, !dbg !263
  store i32 %add3, ptr %total, align 4, !dbg !263
  %call4 = call i32 @digits(i32 noundef 120), !dbg !264
  %2 = load i32, ptr %total, align 4, !dbg !265
  %add5 = add nsw i32 %2, %call4, !dbg !265
  store i32 %add5, ptr %total, align 4, !dbg !265
  %call6 = call i32 @score(i32 noundef 1), !dbg !266
  %call7 = call i32 @score(i32 noundef 500), !dbg !267
  %add8 = add nsw i32 %call6, %call7, !dbg !268
  %3 = load i32, ptr %total, align 4, !dbg !269
  %add9 = add nsw i32 %3, %add8, !dbg !269
  store i32 %add9, ptr %total, align 4, !dbg !269
  %call10 = call i32 @collatz(i32 noundef 4), !dbg !270
  %4 = load i32, ptr %total, align 4, !dbg !271
  %add11 = add nsw i32 %4, %call10, !dbg !271
  store i32 %add11, ptr %total, align 4, !dbg !271
  %call12 = call i32 @interpret(ptr noundef @.str), !dbg !272
  %5 = load i32, ptr %total, align 4, !dbg !273
  %add13 = add nsw i32 %5, %call12, !dbg !273
  store i32 %add13, ptr %total, align 4, !dbg !273
  %call14 = call i32 @folded(i32 noundef 1), !dbg !274
  %6 = load i32, ptr %total, align 4, !dbg !275
  %add15 = add nsw i32 %6, %call14, !dbg !275
  store i32 %add15, ptr %total, align 4, !dbg !275
  %7 = load i32, ptr %total, align 4, !dbg !276
  %call16 = call i32 (ptr, ...) @printf(ptr noundef @.str.1, i32 noundef %7), !dbg !277
  ret i32 0, !dbg !278
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #1

declare i32 @printf(ptr noundef, ...) #2

attributes #0 = { noinline nounwind optnone uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!10}
!llvm.module.flags = !{!28, !29, !30, !31, !32, !33, !34}
!llvm.ident = !{!35}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "actions", scope: !2, file: !3, line: 77, type: !23, isLocal: true, isDefinition: true)
!2 = distinct !DISubprogram(name: "interpret", scope: !3, file: !3, line: 76, type: !4, scopeLine: 76, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !10, retainedNodes: !22)
!3 = !DIFile(filename: "statements.c", directory: ".", checksumkind: CSK_MD5, checksum: "17e5e5a6a25464e95569db48d3f2e084")
!4 = !DISubroutineType(types: !5)
!5 = !{!6, !7}
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !8, size: 64)
!8 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !9)
!9 = !DIBasicType(name: "char", size: 8, encoding: DW_ATE_signed_char)
!10 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, globals: !11, splitDebugInlining: false, nameTableKind: None)
!11 = !{!0, !12, !17}
!12 = !DIGlobalVariableExpression(var: !13, expr: !DIExpression())
!13 = distinct !DIGlobalVariable(scope: null, file: !3, line: 111, type: !14, isLocal: true, isDefinition: true)
!14 = !DICompositeType(tag: DW_TAG_array_type, baseType: !9, size: 40, elements: !15)
!15 = !{!16}
!16 = !DISubrange(count: 5)
!17 = !DIGlobalVariableExpression(var: !18, expr: !DIExpression())
!18 = distinct !DIGlobalVariable(scope: null, file: !3, line: 113, type: !19, isLocal: true, isDefinition: true)
!19 = !DICompositeType(tag: DW_TAG_array_type, baseType: !9, size: 80, elements: !20)
!20 = !{!21}
!21 = !DISubrange(count: 10)
!22 = !{}
!23 = !DICompositeType(tag: DW_TAG_array_type, baseType: !24, size: 192, elements: !26)
!24 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !25)
!25 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!26 = !{!27}
!27 = !DISubrange(count: 3)
!28 = !{i32 7, !"Dwarf Version", i32 5}
!29 = !{i32 2, !"Debug Info Version", i32 3}
!30 = !{i32 1, !"wchar_size", i32 4}
!31 = !{i32 8, !"PIC Level", i32 2}
!32 = !{i32 7, !"PIE Level", i32 2}
!33 = !{i32 7, !"uwtable", i32 2}
!34 = !{i32 7, !"frame-pointer", i32 2}
!35 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!36 = distinct !DISubprogram(name: "clamp", scope: !3, file: !3, line: 6, type: !37, scopeLine: 6, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !10, retainedNodes: !22)
!37 = !DISubroutineType(types: !38)
!38 = !{!6, !6, !39}
!39 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !40, size: 64)
!40 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !41)
!41 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "range", file: !3, line: 4, size: 64, elements: !42)
!42 = !{!43, !44}
!43 = !DIDerivedType(tag: DW_TAG_member, name: "low", scope: !41, file: !3, line: 4, baseType: !6, size: 32)
!44 = !DIDerivedType(tag: DW_TAG_member, name: "high", scope: !41, file: !3, line: 4, baseType: !6, size: 32, offset: 32)
!45 = !DILocalVariable(name: "x", arg: 1, scope: !36, file: !3, line: 6, type: !6)
!46 = !DILocation(line: 6, column: 15, scope: !36)
!47 = !DILocalVariable(name: "limits", arg: 2, scope: !36, file: !3, line: 6, type: !39)
!48 = !DILocation(line: 6, column: 38, scope: !36)
!49 = !DILocation(line: 7, column: 7, scope: !50)
!50 = distinct !DILexicalBlock(scope: !36, file: !3, line: 7, column: 7)
!51 = !DILocation(line: 7, column: 11, scope: !50)
!52 = !DILocation(line: 7, column: 19, scope: !50)
!53 = !DILocation(line: 7, column: 9, scope: !50)
!54 = !DILocation(line: 8, column: 12, scope: !50)
!55 = !DILocation(line: 8, column: 20, scope: !50)
!56 = !DILocation(line: 8, column: 5, scope: !50)
!57 = !DILocation(line: 9, column: 12, scope: !58)
!58 = distinct !DILexicalBlock(scope: !50, file: !3, line: 9, column: 12)
!59 = !DILocation(line: 9, column: 16, scope: !58)
!60 = !DILocation(line: 9, column: 24, scope: !58)
!61 = !DILocation(line: 9, column: 14, scope: !58)
!62 = !DILocation(line: 10, column: 9, scope: !58)
!63 = !DILocation(line: 10, column: 17, scope: !58)
!64 = !DILocation(line: 10, column: 7, scope: !58)
!65 = !DILocation(line: 10, column: 5, scope: !58)
!66 = !DILocation(line: 11, column: 10, scope: !36)
!67 = !DILocation(line: 11, column: 3, scope: !36)
!68 = !DILocation(line: 12, column: 1, scope: !36)
!69 = distinct !DISubprogram(name: "sum_positive", scope: !3, file: !3, line: 14, type: !70, scopeLine: 14, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !10, retainedNodes: !22)
!70 = !DISubroutineType(types: !71)
!71 = !{!6, !72, !6}
!72 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !73, size: 64)
!73 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !6)
!74 = !DILocalVariable(name: "values", arg: 1, scope: !69, file: !3, line: 14, type: !72)
!75 = !DILocation(line: 14, column: 29, scope: !69)
!76 = !DILocalVariable(name: "count", arg: 2, scope: !69, file: !3, line: 14, type: !6)
!77 = !DILocation(line: 14, column: 41, scope: !69)
!78 = !DILocalVariable(name: "sum", scope: !69, file: !3, line: 15, type: !6)
!79 = !DILocation(line: 15, column: 7, scope: !69)
!80 = !DILocalVariable(name: "i", scope: !81, file: !3, line: 16, type: !6)
!81 = distinct !DILexicalBlock(scope: !69, file: !3, line: 16, column: 3)
!82 = !DILocation(line: 16, column: 12, scope: !81)
!83 = !DILocation(line: 16, column: 8, scope: !81)
!84 = !DILocation(line: 16, column: 19, scope: !85)
!85 = distinct !DILexicalBlock(scope: !81, file: !3, line: 16, column: 3)
!86 = !DILocation(line: 16, column: 23, scope: !85)
!87 = !DILocation(line: 16, column: 21, scope: !85)
!88 = !DILocation(line: 16, column: 3, scope: !81)
!89 = !DILocation(line: 17, column: 9, scope: !90)
!90 = distinct !DILexicalBlock(scope: !91, file: !3, line: 17, column: 9)
!91 = distinct !DILexicalBlock(scope: !85, file: !3, line: 16, column: 35)
!92 = !DILocation(line: 17, column: 16, scope: !90)
!93 = !DILocation(line: 17, column: 19, scope: !90)
!94 = !DILocation(line: 18, column: 7, scope: !90)
!95 = !DILocation(line: 19, column: 9, scope: !96)
!96 = distinct !DILexicalBlock(scope: !91, file: !3, line: 19, column: 9)
!97 = !DILocation(line: 19, column: 16, scope: !96)
!98 = !DILocation(line: 19, column: 19, scope: !96)
!99 = !DILocation(line: 20, column: 7, scope: !96)
!100 = !DILocation(line: 21, column: 12, scope: !91)
!101 = !DILocation(line: 21, column: 19, scope: !91)
!102 = !DILocation(line: 21, column: 9, scope: !91)
!103 = !DILocation(line: 22, column: 3, scope: !91)
!104 = !DILocation(line: 16, column: 31, scope: !85)
!105 = !DILocation(line: 16, column: 3, scope: !85)
!106 = distinct !{!106, !88, !107, !108}
!107 = !DILocation(line: 22, column: 3, scope: !81)
!108 = !{!"llvm.loop.mustprogress"}
!109 = !DILocation(line: 23, column: 10, scope: !69)
!110 = !DILocation(line: 23, column: 3, scope: !69)
!111 = distinct !DISubprogram(name: "gcd", scope: !3, file: !3, line: 26, type: !112, scopeLine: 26, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !10, retainedNodes: !22)
!112 = !DISubroutineType(types: !113)
!113 = !{!6, !6, !6}
!114 = !DILocalVariable(name: "a", arg: 1, scope: !111, file: !3, line: 26, type: !6)
!115 = !DILocation(line: 26, column: 13, scope: !111)
!116 = !DILocalVariable(name: "b", arg: 2, scope: !111, file: !3, line: 26, type: !6)
!117 = !DILocation(line: 26, column: 20, scope: !111)
!118 = !DILocation(line: 27, column: 3, scope: !111)
!119 = !DILocation(line: 27, column: 10, scope: !111)
!120 = !DILocation(line: 27, column: 12, scope: !111)
!121 = !DILocalVariable(name: "rest", scope: !122, file: !3, line: 28, type: !6)
!122 = distinct !DILexicalBlock(scope: !111, file: !3, line: 27, column: 18)
!123 = !DILocation(line: 28, column: 9, scope: !122)
!124 = !DILocation(line: 28, column: 16, scope: !122)
!125 = !DILocation(line: 28, column: 20, scope: !122)
!126 = !DILocation(line: 28, column: 18, scope: !122)
!127 = !DILocation(line: 29, column: 9, scope: !122)
!128 = !DILocation(line: 29, column: 7, scope: !122)
!129 = !DILocation(line: 30, column: 9, scope: !122)
!130 = !DILocation(line: 30, column: 7, scope: !122)
!131 = distinct !{!131, !118, !132, !108}
!132 = !DILocation(line: 31, column: 3, scope: !111)
!133 = !DILocation(line: 32, column: 10, scope: !111)
!134 = !DILocation(line: 32, column: 3, scope: !111)
!135 = distinct !DISubprogram(name: "digits", scope: !3, file: !3, line: 35, type: !136, scopeLine: 35, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !10, retainedNodes: !22)
!136 = !DISubroutineType(types: !137)
!137 = !{!6, !6}
!138 = !DILocalVariable(name: "n", arg: 1, scope: !135, file: !3, line: 35, type: !6)
!139 = !DILocation(line: 35, column: 16, scope: !135)
!140 = !DILocalVariable(name: "count", scope: !135, file: !3, line: 36, type: !6)
!141 = !DILocation(line: 36, column: 7, scope: !135)
!142 = !DILocation(line: 37, column: 3, scope: !135)
!143 = !DILocation(line: 38, column: 10, scope: !144)
!144 = distinct !DILexicalBlock(scope: !135, file: !3, line: 37, column: 6)
!145 = !DILocation(line: 39, column: 7, scope: !144)
!146 = !DILocation(line: 40, column: 3, scope: !144)
!147 = !DILocation(line: 40, column: 12, scope: !135)
!148 = !DILocation(line: 40, column: 14, scope: !135)
!149 = !DILocation(line: 40, column: 18, scope: !135)
!150 = !DILocation(line: 40, column: 21, scope: !135)
!151 = !DILocation(line: 40, column: 27, scope: !135)
!152 = !DILocation(line: 0, scope: !135)
!153 = distinct !{!153, !142, !154, !108}
!154 = !DILocation(line: 40, column: 31, scope: !135)
!155 = !DILocation(line: 41, column: 10, scope: !135)
!156 = !DILocation(line: 41, column: 3, scope: !135)
!157 = distinct !DISubprogram(name: "score", scope: !3, file: !3, line: 44, type: !136, scopeLine: 44, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !10, retainedNodes: !22)
!158 = !DILocalVariable(name: "roll", arg: 1, scope: !157, file: !3, line: 44, type: !6)
!159 = !DILocation(line: 44, column: 15, scope: !157)
!160 = !DILocalVariable(name: "points", scope: !157, file: !3, line: 45, type: !6)
!161 = !DILocation(line: 45, column: 7, scope: !157)
!162 = !DILocation(line: 46, column: 11, scope: !157)
!163 = !DILocation(line: 46, column: 3, scope: !157)
!164 = !DILocation(line: 48, column: 12, scope: !165)
!165 = distinct !DILexicalBlock(scope: !157, file: !3, line: 46, column: 17)
!166 = !DILocation(line: 48, column: 5, scope: !165)
!167 = !DILocation(line: 50, column: 12, scope: !165)
!168 = !DILocation(line: 51, column: 5, scope: !165)
!169 = !DILocation(line: 53, column: 12, scope: !165)
!170 = !DILocation(line: 54, column: 5, scope: !165)
!171 = !DILocation(line: 56, column: 12, scope: !165)
!172 = !DILocation(line: 57, column: 5, scope: !165)
!173 = !DILocation(line: 56, column: 5, scope: !165)
!174 = !DILocation(line: 59, column: 12, scope: !165)
!175 = !DILocation(line: 60, column: 3, scope: !165)
!176 = !DILocation(line: 61, column: 10, scope: !157)
!177 = !DILocation(line: 61, column: 3, scope: !157)
!178 = distinct !DISubprogram(name: "collatz", scope: !3, file: !3, line: 64, type: !136, scopeLine: 64, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !10, retainedNodes: !22)
!179 = !DILocalVariable(name: "n", arg: 1, scope: !178, file: !3, line: 64, type: !6)
!180 = !DILocation(line: 64, column: 17, scope: !178)
!181 = !DILocalVariable(name: "steps", scope: !178, file: !3, line: 65, type: !6)
!182 = !DILocation(line: 65, column: 7, scope: !178)
!183 = !DILocation(line: 65, column: 3, scope: !178)
!184 = !DILabel(scope: !178, name: "again", file: !3, line: 66, column: 1)
!185 = !DILocation(line: 66, column: 1, scope: !178)
!186 = !DILocation(line: 67, column: 7, scope: !187)
!187 = distinct !DILexicalBlock(scope: !178, file: !3, line: 67, column: 7)
!188 = !DILocation(line: 67, column: 9, scope: !187)
!189 = !DILocation(line: 68, column: 5, scope: !187)
!190 = !DILocation(line: 69, column: 7, scope: !178)
!191 = !DILocation(line: 69, column: 9, scope: !178)
!192 = !DILocation(line: 69, column: 19, scope: !178)
!193 = !DILocation(line: 69, column: 17, scope: !178)
!194 = !DILocation(line: 69, column: 21, scope: !178)
!195 = !DILocation(line: 69, column: 27, scope: !178)
!196 = !DILocation(line: 69, column: 29, scope: !178)
!197 = !DILocation(line: 69, column: 5, scope: !178)
!198 = !DILocation(line: 70, column: 8, scope: !178)
!199 = !DILocation(line: 71, column: 3, scope: !178)
!200 = !DILabel(scope: !178, name: "done", file: !3, line: 72, column: 1)
!201 = !DILocation(line: 72, column: 1, scope: !178)
!202 = !DILocation(line: 73, column: 10, scope: !178)
!203 = !DILocation(line: 73, column: 3, scope: !178)
!204 = !DILocalVariable(name: "program", arg: 1, scope: !2, file: !3, line: 76, type: !7)
!205 = !DILocation(line: 76, column: 27, scope: !2)
!206 = !DILocalVariable(name: "value", scope: !2, file: !3, line: 78, type: !6)
!207 = !DILocation(line: 78, column: 7, scope: !2)
!208 = !DILocation(line: 79, column: 25, scope: !2)
!209 = !DILocation(line: 79, column: 17, scope: !2)
!210 = !DILocation(line: 79, column: 28, scope: !2)
!211 = !DILocation(line: 79, column: 9, scope: !2)
!212 = !DILocation(line: 79, column: 3, scope: !2)
!213 = !DILabel(scope: !2, name: "add", file: !3, line: 80, column: 1)
!214 = !DILocation(line: 80, column: 1, scope: !2)
!215 = !DILocation(line: 81, column: 9, scope: !2)
!216 = !DILocation(line: 82, column: 25, scope: !2)
!217 = !DILocation(line: 82, column: 17, scope: !2)
!218 = !DILocation(line: 82, column: 28, scope: !2)
!219 = !DILocation(line: 82, column: 9, scope: !2)
!220 = !DILocation(line: 82, column: 3, scope: !2)
!221 = !DILabel(scope: !2, name: "twice", file: !3, line: 83, column: 1)
!222 = !DILocation(line: 83, column: 1, scope: !2)
!223 = !DILocation(line: 84, column: 9, scope: !2)
!224 = !DILocation(line: 85, column: 25, scope: !2)
!225 = !DILocation(line: 85, column: 17, scope: !2)
!226 = !DILocation(line: 85, column: 28, scope: !2)
!227 = !DILocation(line: 85, column: 9, scope: !2)
!228 = !DILocation(line: 85, column: 3, scope: !2)
!229 = !DILabel(scope: !2, name: "stop", file: !3, line: 86, column: 1)
!230 = !DILocation(line: 86, column: 1, scope: !2)
!231 = !DILocation(line: 87, column: 10, scope: !2)
!232 = !DILocation(line: 87, column: 3, scope: !2)
!233 = distinct !DISubprogram(name: "folded", scope: !3, file: !3, line: 90, type: !136, scopeLine: 90, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !10, retainedNodes: !22)
!234 = !DILocalVariable(name: "x", arg: 1, scope: !233, file: !3, line: 90, type: !6)
!235 = !DILocation(line: 90, column: 16, scope: !233)
!236 = !DILocation(line: 92, column: 7, scope: !237)
!237 = distinct !DILexicalBlock(scope: !233, file: !3, line: 91, column: 7)
!238 = !DILocation(line: 95, column: 3, scope: !233)
!239 = !DILocation(line: 96, column: 9, scope: !240)
!240 = distinct !DILexicalBlock(scope: !241, file: !3, line: 96, column: 9)
!241 = distinct !DILexicalBlock(scope: !233, file: !3, line: 95, column: 13)
!242 = !DILocation(line: 96, column: 13, scope: !240)
!243 = !DILocation(line: 97, column: 7, scope: !240)
!244 = distinct !{!244, !238, !245}
!245 = !DILocation(line: 98, column: 3, scope: !233)
!246 = !DILocation(line: 99, column: 10, scope: !233)
!247 = !DILocation(line: 99, column: 3, scope: !233)
!248 = distinct !DISubprogram(name: "main", scope: !3, file: !3, line: 102, type: !249, scopeLine: 102, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, unit: !10, retainedNodes: !22)
!249 = !DISubroutineType(types: !250)
!250 = !{!6}
!251 = !DILocalVariable(name: "limits", scope: !248, file: !3, line: 103, type: !41)
!252 = !DILocation(line: 103, column: 16, scope: !248)
!253 = !DILocalVariable(name: "values", scope: !248, file: !3, line: 104, type: !254)
!254 = !DICompositeType(tag: DW_TAG_array_type, baseType: !6, size: 160, elements: !15)
!255 = !DILocation(line: 104, column: 7, scope: !248)
!256 = !DILocalVariable(name: "total", scope: !248, file: !3, line: 105, type: !6)
!257 = !DILocation(line: 105, column: 7, scope: !248)
!258 = !DILocation(line: 105, column: 15, scope: !248)
!259 = !DILocation(line: 106, column: 25, scope: !248)
!260 = !DILocation(line: 106, column: 12, scope: !248)
!261 = !DILocation(line: 106, column: 9, scope: !248)
!262 = !DILocation(line: 107, column: 12, scope: !248)
!263 = !DILocation(line: 107, column: 9, scope: !248)
!264 = !DILocation(line: 108, column: 12, scope: !248)
!265 = !DILocation(line: 108, column: 9, scope: !248)
!266 = !DILocation(line: 109, column: 12, scope: !248)
!267 = !DILocation(line: 109, column: 23, scope: !248)
!268 = !DILocation(line: 109, column: 21, scope: !248)
!269 = !DILocation(line: 109, column: 9, scope: !248)
!270 = !DILocation(line: 110, column: 12, scope: !248)
!271 = !DILocation(line: 110, column: 9, scope: !248)
!272 = !DILocation(line: 111, column: 12, scope: !248)
!273 = !DILocation(line: 111, column: 9, scope: !248)
!274 = !DILocation(line: 112, column: 12, scope: !248)
!275 = !DILocation(line: 112, column: 9, scope: !248)
!276 = !DILocation(line: 113, column: 24, scope: !248)
!277 = !DILocation(line: 113, column: 3, scope: !248)
!278 = !DILocation(line: 114, column: 3, scope: !248)
