; The pointer is into a global, whose size the module gives.
@table = global [16 x i8] zeroinitializer

define i8 @src(ptr noundef %p, i64 noundef %i) {
  %at = getelementptr inbounds i8, ptr @table, i64 %i
  store i8 1, ptr %at
  store i8 2, ptr %p
  %v = load i8, ptr %at
  ret i8 %v
}

define i8 @tgt(ptr noundef %p, i64 noundef %i) {
  %at = getelementptr inbounds i8, ptr @table, i64 %i
  store i8 1, ptr %at
  store i8 2, ptr %p
  ret i8 1
}
