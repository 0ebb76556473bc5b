// Written by `cargo xtask ptx`.
index! {
"add_cf32.ptx" "add" [Complex32] {
  ADD_CF32 "argand_add_cf32" true false 768 1536 2147483647 1 4096 (n: Value(U64), x: Input(Complex32), y: Input(Complex32), out: Output(Complex32))
  ADD_CF32_STRIDED "argand_add_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex32), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in ADD_CF32_MODULE;
"add_cf64.ptx" "add" [Complex64] {
  ADD_CF64 "argand_add_cf64" true false 768 768 2147483647 1 4096 (n: Value(U64), x: Input(Complex64), y: Input(Complex64), out: Output(Complex64))
  ADD_CF64_STRIDED "argand_add_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex64), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in ADD_CF64_MODULE;
"add_cf16.ptx" "add" [ComplexF16] {
  ADD_CF16 "argand_add_cf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexF16), y: Input(ComplexF16), out: Output(ComplexF16))
  ADD_CF16_STRIDED "argand_add_cf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexF16), y_row_stride: Stride, y_column_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in ADD_CF16_MODULE;
"add_cbf16.ptx" "add" [ComplexBf16] {
  ADD_CBF16 "argand_add_cbf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexBf16), y: Input(ComplexBf16), out: Output(ComplexBf16))
  ADD_CBF16_STRIDED "argand_add_cbf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexBf16), y_row_stride: Stride, y_column_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in ADD_CBF16_MODULE;
"sub_cf32.ptx" "sub" [Complex32] {
  SUB_CF32 "argand_sub_cf32" true false 768 1536 2147483647 1 4096 (n: Value(U64), x: Input(Complex32), y: Input(Complex32), out: Output(Complex32))
  SUB_CF32_STRIDED "argand_sub_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex32), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in SUB_CF32_MODULE;
"sub_cf64.ptx" "sub" [Complex64] {
  SUB_CF64 "argand_sub_cf64" true false 768 768 2147483647 1 4096 (n: Value(U64), x: Input(Complex64), y: Input(Complex64), out: Output(Complex64))
  SUB_CF64_STRIDED "argand_sub_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex64), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in SUB_CF64_MODULE;
"sub_cf16.ptx" "sub" [ComplexF16] {
  SUB_CF16 "argand_sub_cf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexF16), y: Input(ComplexF16), out: Output(ComplexF16))
  SUB_CF16_STRIDED "argand_sub_cf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexF16), y_row_stride: Stride, y_column_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in SUB_CF16_MODULE;
"sub_cbf16.ptx" "sub" [ComplexBf16] {
  SUB_CBF16 "argand_sub_cbf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexBf16), y: Input(ComplexBf16), out: Output(ComplexBf16))
  SUB_CBF16_STRIDED "argand_sub_cbf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexBf16), y_row_stride: Stride, y_column_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in SUB_CBF16_MODULE;
"mul_cf32.ptx" "mul" [Complex32] {
  MUL_CF32 "argand_mul_cf32" true false 768 1536 2147483647 1 4096 (n: Value(U64), x: Input(Complex32), y: Input(Complex32), out: Output(Complex32))
  MUL_CF32_STRIDED "argand_mul_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex32), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in MUL_CF32_MODULE;
"mul_cf64.ptx" "mul" [Complex64] {
  MUL_CF64 "argand_mul_cf64" true false 768 768 2147483647 1 4096 (n: Value(U64), x: Input(Complex64), y: Input(Complex64), out: Output(Complex64))
  MUL_CF64_STRIDED "argand_mul_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex64), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in MUL_CF64_MODULE;
"mul_cf16.ptx" "mul" [ComplexF16] {
  MUL_CF16 "argand_mul_cf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexF16), y: Input(ComplexF16), out: Output(ComplexF16))
  MUL_CF16_STRIDED "argand_mul_cf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexF16), y_row_stride: Stride, y_column_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in MUL_CF16_MODULE;
"mul_cbf16.ptx" "mul" [ComplexBf16] {
  MUL_CBF16 "argand_mul_cbf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexBf16), y: Input(ComplexBf16), out: Output(ComplexBf16))
  MUL_CBF16_STRIDED "argand_mul_cbf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexBf16), y_row_stride: Stride, y_column_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in MUL_CBF16_MODULE;
"mul_conj_cf32.ptx" "mul_conj" [Complex32] {
  MUL_CONJ_CF32 "argand_mul_conj_cf32" true false 768 1536 2147483647 1 4096 (n: Value(U64), x: Input(Complex32), y: Input(Complex32), out: Output(Complex32))
  MUL_CONJ_CF32_STRIDED "argand_mul_conj_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex32), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in MUL_CONJ_CF32_MODULE;
"mul_conj_cf64.ptx" "mul_conj" [Complex64] {
  MUL_CONJ_CF64 "argand_mul_conj_cf64" true false 768 768 2147483647 1 4096 (n: Value(U64), x: Input(Complex64), y: Input(Complex64), out: Output(Complex64))
  MUL_CONJ_CF64_STRIDED "argand_mul_conj_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex64), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in MUL_CONJ_CF64_MODULE;
"mul_conj_cf16.ptx" "mul_conj" [ComplexF16] {
  MUL_CONJ_CF16 "argand_mul_conj_cf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexF16), y: Input(ComplexF16), out: Output(ComplexF16))
  MUL_CONJ_CF16_STRIDED "argand_mul_conj_cf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexF16), y_row_stride: Stride, y_column_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in MUL_CONJ_CF16_MODULE;
"mul_conj_cbf16.ptx" "mul_conj" [ComplexBf16] {
  MUL_CONJ_CBF16 "argand_mul_conj_cbf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexBf16), y: Input(ComplexBf16), out: Output(ComplexBf16))
  MUL_CONJ_CBF16_STRIDED "argand_mul_conj_cbf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexBf16), y_row_stride: Stride, y_column_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in MUL_CONJ_CBF16_MODULE;
"mul_real_cf32.ptx" "mul_real" [Complex32] {
  MUL_REAL_CF32 "argand_mul_real_cf32" true false 256 512 2147483647 1 4096 (n: Value(U64), x: Input(Complex32), w: Input(F32), out: Output(Complex32))
  MUL_REAL_CF32_STRIDED "argand_mul_real_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, w: Input(F32), w_row_stride: Stride, w_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in MUL_REAL_CF32_MODULE;
"mul_real_cf64.ptx" "mul_real" [Complex64] {
  MUL_REAL_CF64 "argand_mul_real_cf64" true false 256 256 2147483647 1 4096 (n: Value(U64), x: Input(Complex64), w: Input(F64), out: Output(Complex64))
  MUL_REAL_CF64_STRIDED "argand_mul_real_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, w: Input(F64), w_row_stride: Stride, w_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in MUL_REAL_CF64_MODULE;
"mul_real_cf16.ptx" "mul_real" [ComplexF16] {
  MUL_REAL_CF16 "argand_mul_real_cf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexF16), w: Input(F16), out: Output(ComplexF16))
  MUL_REAL_CF16_STRIDED "argand_mul_real_cf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, w: Input(F16), w_row_stride: Stride, w_column_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in MUL_REAL_CF16_MODULE;
"mul_real_cbf16.ptx" "mul_real" [ComplexBf16] {
  MUL_REAL_CBF16 "argand_mul_real_cbf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexBf16), w: Input(Bf16), out: Output(ComplexBf16))
  MUL_REAL_CBF16_STRIDED "argand_mul_real_cbf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, w: Input(Bf16), w_row_stride: Stride, w_column_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in MUL_REAL_CBF16_MODULE;
"neg_cf32.ptx" "neg" [Complex32] {
  NEG_CF32 "argand_neg_cf32" true false 256 512 2147483647 1 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  NEG_CF32_STRIDED "argand_neg_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in NEG_CF32_MODULE;
"neg_cf64.ptx" "neg" [Complex64] {
  NEG_CF64 "argand_neg_cf64" true false 256 256 2147483647 1 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  NEG_CF64_STRIDED "argand_neg_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in NEG_CF64_MODULE;
"neg_cf16.ptx" "neg" [ComplexF16] {
  NEG_CF16 "argand_neg_cf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexF16), out: Output(ComplexF16))
  NEG_CF16_STRIDED "argand_neg_cf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in NEG_CF16_MODULE;
"neg_cbf16.ptx" "neg" [ComplexBf16] {
  NEG_CBF16 "argand_neg_cbf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexBf16), out: Output(ComplexBf16))
  NEG_CBF16_STRIDED "argand_neg_cbf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in NEG_CBF16_MODULE;
"conj_cf32.ptx" "conj" [Complex32] {
  CONJ_CF32 "argand_conj_cf32" true false 256 512 2147483647 1 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  CONJ_CF32_STRIDED "argand_conj_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in CONJ_CF32_MODULE;
"conj_cf64.ptx" "conj" [Complex64] {
  CONJ_CF64 "argand_conj_cf64" true false 256 256 2147483647 1 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  CONJ_CF64_STRIDED "argand_conj_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in CONJ_CF64_MODULE;
"conj_cf16.ptx" "conj" [ComplexF16] {
  CONJ_CF16 "argand_conj_cf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexF16), out: Output(ComplexF16))
  CONJ_CF16_STRIDED "argand_conj_cf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in CONJ_CF16_MODULE;
"conj_cbf16.ptx" "conj" [ComplexBf16] {
  CONJ_CBF16 "argand_conj_cbf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexBf16), out: Output(ComplexBf16))
  CONJ_CBF16_STRIDED "argand_conj_cbf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in CONJ_CBF16_MODULE;
"re_cf32.ptx" "re" [Complex32] {
  RE_CF32 "argand_re_cf32" true false 256 512 16383 2 4096 (n: Value(U64), x: Input(Complex32), out: Output(F32))
  RE_CF32_STRIDED "argand_re_cf32_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(F32), out_row_stride: Stride, out_column_stride: Stride)
} in RE_CF32_MODULE;
"re_cf64.ptx" "re" [Complex64] {
  RE_CF64 "argand_re_cf64" true false 256 256 16383 2 4096 (n: Value(U64), x: Input(Complex64), out: Output(F64))
  RE_CF64_STRIDED "argand_re_cf64_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(F64), out_row_stride: Stride, out_column_stride: Stride)
} in RE_CF64_MODULE;
"re_cf16.ptx" "re" [ComplexF16] {
  RE_CF16 "argand_re_cf16" true false 256 1024 16383 2 4096 (n: Value(U64), x: Input(ComplexF16), out: Output(F16))
  RE_CF16_STRIDED "argand_re_cf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, out: Output(F16), out_row_stride: Stride, out_column_stride: Stride)
} in RE_CF16_MODULE;
"re_cbf16.ptx" "re" [ComplexBf16] {
  RE_CBF16 "argand_re_cbf16" true false 256 1024 16383 2 4096 (n: Value(U64), x: Input(ComplexBf16), out: Output(Bf16))
  RE_CBF16_STRIDED "argand_re_cbf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, out: Output(Bf16), out_row_stride: Stride, out_column_stride: Stride)
} in RE_CBF16_MODULE;
"im_cf32.ptx" "im" [Complex32] {
  IM_CF32 "argand_im_cf32" true false 256 512 16383 2 4096 (n: Value(U64), x: Input(Complex32), out: Output(F32))
  IM_CF32_STRIDED "argand_im_cf32_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(F32), out_row_stride: Stride, out_column_stride: Stride)
} in IM_CF32_MODULE;
"im_cf64.ptx" "im" [Complex64] {
  IM_CF64 "argand_im_cf64" true false 256 256 16383 2 4096 (n: Value(U64), x: Input(Complex64), out: Output(F64))
  IM_CF64_STRIDED "argand_im_cf64_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(F64), out_row_stride: Stride, out_column_stride: Stride)
} in IM_CF64_MODULE;
"im_cf16.ptx" "im" [ComplexF16] {
  IM_CF16 "argand_im_cf16" true false 256 1024 16383 2 4096 (n: Value(U64), x: Input(ComplexF16), out: Output(F16))
  IM_CF16_STRIDED "argand_im_cf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, out: Output(F16), out_row_stride: Stride, out_column_stride: Stride)
} in IM_CF16_MODULE;
"im_cbf16.ptx" "im" [ComplexBf16] {
  IM_CBF16 "argand_im_cbf16" true false 256 1024 16383 2 4096 (n: Value(U64), x: Input(ComplexBf16), out: Output(Bf16))
  IM_CBF16_STRIDED "argand_im_cbf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, out: Output(Bf16), out_row_stride: Stride, out_column_stride: Stride)
} in IM_CBF16_MODULE;
"norm_sqr_cf32.ptx" "norm_sqr" [Complex32] {
  NORM_SQR_CF32 "argand_norm_sqr_cf32" true false 256 512 16383 2 4096 (n: Value(U64), x: Input(Complex32), out: Output(F32))
  NORM_SQR_CF32_STRIDED "argand_norm_sqr_cf32_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(F32), out_row_stride: Stride, out_column_stride: Stride)
} in NORM_SQR_CF32_MODULE;
"norm_sqr_cf64.ptx" "norm_sqr" [Complex64] {
  NORM_SQR_CF64 "argand_norm_sqr_cf64" true false 256 256 16383 2 4096 (n: Value(U64), x: Input(Complex64), out: Output(F64))
  NORM_SQR_CF64_STRIDED "argand_norm_sqr_cf64_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(F64), out_row_stride: Stride, out_column_stride: Stride)
} in NORM_SQR_CF64_MODULE;
"norm_sqr_cf16.ptx" "norm_sqr" [ComplexF16] {
  NORM_SQR_CF16 "argand_norm_sqr_cf16" true false 256 1024 16383 2 4096 (n: Value(U64), x: Input(ComplexF16), out: Output(F16))
  NORM_SQR_CF16_STRIDED "argand_norm_sqr_cf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, out: Output(F16), out_row_stride: Stride, out_column_stride: Stride)
} in NORM_SQR_CF16_MODULE;
"norm_sqr_cbf16.ptx" "norm_sqr" [ComplexBf16] {
  NORM_SQR_CBF16 "argand_norm_sqr_cbf16" true false 256 1024 16383 2 4096 (n: Value(U64), x: Input(ComplexBf16), out: Output(Bf16))
  NORM_SQR_CBF16_STRIDED "argand_norm_sqr_cbf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, out: Output(Bf16), out_row_stride: Stride, out_column_stride: Stride)
} in NORM_SQR_CBF16_MODULE;
"split_cf32.ptx" "split" [Complex32] {
  SPLIT_CF32 "argand_split_cf32" true false 256 512 2147483647 1 4096 (n: Value(U64), x: Input(Complex32), re: Output(F32), im: Output(F32))
  SPLIT_CF32_STRIDED "argand_split_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, re: Output(F32), re_row_stride: Stride, re_column_stride: Stride, im: Output(F32), im_row_stride: Stride, im_column_stride: Stride)
} in SPLIT_CF32_MODULE;
"split_cf64.ptx" "split" [Complex64] {
  SPLIT_CF64 "argand_split_cf64" true false 256 256 2147483647 1 4096 (n: Value(U64), x: Input(Complex64), re: Output(F64), im: Output(F64))
  SPLIT_CF64_STRIDED "argand_split_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, re: Output(F64), re_row_stride: Stride, re_column_stride: Stride, im: Output(F64), im_row_stride: Stride, im_column_stride: Stride)
} in SPLIT_CF64_MODULE;
"split_cf16.ptx" "split" [ComplexF16] {
  SPLIT_CF16 "argand_split_cf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexF16), re: Output(F16), im: Output(F16))
  SPLIT_CF16_STRIDED "argand_split_cf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, re: Output(F16), re_row_stride: Stride, re_column_stride: Stride, im: Output(F16), im_row_stride: Stride, im_column_stride: Stride)
} in SPLIT_CF16_MODULE;
"split_cbf16.ptx" "split" [ComplexBf16] {
  SPLIT_CBF16 "argand_split_cbf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexBf16), re: Output(Bf16), im: Output(Bf16))
  SPLIT_CBF16_STRIDED "argand_split_cbf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, re: Output(Bf16), re_row_stride: Stride, re_column_stride: Stride, im: Output(Bf16), im_row_stride: Stride, im_column_stride: Stride)
} in SPLIT_CBF16_MODULE;
"join_cf32.ptx" "join" [Complex32] {
  JOIN_CF32 "argand_join_cf32" true false 256 512 2147483647 1 4096 (n: Value(U64), re: Input(F32), im: Input(F32), out: Output(Complex32))
  JOIN_CF32_STRIDED "argand_join_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), re: Input(F32), re_row_stride: Stride, re_column_stride: Stride, im: Input(F32), im_row_stride: Stride, im_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in JOIN_CF32_MODULE;
"join_cf64.ptx" "join" [Complex64] {
  JOIN_CF64 "argand_join_cf64" true false 256 256 2147483647 1 4096 (n: Value(U64), re: Input(F64), im: Input(F64), out: Output(Complex64))
  JOIN_CF64_STRIDED "argand_join_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), re: Input(F64), re_row_stride: Stride, re_column_stride: Stride, im: Input(F64), im_row_stride: Stride, im_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in JOIN_CF64_MODULE;
"join_cf16.ptx" "join" [ComplexF16] {
  JOIN_CF16 "argand_join_cf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), re: Input(F16), im: Input(F16), out: Output(ComplexF16))
  JOIN_CF16_STRIDED "argand_join_cf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), re: Input(F16), re_row_stride: Stride, re_column_stride: Stride, im: Input(F16), im_row_stride: Stride, im_column_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in JOIN_CF16_MODULE;
"join_cbf16.ptx" "join" [ComplexBf16] {
  JOIN_CBF16 "argand_join_cbf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), re: Input(Bf16), im: Input(Bf16), out: Output(ComplexBf16))
  JOIN_CBF16_STRIDED "argand_join_cbf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), re: Input(Bf16), re_row_stride: Stride, re_column_stride: Stride, im: Input(Bf16), im_row_stride: Stride, im_column_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in JOIN_CBF16_MODULE;
"swap_cf32.ptx" "swap" [Complex32] {
  SWAP_CF32 "argand_swap_cf32" true false 256 512 2147483647 1 4096 (n: Value(U64), x: Input(Complex32), y: Input(Complex32), x_out: Output(Complex32), y_out: Output(Complex32))
  SWAP_CF32_STRIDED "argand_swap_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex32), y_row_stride: Stride, y_column_stride: Stride, x_out: Output(Complex32), x_out_row_stride: Stride, x_out_column_stride: Stride, y_out: Output(Complex32), y_out_row_stride: Stride, y_out_column_stride: Stride)
} in SWAP_CF32_MODULE;
"swap_cf64.ptx" "swap" [Complex64] {
  SWAP_CF64 "argand_swap_cf64" true false 256 256 2147483647 1 4096 (n: Value(U64), x: Input(Complex64), y: Input(Complex64), x_out: Output(Complex64), y_out: Output(Complex64))
  SWAP_CF64_STRIDED "argand_swap_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex64), y_row_stride: Stride, y_column_stride: Stride, x_out: Output(Complex64), x_out_row_stride: Stride, x_out_column_stride: Stride, y_out: Output(Complex64), y_out_row_stride: Stride, y_out_column_stride: Stride)
} in SWAP_CF64_MODULE;
"swap_cf16.ptx" "swap" [ComplexF16] {
  SWAP_CF16 "argand_swap_cf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexF16), y: Input(ComplexF16), x_out: Output(ComplexF16), y_out: Output(ComplexF16))
  SWAP_CF16_STRIDED "argand_swap_cf16_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexF16), y_row_stride: Stride, y_column_stride: Stride, x_out: Output(ComplexF16), x_out_row_stride: Stride, x_out_column_stride: Stride, y_out: Output(ComplexF16), y_out_row_stride: Stride, y_out_column_stride: Stride)
} in SWAP_CF16_MODULE;
"swap_cbf16.ptx" "swap" [ComplexBf16] {
  SWAP_CBF16 "argand_swap_cbf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexBf16), y: Input(ComplexBf16), x_out: Output(ComplexBf16), y_out: Output(ComplexBf16))
  SWAP_CBF16_STRIDED "argand_swap_cbf16_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexBf16), y_row_stride: Stride, y_column_stride: Stride, x_out: Output(ComplexBf16), x_out_row_stride: Stride, x_out_column_stride: Stride, y_out: Output(ComplexBf16), y_out_row_stride: Stride, y_out_column_stride: Stride)
} in SWAP_CBF16_MODULE;
"scale_cf32.ptx" "scale" [Complex32] {
  SCALE_CF32 "argand_scale_cf32" true false 256 512 2147483647 1 4096 (n: Value(U64), alpha: Value(Complex32), x: Input(Complex32), out: Output(Complex32))
  SCALE_CF32_STRIDED "argand_scale_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(Complex32), alpha_pointer: Input(Complex32), alpha_stride: Stride, x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in SCALE_CF32_MODULE;
"scale_cf64.ptx" "scale" [Complex64] {
  SCALE_CF64 "argand_scale_cf64" true false 256 256 2147483647 1 4096 (n: Value(U64), alpha: Value(Complex64), x: Input(Complex64), out: Output(Complex64))
  SCALE_CF64_STRIDED "argand_scale_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(Complex64), alpha_pointer: Input(Complex64), alpha_stride: Stride, x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in SCALE_CF64_MODULE;
"scale_cf16.ptx" "scale" [ComplexF16] {
  SCALE_CF16 "argand_scale_cf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), alpha: Value(Complex32), x: Input(ComplexF16), out: Output(ComplexF16))
  SCALE_CF16_STRIDED "argand_scale_cf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(Complex32), alpha_pointer: Input(Complex32), alpha_stride: Stride, x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in SCALE_CF16_MODULE;
"scale_cbf16.ptx" "scale" [ComplexBf16] {
  SCALE_CBF16 "argand_scale_cbf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), alpha: Value(Complex32), x: Input(ComplexBf16), out: Output(ComplexBf16))
  SCALE_CBF16_STRIDED "argand_scale_cbf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(Complex32), alpha_pointer: Input(Complex32), alpha_stride: Stride, x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in SCALE_CBF16_MODULE;
"scale_real_cf32.ptx" "scale_real" [Complex32] {
  SCALE_REAL_CF32 "argand_scale_real_cf32" true false 256 512 2147483647 1 4096 (n: Value(U64), alpha: Value(F32), x: Input(Complex32), out: Output(Complex32))
  SCALE_REAL_CF32_STRIDED "argand_scale_real_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(F32), alpha_pointer: Input(F32), alpha_stride: Stride, x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in SCALE_REAL_CF32_MODULE;
"scale_real_cf64.ptx" "scale_real" [Complex64] {
  SCALE_REAL_CF64 "argand_scale_real_cf64" true false 256 256 2147483647 1 4096 (n: Value(U64), alpha: Value(F64), x: Input(Complex64), out: Output(Complex64))
  SCALE_REAL_CF64_STRIDED "argand_scale_real_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(F64), alpha_pointer: Input(F64), alpha_stride: Stride, x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in SCALE_REAL_CF64_MODULE;
"scale_real_cf16.ptx" "scale_real" [ComplexF16] {
  SCALE_REAL_CF16 "argand_scale_real_cf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), alpha: Value(F32), x: Input(ComplexF16), out: Output(ComplexF16))
  SCALE_REAL_CF16_STRIDED "argand_scale_real_cf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(F32), alpha_pointer: Input(F32), alpha_stride: Stride, x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in SCALE_REAL_CF16_MODULE;
"scale_real_cbf16.ptx" "scale_real" [ComplexBf16] {
  SCALE_REAL_CBF16 "argand_scale_real_cbf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), alpha: Value(F32), x: Input(ComplexBf16), out: Output(ComplexBf16))
  SCALE_REAL_CBF16_STRIDED "argand_scale_real_cbf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(F32), alpha_pointer: Input(F32), alpha_stride: Stride, x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in SCALE_REAL_CBF16_MODULE;
"axpy_cf32.ptx" "axpy" [Complex32] {
  AXPY_CF32 "argand_axpy_cf32" true false 768 1536 2147483647 1 4096 (n: Value(U64), alpha: Value(Complex32), x: Input(Complex32), y: Input(Complex32), out: Output(Complex32))
  AXPY_CF32_STRIDED "argand_axpy_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(Complex32), alpha_pointer: Input(Complex32), alpha_stride: Stride, x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex32), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in AXPY_CF32_MODULE;
"axpy_cf64.ptx" "axpy" [Complex64] {
  AXPY_CF64 "argand_axpy_cf64" true false 768 768 2147483647 1 4096 (n: Value(U64), alpha: Value(Complex64), x: Input(Complex64), y: Input(Complex64), out: Output(Complex64))
  AXPY_CF64_STRIDED "argand_axpy_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(Complex64), alpha_pointer: Input(Complex64), alpha_stride: Stride, x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex64), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in AXPY_CF64_MODULE;
"axpy_cf16.ptx" "axpy" [ComplexF16] {
  AXPY_CF16 "argand_axpy_cf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), alpha: Value(Complex32), x: Input(ComplexF16), y: Input(ComplexF16), out: Output(ComplexF16))
  AXPY_CF16_STRIDED "argand_axpy_cf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(Complex32), alpha_pointer: Input(Complex32), alpha_stride: Stride, x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexF16), y_row_stride: Stride, y_column_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in AXPY_CF16_MODULE;
"axpy_cbf16.ptx" "axpy" [ComplexBf16] {
  AXPY_CBF16 "argand_axpy_cbf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), alpha: Value(Complex32), x: Input(ComplexBf16), y: Input(ComplexBf16), out: Output(ComplexBf16))
  AXPY_CBF16_STRIDED "argand_axpy_cbf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(Complex32), alpha_pointer: Input(Complex32), alpha_stride: Stride, x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexBf16), y_row_stride: Stride, y_column_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in AXPY_CBF16_MODULE;
"axpby_cf32.ptx" "axpby" [Complex32] {
  AXPBY_CF32 "argand_axpby_cf32" true false 768 1536 2147483647 1 4096 (n: Value(U64), alpha: Value(Complex32), beta: Value(Complex32), x: Input(Complex32), y: Input(Complex32), out: Output(Complex32))
  AXPBY_CF32_STRIDED "argand_axpby_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(Complex32), alpha_pointer: Input(Complex32), alpha_stride: Stride, beta: Value(Complex32), beta_pointer: Input(Complex32), beta_stride: Stride, x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex32), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in AXPBY_CF32_MODULE;
"axpby_cf64.ptx" "axpby" [Complex64] {
  AXPBY_CF64 "argand_axpby_cf64" true false 768 768 2147483647 1 4096 (n: Value(U64), alpha: Value(Complex64), beta: Value(Complex64), x: Input(Complex64), y: Input(Complex64), out: Output(Complex64))
  AXPBY_CF64_STRIDED "argand_axpby_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(Complex64), alpha_pointer: Input(Complex64), alpha_stride: Stride, beta: Value(Complex64), beta_pointer: Input(Complex64), beta_stride: Stride, x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex64), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in AXPBY_CF64_MODULE;
"axpby_cf16.ptx" "axpby" [ComplexF16] {
  AXPBY_CF16 "argand_axpby_cf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), alpha: Value(Complex32), beta: Value(Complex32), x: Input(ComplexF16), y: Input(ComplexF16), out: Output(ComplexF16))
  AXPBY_CF16_STRIDED "argand_axpby_cf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(Complex32), alpha_pointer: Input(Complex32), alpha_stride: Stride, beta: Value(Complex32), beta_pointer: Input(Complex32), beta_stride: Stride, x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexF16), y_row_stride: Stride, y_column_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in AXPBY_CF16_MODULE;
"axpby_cbf16.ptx" "axpby" [ComplexBf16] {
  AXPBY_CBF16 "argand_axpby_cbf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), alpha: Value(Complex32), beta: Value(Complex32), x: Input(ComplexBf16), y: Input(ComplexBf16), out: Output(ComplexBf16))
  AXPBY_CBF16_STRIDED "argand_axpby_cbf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(Complex32), alpha_pointer: Input(Complex32), alpha_stride: Stride, beta: Value(Complex32), beta_pointer: Input(Complex32), beta_stride: Stride, x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexBf16), y_row_stride: Stride, y_column_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in AXPBY_CBF16_MODULE;
"axpbypcz_cf32.ptx" "axpbypcz" [Complex32] {
  AXPBYPCZ_CF32 "argand_axpbypcz_cf32" true false 256 512 2147483647 1 4096 (n: Value(U64), alpha: Value(Complex32), beta: Value(Complex32), gamma: Value(Complex32), x: Input(Complex32), y: Input(Complex32), z: Input(Complex32), out: Output(Complex32))
  AXPBYPCZ_CF32_STRIDED "argand_axpbypcz_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(Complex32), alpha_pointer: Input(Complex32), alpha_stride: Stride, beta: Value(Complex32), beta_pointer: Input(Complex32), beta_stride: Stride, gamma: Value(Complex32), gamma_pointer: Input(Complex32), gamma_stride: Stride, x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex32), y_row_stride: Stride, y_column_stride: Stride, z: Input(Complex32), z_row_stride: Stride, z_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in AXPBYPCZ_CF32_MODULE;
"axpbypcz_cf64.ptx" "axpbypcz" [Complex64] {
  AXPBYPCZ_CF64 "argand_axpbypcz_cf64" true false 256 256 2147483647 1 4096 (n: Value(U64), alpha: Value(Complex64), beta: Value(Complex64), gamma: Value(Complex64), x: Input(Complex64), y: Input(Complex64), z: Input(Complex64), out: Output(Complex64))
  AXPBYPCZ_CF64_STRIDED "argand_axpbypcz_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(Complex64), alpha_pointer: Input(Complex64), alpha_stride: Stride, beta: Value(Complex64), beta_pointer: Input(Complex64), beta_stride: Stride, gamma: Value(Complex64), gamma_pointer: Input(Complex64), gamma_stride: Stride, x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex64), y_row_stride: Stride, y_column_stride: Stride, z: Input(Complex64), z_row_stride: Stride, z_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in AXPBYPCZ_CF64_MODULE;
"axpbypcz_cf16.ptx" "axpbypcz" [ComplexF16] {
  AXPBYPCZ_CF16 "argand_axpbypcz_cf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), alpha: Value(Complex32), beta: Value(Complex32), gamma: Value(Complex32), x: Input(ComplexF16), y: Input(ComplexF16), z: Input(ComplexF16), out: Output(ComplexF16))
  AXPBYPCZ_CF16_STRIDED "argand_axpbypcz_cf16_strided" false false 256 4096 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(Complex32), alpha_pointer: Input(Complex32), alpha_stride: Stride, beta: Value(Complex32), beta_pointer: Input(Complex32), beta_stride: Stride, gamma: Value(Complex32), gamma_pointer: Input(Complex32), gamma_stride: Stride, x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexF16), y_row_stride: Stride, y_column_stride: Stride, z: Input(ComplexF16), z_row_stride: Stride, z_column_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in AXPBYPCZ_CF16_MODULE;
"axpbypcz_cbf16.ptx" "axpbypcz" [ComplexBf16] {
  AXPBYPCZ_CBF16 "argand_axpbypcz_cbf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), alpha: Value(Complex32), beta: Value(Complex32), gamma: Value(Complex32), x: Input(ComplexBf16), y: Input(ComplexBf16), z: Input(ComplexBf16), out: Output(ComplexBf16))
  AXPBYPCZ_CBF16_STRIDED "argand_axpbypcz_cbf16_strided" false false 256 4096 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(Complex32), alpha_pointer: Input(Complex32), alpha_stride: Stride, beta: Value(Complex32), beta_pointer: Input(Complex32), beta_stride: Stride, gamma: Value(Complex32), gamma_pointer: Input(Complex32), gamma_stride: Stride, x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexBf16), y_row_stride: Stride, y_column_stride: Stride, z: Input(ComplexBf16), z_row_stride: Stride, z_column_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in AXPBYPCZ_CBF16_MODULE;
"mult_cf32.ptx" "mult" [Complex32] {
  MULT_CF32 "argand_mult_cf32" true false 768 1536 2147483647 1 4096 (n: Value(U64), alpha: Value(Complex32), x: Input(Complex32), y: Input(Complex32), out: Output(Complex32))
  MULT_CF32_STRIDED "argand_mult_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(Complex32), alpha_pointer: Input(Complex32), alpha_stride: Stride, x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex32), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in MULT_CF32_MODULE;
"mult_cf64.ptx" "mult" [Complex64] {
  MULT_CF64 "argand_mult_cf64" true false 768 768 2147483647 1 4096 (n: Value(U64), alpha: Value(Complex64), x: Input(Complex64), y: Input(Complex64), out: Output(Complex64))
  MULT_CF64_STRIDED "argand_mult_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(Complex64), alpha_pointer: Input(Complex64), alpha_stride: Stride, x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex64), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in MULT_CF64_MODULE;
"mult_cf16.ptx" "mult" [ComplexF16] {
  MULT_CF16 "argand_mult_cf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), alpha: Value(Complex32), x: Input(ComplexF16), y: Input(ComplexF16), out: Output(ComplexF16))
  MULT_CF16_STRIDED "argand_mult_cf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(Complex32), alpha_pointer: Input(Complex32), alpha_stride: Stride, x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexF16), y_row_stride: Stride, y_column_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in MULT_CF16_MODULE;
"mult_cbf16.ptx" "mult" [ComplexBf16] {
  MULT_CBF16 "argand_mult_cbf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), alpha: Value(Complex32), x: Input(ComplexBf16), y: Input(ComplexBf16), out: Output(ComplexBf16))
  MULT_CBF16_STRIDED "argand_mult_cbf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), alpha: Value(Complex32), alpha_pointer: Input(Complex32), alpha_stride: Stride, x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexBf16), y_row_stride: Stride, y_column_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in MULT_CBF16_MODULE;
"rot_cf32.ptx" "rot" [Complex32] {
  ROT_CF32 "argand_rot_cf32" true false 256 512 2147483647 1 4096 (n: Value(U64), c: Value(F32), s: Value(Complex32), x: Input(Complex32), y: Input(Complex32), x_out: Output(Complex32), y_out: Output(Complex32))
  ROT_CF32_STRIDED "argand_rot_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), c: Value(F32), c_pointer: Input(F32), c_stride: Stride, s: Value(Complex32), s_pointer: Input(Complex32), s_stride: Stride, x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex32), y_row_stride: Stride, y_column_stride: Stride, x_out: Output(Complex32), x_out_row_stride: Stride, x_out_column_stride: Stride, y_out: Output(Complex32), y_out_row_stride: Stride, y_out_column_stride: Stride)
} in ROT_CF32_MODULE;
"rot_cf64.ptx" "rot" [Complex64] {
  ROT_CF64 "argand_rot_cf64" true false 256 256 2147483647 1 4096 (n: Value(U64), c: Value(F64), s: Value(Complex64), x: Input(Complex64), y: Input(Complex64), x_out: Output(Complex64), y_out: Output(Complex64))
  ROT_CF64_STRIDED "argand_rot_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), c: Value(F64), c_pointer: Input(F64), c_stride: Stride, s: Value(Complex64), s_pointer: Input(Complex64), s_stride: Stride, x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex64), y_row_stride: Stride, y_column_stride: Stride, x_out: Output(Complex64), x_out_row_stride: Stride, x_out_column_stride: Stride, y_out: Output(Complex64), y_out_row_stride: Stride, y_out_column_stride: Stride)
} in ROT_CF64_MODULE;
"rot_cf16.ptx" "rot" [ComplexF16] {
  ROT_CF16 "argand_rot_cf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), c: Value(F32), s: Value(Complex32), x: Input(ComplexF16), y: Input(ComplexF16), x_out: Output(ComplexF16), y_out: Output(ComplexF16))
  ROT_CF16_STRIDED "argand_rot_cf16_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), c: Value(F32), c_pointer: Input(F32), c_stride: Stride, s: Value(Complex32), s_pointer: Input(Complex32), s_stride: Stride, x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexF16), y_row_stride: Stride, y_column_stride: Stride, x_out: Output(ComplexF16), x_out_row_stride: Stride, x_out_column_stride: Stride, y_out: Output(ComplexF16), y_out_row_stride: Stride, y_out_column_stride: Stride)
} in ROT_CF16_MODULE;
"rot_cbf16.ptx" "rot" [ComplexBf16] {
  ROT_CBF16 "argand_rot_cbf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), c: Value(F32), s: Value(Complex32), x: Input(ComplexBf16), y: Input(ComplexBf16), x_out: Output(ComplexBf16), y_out: Output(ComplexBf16))
  ROT_CBF16_STRIDED "argand_rot_cbf16_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), c: Value(F32), c_pointer: Input(F32), c_stride: Stride, s: Value(Complex32), s_pointer: Input(Complex32), s_stride: Stride, x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexBf16), y_row_stride: Stride, y_column_stride: Stride, x_out: Output(ComplexBf16), x_out_row_stride: Stride, x_out_column_stride: Stride, y_out: Output(ComplexBf16), y_out_row_stride: Stride, y_out_column_stride: Stride)
} in ROT_CBF16_MODULE;
"sum_cf32.ptx" "sum" [Complex32] {
  SUM_CF32 "argand_sum_cf32" true true 256 2048 3072 1 4096 (n: Value(U64), x: Input(Complex32), result: Output(Complex32), scratch: Scratch)
  SUM_CF32_STRIDED "argand_sum_cf32_strided" false true 256 2048 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, result: Output(Complex32), result_stride: Stride, scratch: Scratch, scope: Value(U32))
} in SUM_CF32_MODULE;
"sum_cf64.ptx" "sum" [Complex64] {
  SUM_CF64 "argand_sum_cf64" true true 256 1024 3072 1 4096 (n: Value(U64), x: Input(Complex64), result: Output(Complex64), scratch: Scratch)
  SUM_CF64_STRIDED "argand_sum_cf64_strided" false true 256 1024 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, result: Output(Complex64), result_stride: Stride, scratch: Scratch, scope: Value(U32))
} in SUM_CF64_MODULE;
"sum_cf16.ptx" "sum" [ComplexF16] {
  SUM_CF16 "argand_sum_cf16" true true 256 2048 3072 1 4096 (n: Value(U64), x: Input(ComplexF16), result: Output(Complex32), scratch: Scratch)
  SUM_CF16_STRIDED "argand_sum_cf16_strided" false true 256 2048 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, result: Output(Complex32), result_stride: Stride, scratch: Scratch, scope: Value(U32))
} in SUM_CF16_MODULE;
"sum_cbf16.ptx" "sum" [ComplexBf16] {
  SUM_CBF16 "argand_sum_cbf16" true true 256 2048 3072 1 4096 (n: Value(U64), x: Input(ComplexBf16), result: Output(Complex32), scratch: Scratch)
  SUM_CBF16_STRIDED "argand_sum_cbf16_strided" false true 256 2048 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, result: Output(Complex32), result_stride: Stride, scratch: Scratch, scope: Value(U32))
} in SUM_CBF16_MODULE;
"dotc_cf32.ptx" "dotc" [Complex32] {
  DOTC_CF32 "argand_dotc_cf32" true true 256 1024 3072 1 4096 (n: Value(U64), x: Input(Complex32), y: Input(Complex32), result: Output(Complex32), scratch: Scratch)
  DOTC_CF32_STRIDED "argand_dotc_cf32_strided" false true 256 1024 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex32), y_row_stride: Stride, y_column_stride: Stride, result: Output(Complex32), result_stride: Stride, scratch: Scratch, scope: Value(U32))
} in DOTC_CF32_MODULE;
"dotc_cf64.ptx" "dotc" [Complex64] {
  DOTC_CF64 "argand_dotc_cf64" true true 256 512 3072 1 4096 (n: Value(U64), x: Input(Complex64), y: Input(Complex64), result: Output(Complex64), scratch: Scratch)
  DOTC_CF64_STRIDED "argand_dotc_cf64_strided" false true 256 512 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex64), y_row_stride: Stride, y_column_stride: Stride, result: Output(Complex64), result_stride: Stride, scratch: Scratch, scope: Value(U32))
} in DOTC_CF64_MODULE;
"dotc_cf16.ptx" "dotc" [ComplexF16] {
  DOTC_CF16 "argand_dotc_cf16" true true 256 2048 3072 1 4096 (n: Value(U64), x: Input(ComplexF16), y: Input(ComplexF16), result: Output(Complex32), scratch: Scratch)
  DOTC_CF16_STRIDED "argand_dotc_cf16_strided" false true 256 2048 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexF16), y_row_stride: Stride, y_column_stride: Stride, result: Output(Complex32), result_stride: Stride, scratch: Scratch, scope: Value(U32))
} in DOTC_CF16_MODULE;
"dotc_cbf16.ptx" "dotc" [ComplexBf16] {
  DOTC_CBF16 "argand_dotc_cbf16" true true 256 2048 3072 1 4096 (n: Value(U64), x: Input(ComplexBf16), y: Input(ComplexBf16), result: Output(Complex32), scratch: Scratch)
  DOTC_CBF16_STRIDED "argand_dotc_cbf16_strided" false true 256 2048 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexBf16), y_row_stride: Stride, y_column_stride: Stride, result: Output(Complex32), result_stride: Stride, scratch: Scratch, scope: Value(U32))
} in DOTC_CBF16_MODULE;
"dotu_cf32.ptx" "dotu" [Complex32] {
  DOTU_CF32 "argand_dotu_cf32" true true 256 1024 3072 1 4096 (n: Value(U64), x: Input(Complex32), y: Input(Complex32), result: Output(Complex32), scratch: Scratch)
  DOTU_CF32_STRIDED "argand_dotu_cf32_strided" false true 256 1024 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex32), y_row_stride: Stride, y_column_stride: Stride, result: Output(Complex32), result_stride: Stride, scratch: Scratch, scope: Value(U32))
} in DOTU_CF32_MODULE;
"dotu_cf64.ptx" "dotu" [Complex64] {
  DOTU_CF64 "argand_dotu_cf64" true true 256 512 3072 1 4096 (n: Value(U64), x: Input(Complex64), y: Input(Complex64), result: Output(Complex64), scratch: Scratch)
  DOTU_CF64_STRIDED "argand_dotu_cf64_strided" false true 256 512 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex64), y_row_stride: Stride, y_column_stride: Stride, result: Output(Complex64), result_stride: Stride, scratch: Scratch, scope: Value(U32))
} in DOTU_CF64_MODULE;
"dotu_cf16.ptx" "dotu" [ComplexF16] {
  DOTU_CF16 "argand_dotu_cf16" true true 256 2048 3072 1 4096 (n: Value(U64), x: Input(ComplexF16), y: Input(ComplexF16), result: Output(Complex32), scratch: Scratch)
  DOTU_CF16_STRIDED "argand_dotu_cf16_strided" false true 256 2048 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexF16), y_row_stride: Stride, y_column_stride: Stride, result: Output(Complex32), result_stride: Stride, scratch: Scratch, scope: Value(U32))
} in DOTU_CF16_MODULE;
"dotu_cbf16.ptx" "dotu" [ComplexBf16] {
  DOTU_CBF16 "argand_dotu_cbf16" true true 256 2048 3072 1 4096 (n: Value(U64), x: Input(ComplexBf16), y: Input(ComplexBf16), result: Output(Complex32), scratch: Scratch)
  DOTU_CBF16_STRIDED "argand_dotu_cbf16_strided" false true 256 2048 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexBf16), y_row_stride: Stride, y_column_stride: Stride, result: Output(Complex32), result_stride: Stride, scratch: Scratch, scope: Value(U32))
} in DOTU_CBF16_MODULE;
"nrm2_cf32.ptx" "nrm2" [Complex32] {
  NRM2_CF32 "argand_nrm2_cf32" true true 256 2048 3072 1 4096 (n: Value(U64), x: Input(Complex32), result: Output(F32), scratch: Scratch)
  NRM2_CF32_STRIDED "argand_nrm2_cf32_strided" false true 256 2048 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, result: Output(F32), result_stride: Stride, scratch: Scratch, scope: Value(U32))
} in NRM2_CF32_MODULE;
"nrm2_cf64.ptx" "nrm2" [Complex64] {
  NRM2_CF64 "argand_nrm2_cf64" true true 256 1024 3072 1 4096 (n: Value(U64), x: Input(Complex64), result: Output(F64), scratch: Scratch)
  NRM2_CF64_STRIDED "argand_nrm2_cf64_strided" false true 256 1024 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, result: Output(F64), result_stride: Stride, scratch: Scratch, scope: Value(U32))
} in NRM2_CF64_MODULE;
"nrm2_cf16.ptx" "nrm2" [ComplexF16] {
  NRM2_CF16 "argand_nrm2_cf16" true true 256 2048 3072 1 4096 (n: Value(U64), x: Input(ComplexF16), result: Output(F32), scratch: Scratch)
  NRM2_CF16_STRIDED "argand_nrm2_cf16_strided" false true 256 2048 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, result: Output(F32), result_stride: Stride, scratch: Scratch, scope: Value(U32))
} in NRM2_CF16_MODULE;
"nrm2_cbf16.ptx" "nrm2" [ComplexBf16] {
  NRM2_CBF16 "argand_nrm2_cbf16" true true 256 2048 3072 1 4096 (n: Value(U64), x: Input(ComplexBf16), result: Output(F32), scratch: Scratch)
  NRM2_CBF16_STRIDED "argand_nrm2_cbf16_strided" false true 256 2048 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, result: Output(F32), result_stride: Stride, scratch: Scratch, scope: Value(U32))
} in NRM2_CBF16_MODULE;
"asum_cf32.ptx" "asum" [Complex32] {
  ASUM_CF32 "argand_asum_cf32" true true 256 2048 3072 1 4096 (n: Value(U64), x: Input(Complex32), result: Output(F32), scratch: Scratch)
  ASUM_CF32_STRIDED "argand_asum_cf32_strided" false true 256 2048 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, result: Output(F32), result_stride: Stride, scratch: Scratch, scope: Value(U32))
} in ASUM_CF32_MODULE;
"asum_cf64.ptx" "asum" [Complex64] {
  ASUM_CF64 "argand_asum_cf64" true true 256 1024 3072 1 4096 (n: Value(U64), x: Input(Complex64), result: Output(F64), scratch: Scratch)
  ASUM_CF64_STRIDED "argand_asum_cf64_strided" false true 256 1024 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, result: Output(F64), result_stride: Stride, scratch: Scratch, scope: Value(U32))
} in ASUM_CF64_MODULE;
"asum_cf16.ptx" "asum" [ComplexF16] {
  ASUM_CF16 "argand_asum_cf16" true true 256 2048 3072 1 4096 (n: Value(U64), x: Input(ComplexF16), result: Output(F32), scratch: Scratch)
  ASUM_CF16_STRIDED "argand_asum_cf16_strided" false true 256 2048 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, result: Output(F32), result_stride: Stride, scratch: Scratch, scope: Value(U32))
} in ASUM_CF16_MODULE;
"asum_cbf16.ptx" "asum" [ComplexBf16] {
  ASUM_CBF16 "argand_asum_cbf16" true true 256 2048 3072 1 4096 (n: Value(U64), x: Input(ComplexBf16), result: Output(F32), scratch: Scratch)
  ASUM_CBF16_STRIDED "argand_asum_cbf16_strided" false true 256 2048 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, result: Output(F32), result_stride: Stride, scratch: Scratch, scope: Value(U32))
} in ASUM_CBF16_MODULE;
"iamax_cf32.ptx" "iamax" [Complex32] {
  IAMAX_CF32 "argand_iamax_cf32" true true 256 2048 3072 1 4096 (n: Value(U64), x: Input(Complex32), index: Output(U64), scratch: Scratch)
  IAMAX_CF32_STRIDED "argand_iamax_cf32_strided" false true 256 2048 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, index: Output(U64), index_stride: Stride, scratch: Scratch, scope: Value(U32))
} in IAMAX_CF32_MODULE;
"iamax_cf64.ptx" "iamax" [Complex64] {
  IAMAX_CF64 "argand_iamax_cf64" true true 256 1024 3072 1 4096 (n: Value(U64), x: Input(Complex64), index: Output(U64), scratch: Scratch)
  IAMAX_CF64_STRIDED "argand_iamax_cf64_strided" false true 256 1024 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, index: Output(U64), index_stride: Stride, scratch: Scratch, scope: Value(U32))
} in IAMAX_CF64_MODULE;
"iamax_cf16.ptx" "iamax" [ComplexF16] {
  IAMAX_CF16 "argand_iamax_cf16" true true 256 2048 3072 1 4096 (n: Value(U64), x: Input(ComplexF16), index: Output(U64), scratch: Scratch)
  IAMAX_CF16_STRIDED "argand_iamax_cf16_strided" false true 256 2048 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, index: Output(U64), index_stride: Stride, scratch: Scratch, scope: Value(U32))
} in IAMAX_CF16_MODULE;
"iamax_cbf16.ptx" "iamax" [ComplexBf16] {
  IAMAX_CBF16 "argand_iamax_cbf16" true true 256 2048 3072 1 4096 (n: Value(U64), x: Input(ComplexBf16), index: Output(U64), scratch: Scratch)
  IAMAX_CBF16_STRIDED "argand_iamax_cbf16_strided" false true 256 2048 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, index: Output(U64), index_stride: Stride, scratch: Scratch, scope: Value(U32))
} in IAMAX_CBF16_MODULE;
"peak_cf32.ptx" "peak" [Complex32] {
  PEAK_CF32 "argand_peak_cf32" true true 256 2048 3072 1 4096 (n: Value(U64), x: Input(Complex32), index: Output(U64), size: Output(F32), scratch: Scratch)
  PEAK_CF32_STRIDED "argand_peak_cf32_strided" false true 256 2048 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, index: Output(U64), index_stride: Stride, size: Output(F32), size_stride: Stride, scratch: Scratch, scope: Value(U32))
} in PEAK_CF32_MODULE;
"peak_cf64.ptx" "peak" [Complex64] {
  PEAK_CF64 "argand_peak_cf64" true true 256 1024 3072 1 4096 (n: Value(U64), x: Input(Complex64), index: Output(U64), size: Output(F64), scratch: Scratch)
  PEAK_CF64_STRIDED "argand_peak_cf64_strided" false true 256 1024 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, index: Output(U64), index_stride: Stride, size: Output(F64), size_stride: Stride, scratch: Scratch, scope: Value(U32))
} in PEAK_CF64_MODULE;
"peak_cf16.ptx" "peak" [ComplexF16] {
  PEAK_CF16 "argand_peak_cf16" true true 256 2048 3072 1 4096 (n: Value(U64), x: Input(ComplexF16), index: Output(U64), size: Output(F32), scratch: Scratch)
  PEAK_CF16_STRIDED "argand_peak_cf16_strided" false true 256 2048 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, index: Output(U64), index_stride: Stride, size: Output(F32), size_stride: Stride, scratch: Scratch, scope: Value(U32))
} in PEAK_CF16_MODULE;
"peak_cbf16.ptx" "peak" [ComplexBf16] {
  PEAK_CBF16 "argand_peak_cbf16" true true 256 2048 3072 1 4096 (n: Value(U64), x: Input(ComplexBf16), index: Output(U64), size: Output(F32), scratch: Scratch)
  PEAK_CBF16_STRIDED "argand_peak_cbf16_strided" false true 256 2048 3072 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, index: Output(U64), index_stride: Stride, size: Output(F32), size_stride: Stride, scratch: Scratch, scope: Value(U32))
} in PEAK_CBF16_MODULE;
"abs_cf32.ptx" "abs" [Complex32] {
  ABS_CF32 "argand_abs_cf32" true false 256 512 16383 2 4096 (n: Value(U64), x: Input(Complex32), out: Output(F32))
  ABS_CF32_STRIDED "argand_abs_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(F32), out_row_stride: Stride, out_column_stride: Stride)
} in ABS_CF32_MODULE;
"abs_cf64.ptx" "abs" [Complex64] {
  ABS_CF64 "argand_abs_cf64" true false 256 256 16383 2 4096 (n: Value(U64), x: Input(Complex64), out: Output(F64))
  ABS_CF64_STRIDED "argand_abs_cf64_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(F64), out_row_stride: Stride, out_column_stride: Stride)
} in ABS_CF64_MODULE;
"abs_cf16.ptx" "abs" [ComplexF16] {
  ABS_CF16 "argand_abs_cf16" true false 256 1024 16383 2 4096 (n: Value(U64), x: Input(ComplexF16), out: Output(F16))
  ABS_CF16_STRIDED "argand_abs_cf16_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, out: Output(F16), out_row_stride: Stride, out_column_stride: Stride)
} in ABS_CF16_MODULE;
"abs_cbf16.ptx" "abs" [ComplexBf16] {
  ABS_CBF16 "argand_abs_cbf16" true false 256 1024 16383 2 4096 (n: Value(U64), x: Input(ComplexBf16), out: Output(Bf16))
  ABS_CBF16_STRIDED "argand_abs_cbf16_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, out: Output(Bf16), out_row_stride: Stride, out_column_stride: Stride)
} in ABS_CBF16_MODULE;
"div_cf32.ptx" "div" [Complex32] {
  DIV_CF32 "argand_div_cf32" true false 256 512 2147483647 1 4096 (n: Value(U64), x: Input(Complex32), y: Input(Complex32), out: Output(Complex32))
  DIV_CF32_STRIDED "argand_div_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex32), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in DIV_CF32_MODULE;
"div_cf64.ptx" "div" [Complex64] {
  DIV_CF64 "argand_div_cf64" true false 256 256 2147483647 1 4096 (n: Value(U64), x: Input(Complex64), y: Input(Complex64), out: Output(Complex64))
  DIV_CF64_STRIDED "argand_div_cf64_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex64), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in DIV_CF64_MODULE;
"div_cf16.ptx" "div" [ComplexF16] {
  DIV_CF16 "argand_div_cf16" true false 256 1024 16383 2 4096 (n: Value(U64), x: Input(ComplexF16), y: Input(ComplexF16), out: Output(ComplexF16))
  DIV_CF16_STRIDED "argand_div_cf16_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexF16), y_row_stride: Stride, y_column_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in DIV_CF16_MODULE;
"div_cbf16.ptx" "div" [ComplexBf16] {
  DIV_CBF16 "argand_div_cbf16" true false 256 1024 16383 2 4096 (n: Value(U64), x: Input(ComplexBf16), y: Input(ComplexBf16), out: Output(ComplexBf16))
  DIV_CBF16_STRIDED "argand_div_cbf16_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexBf16), y_row_stride: Stride, y_column_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in DIV_CBF16_MODULE;
"div_or_zero_cf32.ptx" "div_or_zero" [Complex32] {
  DIV_OR_ZERO_CF32 "argand_div_or_zero_cf32" true false 256 512 2147483647 1 4096 (n: Value(U64), x: Input(Complex32), y: Input(Complex32), out: Output(Complex32))
  DIV_OR_ZERO_CF32_STRIDED "argand_div_or_zero_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex32), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in DIV_OR_ZERO_CF32_MODULE;
"div_or_zero_cf64.ptx" "div_or_zero" [Complex64] {
  DIV_OR_ZERO_CF64 "argand_div_or_zero_cf64" true false 256 256 2147483647 1 4096 (n: Value(U64), x: Input(Complex64), y: Input(Complex64), out: Output(Complex64))
  DIV_OR_ZERO_CF64_STRIDED "argand_div_or_zero_cf64_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex64), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in DIV_OR_ZERO_CF64_MODULE;
"div_or_zero_cf16.ptx" "div_or_zero" [ComplexF16] {
  DIV_OR_ZERO_CF16 "argand_div_or_zero_cf16" true false 256 1024 16383 2 4096 (n: Value(U64), x: Input(ComplexF16), y: Input(ComplexF16), out: Output(ComplexF16))
  DIV_OR_ZERO_CF16_STRIDED "argand_div_or_zero_cf16_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexF16), y_row_stride: Stride, y_column_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in DIV_OR_ZERO_CF16_MODULE;
"div_or_zero_cbf16.ptx" "div_or_zero" [ComplexBf16] {
  DIV_OR_ZERO_CBF16 "argand_div_or_zero_cbf16" true false 256 1024 16383 2 4096 (n: Value(U64), x: Input(ComplexBf16), y: Input(ComplexBf16), out: Output(ComplexBf16))
  DIV_OR_ZERO_CBF16_STRIDED "argand_div_or_zero_cbf16_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, y: Input(ComplexBf16), y_row_stride: Stride, y_column_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in DIV_OR_ZERO_CBF16_MODULE;
"inv_cf32.ptx" "inv" [Complex32] {
  INV_CF32 "argand_inv_cf32" true false 256 512 16383 2 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  INV_CF32_STRIDED "argand_inv_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in INV_CF32_MODULE;
"inv_cf64.ptx" "inv" [Complex64] {
  INV_CF64 "argand_inv_cf64" true false 256 256 16383 2 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  INV_CF64_STRIDED "argand_inv_cf64_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in INV_CF64_MODULE;
"inv_cf16.ptx" "inv" [ComplexF16] {
  INV_CF16 "argand_inv_cf16" true false 256 1024 16383 4 4096 (n: Value(U64), x: Input(ComplexF16), out: Output(ComplexF16))
  INV_CF16_STRIDED "argand_inv_cf16_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in INV_CF16_MODULE;
"inv_cbf16.ptx" "inv" [ComplexBf16] {
  INV_CBF16 "argand_inv_cbf16" true false 256 1024 16383 4 4096 (n: Value(U64), x: Input(ComplexBf16), out: Output(ComplexBf16))
  INV_CBF16_STRIDED "argand_inv_cbf16_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in INV_CBF16_MODULE;
"mix_cf32.ptx" "mix" [Complex32] {
  MIX_CF32 "argand_mix_cf32" true false 256 512 16383 2 4096 (n: Value(U64), phase: Value(U64), step: Value(U64), x: Input(Complex32), out: Output(Complex32))
  MIX_CF32_STRIDED "argand_mix_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), phase: Value(U64), phase_pointer: Input(U64), phase_stride: Stride, step: Value(U64), step_pointer: Input(U64), step_stride: Stride, x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in MIX_CF32_MODULE;
"mix_cf64.ptx" "mix" [Complex64] {
  MIX_CF64 "argand_mix_cf64" true false 256 256 16383 2 4096 (n: Value(U64), phase: Value(U64), step: Value(U64), x: Input(Complex64), out: Output(Complex64))
  MIX_CF64_STRIDED "argand_mix_cf64_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), phase: Value(U64), phase_pointer: Input(U64), phase_stride: Stride, step: Value(U64), step_pointer: Input(U64), step_stride: Stride, x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in MIX_CF64_MODULE;
"mix_cf16.ptx" "mix" [ComplexF16] {
  MIX_CF16 "argand_mix_cf16" true false 256 1024 16383 4 4096 (n: Value(U64), phase: Value(U64), step: Value(U64), x: Input(ComplexF16), out: Output(ComplexF16))
  MIX_CF16_STRIDED "argand_mix_cf16_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), phase: Value(U64), phase_pointer: Input(U64), phase_stride: Stride, step: Value(U64), step_pointer: Input(U64), step_stride: Stride, x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in MIX_CF16_MODULE;
"mix_cbf16.ptx" "mix" [ComplexBf16] {
  MIX_CBF16 "argand_mix_cbf16" true false 256 1024 16383 4 4096 (n: Value(U64), phase: Value(U64), step: Value(U64), x: Input(ComplexBf16), out: Output(ComplexBf16))
  MIX_CBF16_STRIDED "argand_mix_cbf16_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), phase: Value(U64), phase_pointer: Input(U64), phase_stride: Stride, step: Value(U64), step_pointer: Input(U64), step_stride: Stride, x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in MIX_CBF16_MODULE;
"arg_cf32.ptx" "arg" [Complex32] {
  ARG_CF32 "argand_arg_cf32" true false 256 512 16383 2 4096 (n: Value(U64), x: Input(Complex32), out: Output(F32))
  ARG_CF32_STRIDED "argand_arg_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(F32), out_row_stride: Stride, out_column_stride: Stride)
} in ARG_CF32_MODULE;
"arg_cf64.ptx" "arg" [Complex64] {
  ARG_CF64 "argand_arg_cf64" true false 256 256 16383 2 4096 (n: Value(U64), x: Input(Complex64), out: Output(F64))
  ARG_CF64_STRIDED "argand_arg_cf64_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(F64), out_row_stride: Stride, out_column_stride: Stride)
} in ARG_CF64_MODULE;
"to_polar_cf32.ptx" "to_polar" [Complex32] {
  TO_POLAR_CF32 "argand_to_polar_cf32" true false 256 512 16383 3 4096 (n: Value(U64), x: Input(Complex32), r: Output(F32), theta: Output(F32))
  TO_POLAR_CF32_STRIDED "argand_to_polar_cf32_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, r: Output(F32), r_row_stride: Stride, r_column_stride: Stride, theta: Output(F32), theta_row_stride: Stride, theta_column_stride: Stride)
} in TO_POLAR_CF32_MODULE;
"to_polar_cf64.ptx" "to_polar" [Complex64] {
  TO_POLAR_CF64 "argand_to_polar_cf64" true false 256 256 16383 3 4096 (n: Value(U64), x: Input(Complex64), r: Output(F64), theta: Output(F64))
  TO_POLAR_CF64_STRIDED "argand_to_polar_cf64_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, r: Output(F64), r_row_stride: Stride, r_column_stride: Stride, theta: Output(F64), theta_row_stride: Stride, theta_column_stride: Stride)
} in TO_POLAR_CF64_MODULE;
"from_polar_cf32.ptx" "from_polar" [Complex32] {
  FROM_POLAR_CF32 "argand_from_polar_cf32" true false 256 512 16383 3 4096 (n: Value(U64), r: Input(F32), theta: Input(F32), out: Output(Complex32))
  FROM_POLAR_CF32_STRIDED "argand_from_polar_cf32_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), r: Input(F32), r_row_stride: Stride, r_column_stride: Stride, theta: Input(F32), theta_row_stride: Stride, theta_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in FROM_POLAR_CF32_MODULE;
"from_polar_cf64.ptx" "from_polar" [Complex64] {
  FROM_POLAR_CF64 "argand_from_polar_cf64" true false 256 256 16383 3 4096 (n: Value(U64), r: Input(F64), theta: Input(F64), out: Output(Complex64))
  FROM_POLAR_CF64_STRIDED "argand_from_polar_cf64_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), r: Input(F64), r_row_stride: Stride, r_column_stride: Stride, theta: Input(F64), theta_row_stride: Stride, theta_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in FROM_POLAR_CF64_MODULE;
"cis_cf32.ptx" "cis" [Complex32] {
  CIS_CF32 "argand_cis_cf32" true false 256 512 16383 3 4096 (n: Value(U64), theta: Input(F32), out: Output(Complex32))
  CIS_CF32_STRIDED "argand_cis_cf32_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), theta: Input(F32), theta_row_stride: Stride, theta_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in CIS_CF32_MODULE;
"cis_cf64.ptx" "cis" [Complex64] {
  CIS_CF64 "argand_cis_cf64" true false 256 256 16383 3 4096 (n: Value(U64), theta: Input(F64), out: Output(Complex64))
  CIS_CF64_STRIDED "argand_cis_cf64_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), theta: Input(F64), theta_row_stride: Stride, theta_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in CIS_CF64_MODULE;
"sqrt_cf32.ptx" "sqrt" [Complex32] {
  SQRT_CF32 "argand_sqrt_cf32" true false 256 512 16383 3 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  SQRT_CF32_STRIDED "argand_sqrt_cf32_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in SQRT_CF32_MODULE;
"sqrt_cf64.ptx" "sqrt" [Complex64] {
  SQRT_CF64 "argand_sqrt_cf64" true false 256 256 16383 3 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  SQRT_CF64_STRIDED "argand_sqrt_cf64_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in SQRT_CF64_MODULE;
"rsqrt_cf32.ptx" "rsqrt" [Complex32] {
  RSQRT_CF32 "argand_rsqrt_cf32" true false 256 512 16383 3 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  RSQRT_CF32_STRIDED "argand_rsqrt_cf32_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in RSQRT_CF32_MODULE;
"rsqrt_cf64.ptx" "rsqrt" [Complex64] {
  RSQRT_CF64 "argand_rsqrt_cf64" true false 256 256 16383 3 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  RSQRT_CF64_STRIDED "argand_rsqrt_cf64_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in RSQRT_CF64_MODULE;
"exp_cf32.ptx" "exp" [Complex32] {
  EXP_CF32 "argand_exp_cf32" true false 256 512 16383 3 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  EXP_CF32_STRIDED "argand_exp_cf32_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in EXP_CF32_MODULE;
"exp_cf64.ptx" "exp" [Complex64] {
  EXP_CF64 "argand_exp_cf64" true false 256 256 16383 3 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  EXP_CF64_STRIDED "argand_exp_cf64_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in EXP_CF64_MODULE;
"exp2_cf32.ptx" "exp2" [Complex32] {
  EXP2_CF32 "argand_exp2_cf32" true false 256 512 16383 3 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  EXP2_CF32_STRIDED "argand_exp2_cf32_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in EXP2_CF32_MODULE;
"exp2_cf64.ptx" "exp2" [Complex64] {
  EXP2_CF64 "argand_exp2_cf64" true false 256 256 16383 3 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  EXP2_CF64_STRIDED "argand_exp2_cf64_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in EXP2_CF64_MODULE;
"exp10_cf32.ptx" "exp10" [Complex32] {
  EXP10_CF32 "argand_exp10_cf32" true false 256 512 16383 3 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  EXP10_CF32_STRIDED "argand_exp10_cf32_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in EXP10_CF32_MODULE;
"exp10_cf64.ptx" "exp10" [Complex64] {
  EXP10_CF64 "argand_exp10_cf64" true false 256 256 16383 3 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  EXP10_CF64_STRIDED "argand_exp10_cf64_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in EXP10_CF64_MODULE;
"exp_m1_cf32.ptx" "exp_m1" [Complex32] {
  EXP_M1_CF32 "argand_exp_m1_cf32" true false 256 512 16383 3 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  EXP_M1_CF32_STRIDED "argand_exp_m1_cf32_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in EXP_M1_CF32_MODULE;
"exp_m1_cf64.ptx" "exp_m1" [Complex64] {
  EXP_M1_CF64 "argand_exp_m1_cf64" true false 256 256 16383 3 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  EXP_M1_CF64_STRIDED "argand_exp_m1_cf64_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in EXP_M1_CF64_MODULE;
"cbrt_cf32.ptx" "cbrt" [Complex32] {
  CBRT_CF32 "argand_cbrt_cf32" true false 256 512 16383 16 2048 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  CBRT_CF32_STRIDED "argand_cbrt_cf32_strided" false false 256 1024 4096 1 2048 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in CBRT_CF32_MODULE;
"cbrt_cf64.ptx" "cbrt" [Complex64] {
  CBRT_CF64 "argand_cbrt_cf64" true false 256 256 16383 8 2048 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  CBRT_CF64_STRIDED "argand_cbrt_cf64_strided" false false 256 1024 4096 1 2048 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in CBRT_CF64_MODULE;
"ln_cf32.ptx" "ln" [Complex32] {
  LN_CF32 "argand_ln_cf32" true false 256 512 16383 5 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  LN_CF32_STRIDED "argand_ln_cf32_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in LN_CF32_MODULE;
"ln_cf64.ptx" "ln" [Complex64] {
  LN_CF64 "argand_ln_cf64" true false 256 256 16383 5 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  LN_CF64_STRIDED "argand_ln_cf64_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in LN_CF64_MODULE;
"ln_1p_cf32.ptx" "ln_1p" [Complex32] {
  LN_1P_CF32 "argand_ln_1p_cf32" true false 256 512 16383 5 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  LN_1P_CF32_STRIDED "argand_ln_1p_cf32_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in LN_1P_CF32_MODULE;
"ln_1p_cf64.ptx" "ln_1p" [Complex64] {
  LN_1P_CF64 "argand_ln_1p_cf64" true false 256 256 16383 5 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  LN_1P_CF64_STRIDED "argand_ln_1p_cf64_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in LN_1P_CF64_MODULE;
"log2_cf32.ptx" "log2" [Complex32] {
  LOG2_CF32 "argand_log2_cf32" true false 256 512 16383 5 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  LOG2_CF32_STRIDED "argand_log2_cf32_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in LOG2_CF32_MODULE;
"log2_cf64.ptx" "log2" [Complex64] {
  LOG2_CF64 "argand_log2_cf64" true false 256 256 16383 5 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  LOG2_CF64_STRIDED "argand_log2_cf64_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in LOG2_CF64_MODULE;
"log10_cf32.ptx" "log10" [Complex32] {
  LOG10_CF32 "argand_log10_cf32" true false 256 512 16383 5 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  LOG10_CF32_STRIDED "argand_log10_cf32_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in LOG10_CF32_MODULE;
"log10_cf64.ptx" "log10" [Complex64] {
  LOG10_CF64 "argand_log10_cf64" true false 256 256 16383 5 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  LOG10_CF64_STRIDED "argand_log10_cf64_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in LOG10_CF64_MODULE;
"sin_cf32.ptx" "sin" [Complex32] {
  SIN_CF32 "argand_sin_cf32" true false 256 512 16383 5 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  SIN_CF32_STRIDED "argand_sin_cf32_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in SIN_CF32_MODULE;
"sin_cf64.ptx" "sin" [Complex64] {
  SIN_CF64 "argand_sin_cf64" true false 256 256 16383 5 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  SIN_CF64_STRIDED "argand_sin_cf64_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in SIN_CF64_MODULE;
"cos_cf32.ptx" "cos" [Complex32] {
  COS_CF32 "argand_cos_cf32" true false 256 512 16383 5 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  COS_CF32_STRIDED "argand_cos_cf32_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in COS_CF32_MODULE;
"cos_cf64.ptx" "cos" [Complex64] {
  COS_CF64 "argand_cos_cf64" true false 256 256 16383 5 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  COS_CF64_STRIDED "argand_cos_cf64_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in COS_CF64_MODULE;
"tan_cf32.ptx" "tan" [Complex32] {
  TAN_CF32 "argand_tan_cf32" true false 256 512 16383 5 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  TAN_CF32_STRIDED "argand_tan_cf32_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in TAN_CF32_MODULE;
"tan_cf64.ptx" "tan" [Complex64] {
  TAN_CF64 "argand_tan_cf64" true false 256 256 16383 5 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  TAN_CF64_STRIDED "argand_tan_cf64_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in TAN_CF64_MODULE;
"sinh_cf32.ptx" "sinh" [Complex32] {
  SINH_CF32 "argand_sinh_cf32" true false 256 512 16383 5 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  SINH_CF32_STRIDED "argand_sinh_cf32_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in SINH_CF32_MODULE;
"sinh_cf64.ptx" "sinh" [Complex64] {
  SINH_CF64 "argand_sinh_cf64" true false 256 256 16383 5 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  SINH_CF64_STRIDED "argand_sinh_cf64_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in SINH_CF64_MODULE;
"cosh_cf32.ptx" "cosh" [Complex32] {
  COSH_CF32 "argand_cosh_cf32" true false 256 512 16383 5 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  COSH_CF32_STRIDED "argand_cosh_cf32_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in COSH_CF32_MODULE;
"cosh_cf64.ptx" "cosh" [Complex64] {
  COSH_CF64 "argand_cosh_cf64" true false 256 256 16383 5 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  COSH_CF64_STRIDED "argand_cosh_cf64_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in COSH_CF64_MODULE;
"tanh_cf32.ptx" "tanh" [Complex32] {
  TANH_CF32 "argand_tanh_cf32" true false 256 512 16383 5 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  TANH_CF32_STRIDED "argand_tanh_cf32_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in TANH_CF32_MODULE;
"tanh_cf64.ptx" "tanh" [Complex64] {
  TANH_CF64 "argand_tanh_cf64" true false 256 256 16383 5 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  TANH_CF64_STRIDED "argand_tanh_cf64_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in TANH_CF64_MODULE;
"asin_cf32.ptx" "asin" [Complex32] {
  ASIN_CF32 "argand_asin_cf32" true false 256 512 16383 16 2048 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  ASIN_CF32_STRIDED "argand_asin_cf32_strided" false false 256 1024 4096 1 2048 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in ASIN_CF32_MODULE;
"asin_cf64.ptx" "asin" [Complex64] {
  ASIN_CF64 "argand_asin_cf64" true false 256 256 16383 8 2048 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  ASIN_CF64_STRIDED "argand_asin_cf64_strided" false false 256 1024 4096 1 2048 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in ASIN_CF64_MODULE;
"acos_cf32.ptx" "acos" [Complex32] {
  ACOS_CF32 "argand_acos_cf32" true false 256 512 16383 16 2048 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  ACOS_CF32_STRIDED "argand_acos_cf32_strided" false false 256 1024 4096 1 2048 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in ACOS_CF32_MODULE;
"acos_cf64.ptx" "acos" [Complex64] {
  ACOS_CF64 "argand_acos_cf64" true false 256 256 16383 8 2048 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  ACOS_CF64_STRIDED "argand_acos_cf64_strided" false false 256 1024 4096 1 2048 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in ACOS_CF64_MODULE;
"atan_cf32.ptx" "atan" [Complex32] {
  ATAN_CF32 "argand_atan_cf32" true false 256 512 16383 5 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  ATAN_CF32_STRIDED "argand_atan_cf32_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in ATAN_CF32_MODULE;
"atan_cf64.ptx" "atan" [Complex64] {
  ATAN_CF64 "argand_atan_cf64" true false 256 256 16383 5 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  ATAN_CF64_STRIDED "argand_atan_cf64_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in ATAN_CF64_MODULE;
"asinh_cf32.ptx" "asinh" [Complex32] {
  ASINH_CF32 "argand_asinh_cf32" true false 256 512 16383 16 2048 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  ASINH_CF32_STRIDED "argand_asinh_cf32_strided" false false 256 1024 4096 1 2048 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in ASINH_CF32_MODULE;
"asinh_cf64.ptx" "asinh" [Complex64] {
  ASINH_CF64 "argand_asinh_cf64" true false 256 256 16383 8 2048 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  ASINH_CF64_STRIDED "argand_asinh_cf64_strided" false false 256 1024 4096 1 2048 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in ASINH_CF64_MODULE;
"acosh_cf32.ptx" "acosh" [Complex32] {
  ACOSH_CF32 "argand_acosh_cf32" true false 256 512 16383 16 2048 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  ACOSH_CF32_STRIDED "argand_acosh_cf32_strided" false false 256 1024 4096 1 2048 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in ACOSH_CF32_MODULE;
"acosh_cf64.ptx" "acosh" [Complex64] {
  ACOSH_CF64 "argand_acosh_cf64" true false 256 256 16383 8 2048 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  ACOSH_CF64_STRIDED "argand_acosh_cf64_strided" false false 256 1024 4096 1 2048 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in ACOSH_CF64_MODULE;
"atanh_cf32.ptx" "atanh" [Complex32] {
  ATANH_CF32 "argand_atanh_cf32" true false 256 512 16383 5 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  ATANH_CF32_STRIDED "argand_atanh_cf32_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in ATANH_CF32_MODULE;
"atanh_cf64.ptx" "atanh" [Complex64] {
  ATANH_CF64 "argand_atanh_cf64" true false 256 256 16383 5 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  ATANH_CF64_STRIDED "argand_atanh_cf64_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in ATANH_CF64_MODULE;
"log_cf32.ptx" "log" [Complex32] {
  LOG_CF32 "argand_log_cf32" true false 256 512 16383 16 2048 (n: Value(U64), base: Value(F32), x: Input(Complex32), out: Output(Complex32))
  LOG_CF32_STRIDED "argand_log_cf32_strided" false false 256 1024 4096 1 2048 (rows: Value(U64), columns: Value(U64), base: Value(F32), base_pointer: Input(F32), base_stride: Stride, x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in LOG_CF32_MODULE;
"log_cf64.ptx" "log" [Complex64] {
  LOG_CF64 "argand_log_cf64" true false 256 256 16383 8 2048 (n: Value(U64), base: Value(F64), x: Input(Complex64), out: Output(Complex64))
  LOG_CF64_STRIDED "argand_log_cf64_strided" false false 256 1024 4096 1 2048 (rows: Value(U64), columns: Value(U64), base: Value(F64), base_pointer: Input(F64), base_stride: Stride, x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in LOG_CF64_MODULE;
"expf_cf32.ptx" "expf" [Complex32] {
  EXPF_CF32 "argand_expf_cf32" true false 256 512 16383 16 2048 (n: Value(U64), base: Value(F32), x: Input(Complex32), out: Output(Complex32))
  EXPF_CF32_STRIDED "argand_expf_cf32_strided" false false 256 1024 4096 1 2048 (rows: Value(U64), columns: Value(U64), base: Value(F32), base_pointer: Input(F32), base_stride: Stride, x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in EXPF_CF32_MODULE;
"expf_cf64.ptx" "expf" [Complex64] {
  EXPF_CF64 "argand_expf_cf64" true false 256 256 16383 8 2048 (n: Value(U64), base: Value(F64), x: Input(Complex64), out: Output(Complex64))
  EXPF_CF64_STRIDED "argand_expf_cf64_strided" false false 256 1024 4096 1 2048 (rows: Value(U64), columns: Value(U64), base: Value(F64), base_pointer: Input(F64), base_stride: Stride, x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in EXPF_CF64_MODULE;
"powi_cf32.ptx" "powi" [Complex32] {
  POWI_CF32 "argand_powi_cf32" true false 256 512 16383 16 2048 (n: Value(U64), power: Value(I32), x: Input(Complex32), out: Output(Complex32))
  POWI_CF32_STRIDED "argand_powi_cf32_strided" false false 256 1024 4096 1 2048 (rows: Value(U64), columns: Value(U64), power: Value(I32), power_pointer: Input(I32), power_stride: Stride, x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in POWI_CF32_MODULE;
"powi_cf64.ptx" "powi" [Complex64] {
  POWI_CF64 "argand_powi_cf64" true false 256 256 16383 8 2048 (n: Value(U64), power: Value(I32), x: Input(Complex64), out: Output(Complex64))
  POWI_CF64_STRIDED "argand_powi_cf64_strided" false false 256 1024 4096 1 2048 (rows: Value(U64), columns: Value(U64), power: Value(I32), power_pointer: Input(I32), power_stride: Stride, x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in POWI_CF64_MODULE;
"powf_cf32.ptx" "powf" [Complex32] {
  POWF_CF32 "argand_powf_cf32" true false 256 512 16383 16 2048 (n: Value(U64), power: Value(F32), x: Input(Complex32), out: Output(Complex32))
  POWF_CF32_STRIDED "argand_powf_cf32_strided" false false 256 1024 4096 1 2048 (rows: Value(U64), columns: Value(U64), power: Value(F32), power_pointer: Input(F32), power_stride: Stride, x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in POWF_CF32_MODULE;
"powf_cf64.ptx" "powf" [Complex64] {
  POWF_CF64 "argand_powf_cf64" true false 256 256 16383 8 2048 (n: Value(U64), power: Value(F64), x: Input(Complex64), out: Output(Complex64))
  POWF_CF64_STRIDED "argand_powf_cf64_strided" false false 256 1024 4096 1 2048 (rows: Value(U64), columns: Value(U64), power: Value(F64), power_pointer: Input(F64), power_stride: Stride, x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in POWF_CF64_MODULE;
"powc_cf32.ptx" "powc" [Complex32] {
  POWC_CF32 "argand_powc_cf32" true false 256 512 16383 16 2048 (n: Value(U64), x: Input(Complex32), y: Input(Complex32), out: Output(Complex32))
  POWC_CF32_STRIDED "argand_powc_cf32_strided" false false 256 1024 4096 1 2048 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex32), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in POWC_CF32_MODULE;
"powc_cf64.ptx" "powc" [Complex64] {
  POWC_CF64 "argand_powc_cf64" true false 256 256 16383 8 2048 (n: Value(U64), x: Input(Complex64), y: Input(Complex64), out: Output(Complex64))
  POWC_CF64_STRIDED "argand_powc_cf64_strided" false false 256 1024 4096 1 2048 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex64), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in POWC_CF64_MODULE;
"fast_mul_cf32.ptx" "fast_mul" [Complex32] {
  FAST_MUL_CF32 "argand_fast_mul_cf32" true false 768 1536 2147483647 1 4096 (n: Value(U64), x: Input(Complex32), y: Input(Complex32), out: Output(Complex32))
  FAST_MUL_CF32_STRIDED "argand_fast_mul_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex32), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in FAST_MUL_CF32_MODULE;
"fast_mul_cf64.ptx" "fast_mul" [Complex64] {
  FAST_MUL_CF64 "argand_fast_mul_cf64" true false 768 768 2147483647 1 4096 (n: Value(U64), x: Input(Complex64), y: Input(Complex64), out: Output(Complex64))
  FAST_MUL_CF64_STRIDED "argand_fast_mul_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex64), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in FAST_MUL_CF64_MODULE;
"fast_div_cf32.ptx" "fast_div" [Complex32] {
  FAST_DIV_CF32 "argand_fast_div_cf32" true false 768 1536 2147483647 1 4096 (n: Value(U64), x: Input(Complex32), y: Input(Complex32), out: Output(Complex32))
  FAST_DIV_CF32_STRIDED "argand_fast_div_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex32), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in FAST_DIV_CF32_MODULE;
"fast_div_cf64.ptx" "fast_div" [Complex64] {
  FAST_DIV_CF64 "argand_fast_div_cf64" true false 768 768 2147483647 1 4096 (n: Value(U64), x: Input(Complex64), y: Input(Complex64), out: Output(Complex64))
  FAST_DIV_CF64_STRIDED "argand_fast_div_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex64), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in FAST_DIV_CF64_MODULE;
"mul_accurate_cf32.ptx" "mul_accurate" [Complex32] {
  MUL_ACCURATE_CF32 "argand_mul_accurate_cf32" true false 256 512 2147483647 1 4096 (n: Value(U64), x: Input(Complex32), y: Input(Complex32), out: Output(Complex32))
  MUL_ACCURATE_CF32_STRIDED "argand_mul_accurate_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex32), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in MUL_ACCURATE_CF32_MODULE;
"mul_accurate_cf64.ptx" "mul_accurate" [Complex64] {
  MUL_ACCURATE_CF64 "argand_mul_accurate_cf64" true false 256 256 2147483647 1 4096 (n: Value(U64), x: Input(Complex64), y: Input(Complex64), out: Output(Complex64))
  MUL_ACCURATE_CF64_STRIDED "argand_mul_accurate_cf64_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex64), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in MUL_ACCURATE_CF64_MODULE;
"fast_abs_cf32.ptx" "fast_abs" [Complex32] {
  FAST_ABS_CF32 "argand_fast_abs_cf32" true false 256 512 16383 2 4096 (n: Value(U64), x: Input(Complex32), out: Output(F32))
  FAST_ABS_CF32_STRIDED "argand_fast_abs_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(F32), out_row_stride: Stride, out_column_stride: Stride)
} in FAST_ABS_CF32_MODULE;
"fast_abs_cf64.ptx" "fast_abs" [Complex64] {
  FAST_ABS_CF64 "argand_fast_abs_cf64" true false 256 256 16383 2 4096 (n: Value(U64), x: Input(Complex64), out: Output(F64))
  FAST_ABS_CF64_STRIDED "argand_fast_abs_cf64_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(F64), out_row_stride: Stride, out_column_stride: Stride)
} in FAST_ABS_CF64_MODULE;
"fast_arg_cf32.ptx" "fast_arg" [Complex32] {
  FAST_ARG_CF32 "argand_fast_arg_cf32" true false 256 512 16383 2 4096 (n: Value(U64), x: Input(Complex32), out: Output(F32))
  FAST_ARG_CF32_STRIDED "argand_fast_arg_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(F32), out_row_stride: Stride, out_column_stride: Stride)
} in FAST_ARG_CF32_MODULE;
"fast_arg_cf64.ptx" "fast_arg" [Complex64] {
  FAST_ARG_CF64 "argand_fast_arg_cf64" true false 256 256 16383 2 4096 (n: Value(U64), x: Input(Complex64), out: Output(F64))
  FAST_ARG_CF64_STRIDED "argand_fast_arg_cf64_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(F64), out_row_stride: Stride, out_column_stride: Stride)
} in FAST_ARG_CF64_MODULE;
"fast_sqrt_cf32.ptx" "fast_sqrt" [Complex32] {
  FAST_SQRT_CF32 "argand_fast_sqrt_cf32" true false 256 512 16383 2 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  FAST_SQRT_CF32_STRIDED "argand_fast_sqrt_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in FAST_SQRT_CF32_MODULE;
"fast_sqrt_cf64.ptx" "fast_sqrt" [Complex64] {
  FAST_SQRT_CF64 "argand_fast_sqrt_cf64" true false 256 256 16383 2 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  FAST_SQRT_CF64_STRIDED "argand_fast_sqrt_cf64_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in FAST_SQRT_CF64_MODULE;
"fast_exp_cf32.ptx" "fast_exp" [Complex32] {
  FAST_EXP_CF32 "argand_fast_exp_cf32" true false 256 512 16383 2 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  FAST_EXP_CF32_STRIDED "argand_fast_exp_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in FAST_EXP_CF32_MODULE;
"fast_exp_cf64.ptx" "fast_exp" [Complex64] {
  FAST_EXP_CF64 "argand_fast_exp_cf64" true false 256 256 16383 2 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  FAST_EXP_CF64_STRIDED "argand_fast_exp_cf64_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in FAST_EXP_CF64_MODULE;
"fast_cis_cf32.ptx" "fast_cis" [Complex32] {
  FAST_CIS_CF32 "argand_fast_cis_cf32" true false 256 512 16383 2 4096 (n: Value(U64), theta: Input(F32), out: Output(Complex32))
  FAST_CIS_CF32_STRIDED "argand_fast_cis_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), theta: Input(F32), theta_row_stride: Stride, theta_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in FAST_CIS_CF32_MODULE;
"fast_cis_cf64.ptx" "fast_cis" [Complex64] {
  FAST_CIS_CF64 "argand_fast_cis_cf64" true false 256 256 16383 2 4096 (n: Value(U64), theta: Input(F64), out: Output(Complex64))
  FAST_CIS_CF64_STRIDED "argand_fast_cis_cf64_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), theta: Input(F64), theta_row_stride: Stride, theta_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in FAST_CIS_CF64_MODULE;
"fast_ln_cf32.ptx" "fast_ln" [Complex32] {
  FAST_LN_CF32 "argand_fast_ln_cf32" true false 256 512 16383 2 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  FAST_LN_CF32_STRIDED "argand_fast_ln_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in FAST_LN_CF32_MODULE;
"fast_ln_cf64.ptx" "fast_ln" [Complex64] {
  FAST_LN_CF64 "argand_fast_ln_cf64" true false 256 256 16383 2 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  FAST_LN_CF64_STRIDED "argand_fast_ln_cf64_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in FAST_LN_CF64_MODULE;
"fast_powc_cf32.ptx" "fast_powc" [Complex32] {
  FAST_POWC_CF32 "argand_fast_powc_cf32" true false 256 512 16383 3 4096 (n: Value(U64), x: Input(Complex32), y: Input(Complex32), out: Output(Complex32))
  FAST_POWC_CF32_STRIDED "argand_fast_powc_cf32_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex32), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in FAST_POWC_CF32_MODULE;
"fast_powc_cf64.ptx" "fast_powc" [Complex64] {
  FAST_POWC_CF64 "argand_fast_powc_cf64" true false 256 256 16383 3 4096 (n: Value(U64), x: Input(Complex64), y: Input(Complex64), out: Output(Complex64))
  FAST_POWC_CF64_STRIDED "argand_fast_powc_cf64_strided" false false 256 1024 4096 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, y: Input(Complex64), y_row_stride: Stride, y_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in FAST_POWC_CF64_MODULE;
"cast_cf32_to_cf32.ptx" "cast" [Complex32, Complex32] {
  CAST_CF32_TO_CF32 "argand_cast_cf32_to_cf32" true false 256 512 2147483647 1 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  CAST_CF32_TO_CF32_STRIDED "argand_cast_cf32_to_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in CAST_CF32_TO_CF32_MODULE;
"cast_cf32_to_cf64.ptx" "cast" [Complex32, Complex64] {
  CAST_CF32_TO_CF64 "argand_cast_cf32_to_cf64" true false 256 256 2147483647 1 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex64))
  CAST_CF32_TO_CF64_STRIDED "argand_cast_cf32_to_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in CAST_CF32_TO_CF64_MODULE;
"cast_cf32_to_cf16.ptx" "cast" [Complex32, ComplexF16] {
  CAST_CF32_TO_CF16 "argand_cast_cf32_to_cf16" true false 256 512 16383 2 4096 (n: Value(U64), x: Input(Complex32), out: Output(ComplexF16))
  CAST_CF32_TO_CF16_STRIDED "argand_cast_cf32_to_cf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in CAST_CF32_TO_CF16_MODULE;
"cast_cf32_to_cbf16.ptx" "cast" [Complex32, ComplexBf16] {
  CAST_CF32_TO_CBF16 "argand_cast_cf32_to_cbf16" true false 256 512 16383 2 4096 (n: Value(U64), x: Input(Complex32), out: Output(ComplexBf16))
  CAST_CF32_TO_CBF16_STRIDED "argand_cast_cf32_to_cbf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in CAST_CF32_TO_CBF16_MODULE;
"cast_cf64_to_cf32.ptx" "cast" [Complex64, Complex32] {
  CAST_CF64_TO_CF32 "argand_cast_cf64_to_cf32" true false 256 256 16383 2 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex32))
  CAST_CF64_TO_CF32_STRIDED "argand_cast_cf64_to_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in CAST_CF64_TO_CF32_MODULE;
"cast_cf64_to_cf64.ptx" "cast" [Complex64, Complex64] {
  CAST_CF64_TO_CF64 "argand_cast_cf64_to_cf64" true false 256 256 2147483647 1 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  CAST_CF64_TO_CF64_STRIDED "argand_cast_cf64_to_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in CAST_CF64_TO_CF64_MODULE;
"cast_cf64_to_cf16.ptx" "cast" [Complex64, ComplexF16] {
  CAST_CF64_TO_CF16 "argand_cast_cf64_to_cf16" true false 256 256 16383 2 4096 (n: Value(U64), x: Input(Complex64), out: Output(ComplexF16))
  CAST_CF64_TO_CF16_STRIDED "argand_cast_cf64_to_cf16_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in CAST_CF64_TO_CF16_MODULE;
"cast_cf64_to_cbf16.ptx" "cast" [Complex64, ComplexBf16] {
  CAST_CF64_TO_CBF16 "argand_cast_cf64_to_cbf16" true false 256 256 16383 2 4096 (n: Value(U64), x: Input(Complex64), out: Output(ComplexBf16))
  CAST_CF64_TO_CBF16_STRIDED "argand_cast_cf64_to_cbf16_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in CAST_CF64_TO_CBF16_MODULE;
"cast_cf16_to_cf32.ptx" "cast" [ComplexF16, Complex32] {
  CAST_CF16_TO_CF32 "argand_cast_cf16_to_cf32" true false 256 512 2147483647 1 4096 (n: Value(U64), x: Input(ComplexF16), out: Output(Complex32))
  CAST_CF16_TO_CF32_STRIDED "argand_cast_cf16_to_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in CAST_CF16_TO_CF32_MODULE;
"cast_cf16_to_cf64.ptx" "cast" [ComplexF16, Complex64] {
  CAST_CF16_TO_CF64 "argand_cast_cf16_to_cf64" true false 256 256 2147483647 1 4096 (n: Value(U64), x: Input(ComplexF16), out: Output(Complex64))
  CAST_CF16_TO_CF64_STRIDED "argand_cast_cf16_to_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in CAST_CF16_TO_CF64_MODULE;
"cast_cf16_to_cf16.ptx" "cast" [ComplexF16, ComplexF16] {
  CAST_CF16_TO_CF16 "argand_cast_cf16_to_cf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexF16), out: Output(ComplexF16))
  CAST_CF16_TO_CF16_STRIDED "argand_cast_cf16_to_cf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in CAST_CF16_TO_CF16_MODULE;
"cast_cf16_to_cbf16.ptx" "cast" [ComplexF16, ComplexBf16] {
  CAST_CF16_TO_CBF16 "argand_cast_cf16_to_cbf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexF16), out: Output(ComplexBf16))
  CAST_CF16_TO_CBF16_STRIDED "argand_cast_cf16_to_cbf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in CAST_CF16_TO_CBF16_MODULE;
"cast_cbf16_to_cf32.ptx" "cast" [ComplexBf16, Complex32] {
  CAST_CBF16_TO_CF32 "argand_cast_cbf16_to_cf32" true false 256 512 2147483647 1 4096 (n: Value(U64), x: Input(ComplexBf16), out: Output(Complex32))
  CAST_CBF16_TO_CF32_STRIDED "argand_cast_cbf16_to_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in CAST_CBF16_TO_CF32_MODULE;
"cast_cbf16_to_cf64.ptx" "cast" [ComplexBf16, Complex64] {
  CAST_CBF16_TO_CF64 "argand_cast_cbf16_to_cf64" true false 256 256 2147483647 1 4096 (n: Value(U64), x: Input(ComplexBf16), out: Output(Complex64))
  CAST_CBF16_TO_CF64_STRIDED "argand_cast_cbf16_to_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in CAST_CBF16_TO_CF64_MODULE;
"cast_cbf16_to_cf16.ptx" "cast" [ComplexBf16, ComplexF16] {
  CAST_CBF16_TO_CF16 "argand_cast_cbf16_to_cf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexBf16), out: Output(ComplexF16))
  CAST_CBF16_TO_CF16_STRIDED "argand_cast_cbf16_to_cf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in CAST_CBF16_TO_CF16_MODULE;
"cast_cbf16_to_cbf16.ptx" "cast" [ComplexBf16, ComplexBf16] {
  CAST_CBF16_TO_CBF16 "argand_cast_cbf16_to_cbf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexBf16), out: Output(ComplexBf16))
  CAST_CBF16_TO_CBF16_STRIDED "argand_cast_cbf16_to_cbf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in CAST_CBF16_TO_CBF16_MODULE;
"cast_scaled_ci16_to_cf32.ptx" "cast_scaled" [ComplexI16, Complex32] {
  CAST_SCALED_CI16_TO_CF32 "argand_cast_scaled_ci16_to_cf32" true false 256 512 2147483647 1 4096 (n: Value(U64), scale: Value(F32), x: Input(ComplexI16), out: Output(Complex32))
  CAST_SCALED_CI16_TO_CF32_STRIDED "argand_cast_scaled_ci16_to_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), scale: Value(F32), scale_pointer: Input(F32), scale_stride: Stride, x: Input(ComplexI16), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in CAST_SCALED_CI16_TO_CF32_MODULE;
"cast_scaled_ci8_to_cf32.ptx" "cast_scaled" [ComplexI8, Complex32] {
  CAST_SCALED_CI8_TO_CF32 "argand_cast_scaled_ci8_to_cf32" true false 256 512 2147483647 1 4096 (n: Value(U64), scale: Value(F32), x: Input(ComplexI8), out: Output(Complex32))
  CAST_SCALED_CI8_TO_CF32_STRIDED "argand_cast_scaled_ci8_to_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), scale: Value(F32), scale_pointer: Input(F32), scale_stride: Stride, x: Input(ComplexI8), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in CAST_SCALED_CI8_TO_CF32_MODULE;
"cast_scaled_cu8_to_cf32.ptx" "cast_scaled" [ComplexU8, Complex32] {
  CAST_SCALED_CU8_TO_CF32 "argand_cast_scaled_cu8_to_cf32" true false 256 512 2147483647 1 4096 (n: Value(U64), scale: Value(F32), x: Input(ComplexU8), out: Output(Complex32))
  CAST_SCALED_CU8_TO_CF32_STRIDED "argand_cast_scaled_cu8_to_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), scale: Value(F32), scale_pointer: Input(F32), scale_stride: Stride, x: Input(ComplexU8), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in CAST_SCALED_CU8_TO_CF32_MODULE;
"copy_cf32.ptx" "copy" [Complex32] {
  COPY_CF32 "argand_copy_cf32" true false 256 512 2147483647 1 4096 (n: Value(U64), x: Input(Complex32), out: Output(Complex32))
  COPY_CF32_STRIDED "argand_copy_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex32), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in COPY_CF32_MODULE;
"copy_cf64.ptx" "copy" [Complex64] {
  COPY_CF64 "argand_copy_cf64" true false 256 256 2147483647 1 4096 (n: Value(U64), x: Input(Complex64), out: Output(Complex64))
  COPY_CF64_STRIDED "argand_copy_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Complex64), x_row_stride: Stride, x_column_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in COPY_CF64_MODULE;
"copy_cf16.ptx" "copy" [ComplexF16] {
  COPY_CF16 "argand_copy_cf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexF16), out: Output(ComplexF16))
  COPY_CF16_STRIDED "argand_copy_cf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexF16), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in COPY_CF16_MODULE;
"copy_cbf16.ptx" "copy" [ComplexBf16] {
  COPY_CBF16 "argand_copy_cbf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexBf16), out: Output(ComplexBf16))
  COPY_CBF16_STRIDED "argand_copy_cbf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexBf16), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in COPY_CBF16_MODULE;
"copy_ci16.ptx" "copy" [ComplexI16] {
  COPY_CI16 "argand_copy_ci16" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(ComplexI16), out: Output(ComplexI16))
  COPY_CI16_STRIDED "argand_copy_ci16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexI16), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexI16), out_row_stride: Stride, out_column_stride: Stride)
} in COPY_CI16_MODULE;
"copy_ci8.ptx" "copy" [ComplexI8] {
  COPY_CI8 "argand_copy_ci8" true false 256 1024 16383 2 4096 (n: Value(U64), x: Input(ComplexI8), out: Output(ComplexI8))
  COPY_CI8_STRIDED "argand_copy_ci8_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexI8), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexI8), out_row_stride: Stride, out_column_stride: Stride)
} in COPY_CI8_MODULE;
"copy_cu8.ptx" "copy" [ComplexU8] {
  COPY_CU8 "argand_copy_cu8" true false 256 1024 16383 2 4096 (n: Value(U64), x: Input(ComplexU8), out: Output(ComplexU8))
  COPY_CU8_STRIDED "argand_copy_cu8_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(ComplexU8), x_row_stride: Stride, x_column_stride: Stride, out: Output(ComplexU8), out_row_stride: Stride, out_column_stride: Stride)
} in COPY_CU8_MODULE;
"copy_f32.ptx" "copy" [F32] {
  COPY_F32 "argand_copy_f32" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(F32), out: Output(F32))
  COPY_F32_STRIDED "argand_copy_f32_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(F32), x_row_stride: Stride, x_column_stride: Stride, out: Output(F32), out_row_stride: Stride, out_column_stride: Stride)
} in COPY_F32_MODULE;
"copy_f64.ptx" "copy" [F64] {
  COPY_F64 "argand_copy_f64" true false 256 512 2147483647 1 4096 (n: Value(U64), x: Input(F64), out: Output(F64))
  COPY_F64_STRIDED "argand_copy_f64_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(F64), x_row_stride: Stride, x_column_stride: Stride, out: Output(F64), out_row_stride: Stride, out_column_stride: Stride)
} in COPY_F64_MODULE;
"copy_f16.ptx" "copy" [F16] {
  COPY_F16 "argand_copy_f16" true false 256 1024 16383 2 4096 (n: Value(U64), x: Input(F16), out: Output(F16))
  COPY_F16_STRIDED "argand_copy_f16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(F16), x_row_stride: Stride, x_column_stride: Stride, out: Output(F16), out_row_stride: Stride, out_column_stride: Stride)
} in COPY_F16_MODULE;
"copy_bf16.ptx" "copy" [Bf16] {
  COPY_BF16 "argand_copy_bf16" true false 256 1024 16383 2 4096 (n: Value(U64), x: Input(Bf16), out: Output(Bf16))
  COPY_BF16_STRIDED "argand_copy_bf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(Bf16), x_row_stride: Stride, x_column_stride: Stride, out: Output(Bf16), out_row_stride: Stride, out_column_stride: Stride)
} in COPY_BF16_MODULE;
"copy_i16.ptx" "copy" [I16] {
  COPY_I16 "argand_copy_i16" true false 256 1024 16383 2 4096 (n: Value(U64), x: Input(I16), out: Output(I16))
  COPY_I16_STRIDED "argand_copy_i16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(I16), x_row_stride: Stride, x_column_stride: Stride, out: Output(I16), out_row_stride: Stride, out_column_stride: Stride)
} in COPY_I16_MODULE;
"copy_i8.ptx" "copy" [I8] {
  COPY_I8 "argand_copy_i8" true false 256 1024 16383 4 4096 (n: Value(U64), x: Input(I8), out: Output(I8))
  COPY_I8_STRIDED "argand_copy_i8_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(I8), x_row_stride: Stride, x_column_stride: Stride, out: Output(I8), out_row_stride: Stride, out_column_stride: Stride)
} in COPY_I8_MODULE;
"copy_u8.ptx" "copy" [U8] {
  COPY_U8 "argand_copy_u8" true false 256 1024 16383 4 4096 (n: Value(U64), x: Input(U8), out: Output(U8))
  COPY_U8_STRIDED "argand_copy_u8_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(U8), x_row_stride: Stride, x_column_stride: Stride, out: Output(U8), out_row_stride: Stride, out_column_stride: Stride)
} in COPY_U8_MODULE;
"copy_i32.ptx" "copy" [I32] {
  COPY_I32 "argand_copy_i32" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(I32), out: Output(I32))
  COPY_I32_STRIDED "argand_copy_i32_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(I32), x_row_stride: Stride, x_column_stride: Stride, out: Output(I32), out_row_stride: Stride, out_column_stride: Stride)
} in COPY_I32_MODULE;
"copy_i64.ptx" "copy" [I64] {
  COPY_I64 "argand_copy_i64" true false 256 512 2147483647 1 4096 (n: Value(U64), x: Input(I64), out: Output(I64))
  COPY_I64_STRIDED "argand_copy_i64_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(I64), x_row_stride: Stride, x_column_stride: Stride, out: Output(I64), out_row_stride: Stride, out_column_stride: Stride)
} in COPY_I64_MODULE;
"copy_u32.ptx" "copy" [U32] {
  COPY_U32 "argand_copy_u32" true false 256 1024 2147483647 1 4096 (n: Value(U64), x: Input(U32), out: Output(U32))
  COPY_U32_STRIDED "argand_copy_u32_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(U32), x_row_stride: Stride, x_column_stride: Stride, out: Output(U32), out_row_stride: Stride, out_column_stride: Stride)
} in COPY_U32_MODULE;
"copy_u64.ptx" "copy" [U64] {
  COPY_U64 "argand_copy_u64" true false 256 512 2147483647 1 4096 (n: Value(U64), x: Input(U64), out: Output(U64))
  COPY_U64_STRIDED "argand_copy_u64_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(U64), x_row_stride: Stride, x_column_stride: Stride, out: Output(U64), out_row_stride: Stride, out_column_stride: Stride)
} in COPY_U64_MODULE;
"copy_u16.ptx" "copy" [U16] {
  COPY_U16 "argand_copy_u16" true false 256 1024 16383 2 4096 (n: Value(U64), x: Input(U16), out: Output(U16))
  COPY_U16_STRIDED "argand_copy_u16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), x: Input(U16), x_row_stride: Stride, x_column_stride: Stride, out: Output(U16), out_row_stride: Stride, out_column_stride: Stride)
} in COPY_U16_MODULE;
"fill_cf32.ptx" "fill" [Complex32] {
  FILL_CF32 "argand_fill_cf32" true false 256 512 2147483647 1 4096 (n: Value(U64), value: Value(Complex32), out: Output(Complex32))
  FILL_CF32_STRIDED "argand_fill_cf32_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), value: Value(Complex32), value_pointer: Input(Complex32), value_stride: Stride, out: Output(Complex32), out_row_stride: Stride, out_column_stride: Stride)
} in FILL_CF32_MODULE;
"fill_cf64.ptx" "fill" [Complex64] {
  FILL_CF64 "argand_fill_cf64" true false 256 256 2147483647 1 4096 (n: Value(U64), value: Value(Complex64), out: Output(Complex64))
  FILL_CF64_STRIDED "argand_fill_cf64_strided" false false 256 512 65535 1 4096 (rows: Value(U64), columns: Value(U64), value: Value(Complex64), value_pointer: Input(Complex64), value_stride: Stride, out: Output(Complex64), out_row_stride: Stride, out_column_stride: Stride)
} in FILL_CF64_MODULE;
"fill_cf16.ptx" "fill" [ComplexF16] {
  FILL_CF16 "argand_fill_cf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), value: Value(ComplexF16), out: Output(ComplexF16))
  FILL_CF16_STRIDED "argand_fill_cf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), value: Value(ComplexF16), value_pointer: Input(ComplexF16), value_stride: Stride, out: Output(ComplexF16), out_row_stride: Stride, out_column_stride: Stride)
} in FILL_CF16_MODULE;
"fill_cbf16.ptx" "fill" [ComplexBf16] {
  FILL_CBF16 "argand_fill_cbf16" true false 256 1024 2147483647 1 4096 (n: Value(U64), value: Value(ComplexBf16), out: Output(ComplexBf16))
  FILL_CBF16_STRIDED "argand_fill_cbf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), value: Value(ComplexBf16), value_pointer: Input(ComplexBf16), value_stride: Stride, out: Output(ComplexBf16), out_row_stride: Stride, out_column_stride: Stride)
} in FILL_CBF16_MODULE;
"fill_ci16.ptx" "fill" [ComplexI16] {
  FILL_CI16 "argand_fill_ci16" true false 256 1024 2147483647 1 4096 (n: Value(U64), value: Value(ComplexI16), out: Output(ComplexI16))
  FILL_CI16_STRIDED "argand_fill_ci16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), value: Value(ComplexI16), value_pointer: Input(ComplexI16), value_stride: Stride, out: Output(ComplexI16), out_row_stride: Stride, out_column_stride: Stride)
} in FILL_CI16_MODULE;
"fill_ci8.ptx" "fill" [ComplexI8] {
  FILL_CI8 "argand_fill_ci8" true false 256 1024 16383 4 4096 (n: Value(U64), value: Value(ComplexI8), out: Output(ComplexI8))
  FILL_CI8_STRIDED "argand_fill_ci8_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), value: Value(ComplexI8), value_pointer: Input(ComplexI8), value_stride: Stride, out: Output(ComplexI8), out_row_stride: Stride, out_column_stride: Stride)
} in FILL_CI8_MODULE;
"fill_cu8.ptx" "fill" [ComplexU8] {
  FILL_CU8 "argand_fill_cu8" true false 256 1024 16383 4 4096 (n: Value(U64), value: Value(ComplexU8), out: Output(ComplexU8))
  FILL_CU8_STRIDED "argand_fill_cu8_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), value: Value(ComplexU8), value_pointer: Input(ComplexU8), value_stride: Stride, out: Output(ComplexU8), out_row_stride: Stride, out_column_stride: Stride)
} in FILL_CU8_MODULE;
"fill_f32.ptx" "fill" [F32] {
  FILL_F32 "argand_fill_f32" true false 256 1024 2147483647 1 4096 (n: Value(U64), value: Value(F32), out: Output(F32))
  FILL_F32_STRIDED "argand_fill_f32_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), value: Value(F32), value_pointer: Input(F32), value_stride: Stride, out: Output(F32), out_row_stride: Stride, out_column_stride: Stride)
} in FILL_F32_MODULE;
"fill_f64.ptx" "fill" [F64] {
  FILL_F64 "argand_fill_f64" true false 256 512 2147483647 1 4096 (n: Value(U64), value: Value(F64), out: Output(F64))
  FILL_F64_STRIDED "argand_fill_f64_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), value: Value(F64), value_pointer: Input(F64), value_stride: Stride, out: Output(F64), out_row_stride: Stride, out_column_stride: Stride)
} in FILL_F64_MODULE;
"fill_f16.ptx" "fill" [F16] {
  FILL_F16 "argand_fill_f16" true false 256 1024 16383 4 4096 (n: Value(U64), value: Value(F16), out: Output(F16))
  FILL_F16_STRIDED "argand_fill_f16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), value: Value(F16), value_pointer: Input(F16), value_stride: Stride, out: Output(F16), out_row_stride: Stride, out_column_stride: Stride)
} in FILL_F16_MODULE;
"fill_bf16.ptx" "fill" [Bf16] {
  FILL_BF16 "argand_fill_bf16" true false 256 1024 16383 4 4096 (n: Value(U64), value: Value(Bf16), out: Output(Bf16))
  FILL_BF16_STRIDED "argand_fill_bf16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), value: Value(Bf16), value_pointer: Input(Bf16), value_stride: Stride, out: Output(Bf16), out_row_stride: Stride, out_column_stride: Stride)
} in FILL_BF16_MODULE;
"fill_i16.ptx" "fill" [I16] {
  FILL_I16 "argand_fill_i16" true false 256 1024 16383 4 4096 (n: Value(U64), value: Value(I16), out: Output(I16))
  FILL_I16_STRIDED "argand_fill_i16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), value: Value(I16), value_pointer: Input(I16), value_stride: Stride, out: Output(I16), out_row_stride: Stride, out_column_stride: Stride)
} in FILL_I16_MODULE;
"fill_i8.ptx" "fill" [I8] {
  FILL_I8 "argand_fill_i8" true false 256 1024 16383 4 4096 (n: Value(U64), value: Value(I8), out: Output(I8))
  FILL_I8_STRIDED "argand_fill_i8_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), value: Value(I8), value_pointer: Input(I8), value_stride: Stride, out: Output(I8), out_row_stride: Stride, out_column_stride: Stride)
} in FILL_I8_MODULE;
"fill_u8.ptx" "fill" [U8] {
  FILL_U8 "argand_fill_u8" true false 256 1024 16383 4 4096 (n: Value(U64), value: Value(U8), out: Output(U8))
  FILL_U8_STRIDED "argand_fill_u8_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), value: Value(U8), value_pointer: Input(U8), value_stride: Stride, out: Output(U8), out_row_stride: Stride, out_column_stride: Stride)
} in FILL_U8_MODULE;
"fill_i32.ptx" "fill" [I32] {
  FILL_I32 "argand_fill_i32" true false 256 1024 2147483647 1 4096 (n: Value(U64), value: Value(I32), out: Output(I32))
  FILL_I32_STRIDED "argand_fill_i32_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), value: Value(I32), value_pointer: Input(I32), value_stride: Stride, out: Output(I32), out_row_stride: Stride, out_column_stride: Stride)
} in FILL_I32_MODULE;
"fill_i64.ptx" "fill" [I64] {
  FILL_I64 "argand_fill_i64" true false 256 512 2147483647 1 4096 (n: Value(U64), value: Value(I64), out: Output(I64))
  FILL_I64_STRIDED "argand_fill_i64_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), value: Value(I64), value_pointer: Input(I64), value_stride: Stride, out: Output(I64), out_row_stride: Stride, out_column_stride: Stride)
} in FILL_I64_MODULE;
"fill_u32.ptx" "fill" [U32] {
  FILL_U32 "argand_fill_u32" true false 256 1024 2147483647 1 4096 (n: Value(U64), value: Value(U32), out: Output(U32))
  FILL_U32_STRIDED "argand_fill_u32_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), value: Value(U32), value_pointer: Input(U32), value_stride: Stride, out: Output(U32), out_row_stride: Stride, out_column_stride: Stride)
} in FILL_U32_MODULE;
"fill_u64.ptx" "fill" [U64] {
  FILL_U64 "argand_fill_u64" true false 256 512 2147483647 1 4096 (n: Value(U64), value: Value(U64), out: Output(U64))
  FILL_U64_STRIDED "argand_fill_u64_strided" false false 256 1024 65535 1 4096 (rows: Value(U64), columns: Value(U64), value: Value(U64), value_pointer: Input(U64), value_stride: Stride, out: Output(U64), out_row_stride: Stride, out_column_stride: Stride)
} in FILL_U64_MODULE;
"fill_u16.ptx" "fill" [U16] {
  FILL_U16 "argand_fill_u16" true false 256 1024 16383 4 4096 (n: Value(U64), value: Value(U16), out: Output(U16))
  FILL_U16_STRIDED "argand_fill_u16_strided" false false 256 2048 65535 1 4096 (rows: Value(U64), columns: Value(U64), value: Value(U16), value_pointer: Input(U16), value_stride: Stride, out: Output(U16), out_row_stride: Stride, out_column_stride: Stride)
} in FILL_U16_MODULE;
}
