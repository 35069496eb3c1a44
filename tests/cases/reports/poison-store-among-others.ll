; Both stores write poison in the target, but only the first differs from the source.
@a = global i8 0
@b = global i8 0

define void @src() {
  store i8 0, ptr @a
  store i8 poison, ptr @b
  ret void
}

define void @tgt() {
  %wraps = add nuw i8 255, 1
  store i8 %wraps, ptr @a
  store i8 poison, ptr @b
  ret void
}
