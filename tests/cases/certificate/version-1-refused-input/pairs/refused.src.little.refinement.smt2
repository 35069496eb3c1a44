; From the modules with SHA-256 60eba2b92664cd8da1622da3fd61fdbceac09ed5a7d4a70559805a7b2f36ff3e and 60eba2b92664cd8da1622da3fd61fdbceac09ed5a7d4a70559805a7b2f36ff3e
; Does @tgt refine @src? It does if this is unsat.
; Byte order: Little. Padding: Poison, at Any. vscale: 1.
; The assertions say that the source is defined, and that the target is not or gives something else,
; whatever the source chooses.
(set-info :smt-lib-version 2.6)
(set-logic BV)
(declare-fun s6 () (_ BitVec 1)) ; %x, lane 0: Poison
(declare-fun s7 () (_ BitVec 1)) ; %x, lane 0: Undef
; for all s9: choice of Src: undef
(declare-fun s8 () (_ BitVec 8)) ; %x, lane 0: Bits
(declare-fun s12 () (_ BitVec 8)) ; choice of Tgt: undef
(define-fun t3 () Bool (or (= s6 #b1) false))
(define-fun t4 () Bool (or t3 false))
(define-fun t5 () Bool (not t3))
(define-fun t6 () Bool (and t4 t5))
(define-fun t7 () Bool (and t6 true))
(define-fun t15 () (_ BitVec 8) (ite (= s7 #b1) s12 s8))
(define-fun t17 () (_ BitVec 8) (bvshl t15 #x01))
(assert true)
(assert (forall ((s9 (_ BitVec 8)))
  (let ((t11 (ite (= s7 #b1) s9 s8)))
  (let ((t13 (bvmul t11 #x02)))
  (let ((t18 (= t13 t17)))
  (let ((t19 (not t18)))
  (let ((t20 (or t19 false)))
  (let ((t21 (and t20 t5)))
  (let ((t22 (and t21 true)))
  (let ((t23 (or t7 t22)))
  t23))))))))))
(check-sat)
(exit)
