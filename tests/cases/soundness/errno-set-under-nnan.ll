; `nnan` does not keep the library from setting `errno`.
; EXPECT --endian little: not proved
declare double @sqrt(double)

define double @src(double noundef %x) {
  ret double %x
}

define double @tgt(double noundef %x) {
  %r = call nnan double @sqrt(double %x)
  ret double %x
}
