;; Stands in for `memory.copy`, for which engines leave wasm. That costs more than a short copy does,
;; and SEAL's samplers copy four or six random bytes for every coefficient.
(module
  (memory (export "memory") 1)
  (func (export "copy") (param $to i32) (param $from i32) (param $count i32)
    (local $last i32) (local $lastWord i32)
    ;; From 4 to 8 bytes are two words, which may overlap. Both are read before either is written.
    (if (i32.le_u (local.tee $last (i32.sub (local.get $count) (i32.const 4))) (i32.const 4))
      (then
        (local.set $lastWord (i32.load (i32.add (local.get $from) (local.get $last))))
        (i32.store (local.get $to) (i32.load (local.get $from)))
        (i32.store (i32.add (local.get $to) (local.get $last)) (local.get $lastWord)))
      (else (memory.copy (local.get $to) (local.get $from) (local.get $count))))))
