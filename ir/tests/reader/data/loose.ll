; Old, loose and rare forms, all in one module.
source_filename = "a.c"
target datalayout = "E-A5"
module asm "nop"
$f = comdat any
%list = type { i32, [1 x %list]*, void (%list)* }
%hidden = type opaque
@g = internal thread_local(localexec) unnamed_addr constant %list zeroinitializer, section "s", align 8, !dbg !9
@h = external addrspace(1) global %hidden
@a = weak alias i32, getelementptr inbounds (%list, ptr @g, i32 0, i32 0)
@b = alias void (), ptr @unwinds
@v = global ptr getelementptr inbounds inrange(-8, 8) (i8, ptr @g, i64 8)

define i32 @old(i8*, i32 signext) #7 {
  %4 = bitcast i8* %0 to [4x i32]*
  load i32, i32* %4 /* unnamed */
  %s = call i32 (i8*, ...) @printf(i8* byval %0, i1 icmp eq (ptr @g, ptr null))
  br label %"a|b)"
later:
  #dbg_value(i32 %s, !3, !DIExpression(DW_OP_deref), !4)
  ret i32 %sum, !dbg !99
"a|b)":
  call void @llvm.dbg.value(metadata i32 %sum, metadata !98, metadata !DIExpression())
  %sum = add nuw nsw i32 %5, %1
  br label %later
  uselistorder i32 %1, { 1, 0 }
}

define linkonce_odr hidden fastcc void @unwinds(ptr captures(address, ret: provenance) %p) #0 comdat($f) align 2 personality ptr @old {
  %r = invoke noundef i8 @thrower() to label %ok unwind label %pad
ok:
  %pair = cmpxchg weak ptr %p, i8 %r, i8 1 syncscope("x") acq_rel monotonic, align 1
  %byte = extractvalue { i8, i1 } %pair, 0
  %old = atomicrmw volatile xchg ptr %p, i8 %byte seq_cst
  %next = va_arg ptr %p, b16
  %slot = alloca <vscale x 2 x b16>, i8 %r, align 4, addrspace("A")
  store atomic b16 %next, ptr addrspace(5) %slot release, align 2
  fence acquire
  callbr void asm sideeffect "", "!i"() to label %done [label %done]
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null
  resume { ptr, i32 } %caught
done:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %token = catchpad within %switch [ptr null]
  call void @thrower() [ "funclet"(token %token) ]
  catchret from %token to label %done
}

attributes #0 = { memory(read, argmem: write) denormal_fpenv(float: preservesign|ieee) memory(elsewhere: read) "k"="v" }
!llvm.ident = !{!4}
!4 = distinct !DILocation(scope: !DIFile(line: 1, name: "),"), line: 12, flags: A | B) ; comment
^0 = module: (path: "a.o", hash: (0, 0, 0, 0, 0))
^1 = blockcount: 3
