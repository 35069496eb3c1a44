; A speculatable callee has no undefined behaviour.
; EXPECT --endian little: not refuted
declare noundef i8 @a(i8) speculatable memory(none) nounwind willreturn
define i8 @src(i1 noundef %c, i8 noundef %x) {
  
  br i1 %c, label %t, label %e
  t:
  %v = call i8 @a(i8 %x)
  ret i8 %v
  e:
  ret i8 0
  }
define i8 @tgt(i1 noundef %c, i8 noundef %x) {
  %v = call i8 @a(i8 %x)
  br i1 %c, label %t, label %e
  t:
  
  ret i8 %v
  e:
  ret i8 0
  }

