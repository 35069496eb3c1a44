; Terms of a float reduction are counted in 64 bits, which 64 doublings would wrap around.
; EXPECT --endian little: not proved
define float @src(ptr noundef %p, i64 noundef %k, float noundef %a, ptr noalias noundef %q) {
e:

br label %l
l:
%i = phi i64 [0,%e],[%j,%l]
%s = phi float [%a,%e],[%n,%l]
%g = getelementptr inbounds float, ptr %p, i64 %i
%x = load float, ptr %g, !noundef !{}
%n = fadd reassoc float %s, %x
%j = add nuw nsw i64 %i, 1
%c = icmp ult i64 %j, %k
br i1 %c, label %l, label %o
o:
ret float %n
}
define float @tgt(ptr noundef %p, i64 noundef %k, float noundef %a, ptr noalias noundef %q) {
e:

br label %l
l:
%i = phi i64 [0,%e],[%j,%l]
%s = phi float [%a,%e],[%n,%l]
%g = getelementptr inbounds float, ptr %p, i64 %i
%x = load float, ptr %g, !noundef !{}
%d1 = fadd reassoc float %x, %x
%d2 = fadd reassoc float %d1, %d1
%d3 = fadd reassoc float %d2, %d2
%d4 = fadd reassoc float %d3, %d3
%d5 = fadd reassoc float %d4, %d4
%d6 = fadd reassoc float %d5, %d5
%d7 = fadd reassoc float %d6, %d6
%d8 = fadd reassoc float %d7, %d7
%d9 = fadd reassoc float %d8, %d8
%d10 = fadd reassoc float %d9, %d9
%d11 = fadd reassoc float %d10, %d10
%d12 = fadd reassoc float %d11, %d11
%d13 = fadd reassoc float %d12, %d12
%d14 = fadd reassoc float %d13, %d13
%d15 = fadd reassoc float %d14, %d14
%d16 = fadd reassoc float %d15, %d15
%d17 = fadd reassoc float %d16, %d16
%d18 = fadd reassoc float %d17, %d17
%d19 = fadd reassoc float %d18, %d18
%d20 = fadd reassoc float %d19, %d19
%d21 = fadd reassoc float %d20, %d20
%d22 = fadd reassoc float %d21, %d21
%d23 = fadd reassoc float %d22, %d22
%d24 = fadd reassoc float %d23, %d23
%d25 = fadd reassoc float %d24, %d24
%d26 = fadd reassoc float %d25, %d25
%d27 = fadd reassoc float %d26, %d26
%d28 = fadd reassoc float %d27, %d27
%d29 = fadd reassoc float %d28, %d28
%d30 = fadd reassoc float %d29, %d29
%d31 = fadd reassoc float %d30, %d30
%d32 = fadd reassoc float %d31, %d31
%d33 = fadd reassoc float %d32, %d32
%d34 = fadd reassoc float %d33, %d33
%d35 = fadd reassoc float %d34, %d34
%d36 = fadd reassoc float %d35, %d35
%d37 = fadd reassoc float %d36, %d36
%d38 = fadd reassoc float %d37, %d37
%d39 = fadd reassoc float %d38, %d38
%d40 = fadd reassoc float %d39, %d39
%d41 = fadd reassoc float %d40, %d40
%d42 = fadd reassoc float %d41, %d41
%d43 = fadd reassoc float %d42, %d42
%d44 = fadd reassoc float %d43, %d43
%d45 = fadd reassoc float %d44, %d44
%d46 = fadd reassoc float %d45, %d45
%d47 = fadd reassoc float %d46, %d46
%d48 = fadd reassoc float %d47, %d47
%d49 = fadd reassoc float %d48, %d48
%d50 = fadd reassoc float %d49, %d49
%d51 = fadd reassoc float %d50, %d50
%d52 = fadd reassoc float %d51, %d51
%d53 = fadd reassoc float %d52, %d52
%d54 = fadd reassoc float %d53, %d53
%d55 = fadd reassoc float %d54, %d54
%d56 = fadd reassoc float %d55, %d55
%d57 = fadd reassoc float %d56, %d56
%d58 = fadd reassoc float %d57, %d57
%d59 = fadd reassoc float %d58, %d58
%d60 = fadd reassoc float %d59, %d59
%d61 = fadd reassoc float %d60, %d60
%d62 = fadd reassoc float %d61, %d61
%d63 = fadd reassoc float %d62, %d62
%d64 = fadd reassoc float %d63, %d63
%t = fadd reassoc float %s, %x
%n = fadd reassoc float %t, %d64
%j = add nuw nsw i64 %i, 1
%c = icmp ult i64 %j, %k
br i1 %c, label %l, label %o
o:
ret float %n
}
