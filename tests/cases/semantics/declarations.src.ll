; Declarations that differ between two modules.

@t = external global i8, align 1
; REASON: a global that differs between the modules, @t
define i8 @declared_alignment_raised_unsupported() {
  %v = load i8, ptr @t, align 1
  ret i8 %v
}

declare ptr @k(i64)
; REASON: a rewrite that may rest on allocsize at a call
define void @declaration_gains_allocsize_unsupported() {
  call ptr @k(i64 1)
  ret void
}
