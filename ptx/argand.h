/* argand's device functions. Written by `cargo xtask ptx`.
 * Compile with relocatable device code, and link device_functions.ptx. */
#ifndef ARGAND_H
#define ARGAND_H

#ifndef __CUDACC_RTC__
#include <cuda_runtime.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

__device__ float2 argand_add_cf32(float2 x, float2 y);
__device__ double2 argand_add_cf64(double2 x, double2 y);
__device__ float2 argand_sub_cf32(float2 x, float2 y);
__device__ double2 argand_sub_cf64(double2 x, double2 y);
__device__ float2 argand_mul_cf32(float2 x, float2 y);
__device__ double2 argand_mul_cf64(double2 x, double2 y);
__device__ float2 argand_mul_conj_cf32(float2 x, float2 y);
__device__ double2 argand_mul_conj_cf64(double2 x, double2 y);
__device__ float2 argand_mul_real_cf32(float2 x, float w);
__device__ double2 argand_mul_real_cf64(double2 x, double w);
__device__ float2 argand_neg_cf32(float2 x);
__device__ double2 argand_neg_cf64(double2 x);
__device__ float2 argand_conj_cf32(float2 x);
__device__ double2 argand_conj_cf64(double2 x);
__device__ float argand_re_cf32(float2 x);
__device__ double argand_re_cf64(double2 x);
__device__ float argand_im_cf32(float2 x);
__device__ double argand_im_cf64(double2 x);
__device__ float argand_norm_sqr_cf32(float2 x);
__device__ double argand_norm_sqr_cf64(double2 x);
__device__ float2 argand_join_cf32(float re, float im);
__device__ double2 argand_join_cf64(double re, double im);
__device__ float2 argand_scale_cf32(float2 alpha, float2 x);
__device__ double2 argand_scale_cf64(double2 alpha, double2 x);
__device__ float2 argand_scale_real_cf32(float alpha, float2 x);
__device__ double2 argand_scale_real_cf64(double alpha, double2 x);
__device__ float2 argand_axpy_cf32(float2 alpha, float2 x, float2 y);
__device__ double2 argand_axpy_cf64(double2 alpha, double2 x, double2 y);
__device__ float2 argand_axpby_cf32(float2 alpha, float2 beta, float2 x, float2 y);
__device__ double2 argand_axpby_cf64(double2 alpha, double2 beta, double2 x, double2 y);
__device__ float2 argand_axpbypcz_cf32(float2 alpha, float2 beta, float2 gamma, float2 x, float2 y, float2 z);
__device__ double2 argand_axpbypcz_cf64(double2 alpha, double2 beta, double2 gamma, double2 x, double2 y, double2 z);
__device__ float2 argand_mult_cf32(float2 alpha, float2 x, float2 y);
__device__ double2 argand_mult_cf64(double2 alpha, double2 x, double2 y);
__device__ float argand_abs_cf32(float2 x);
__device__ double argand_abs_cf64(double2 x);
__device__ float2 argand_div_cf32(float2 x, float2 y);
__device__ double2 argand_div_cf64(double2 x, double2 y);
__device__ float2 argand_div_or_zero_cf32(float2 x, float2 y);
__device__ double2 argand_div_or_zero_cf64(double2 x, double2 y);
__device__ float2 argand_inv_cf32(float2 x);
__device__ double2 argand_inv_cf64(double2 x);
__device__ float argand_arg_cf32(float2 x);
__device__ double argand_arg_cf64(double2 x);
__device__ float2 argand_from_polar_cf32(float r, float theta);
__device__ double2 argand_from_polar_cf64(double r, double theta);
__device__ float2 argand_cis_cf32(float theta);
__device__ double2 argand_cis_cf64(double theta);
__device__ float2 argand_sqrt_cf32(float2 x);
__device__ double2 argand_sqrt_cf64(double2 x);
__device__ float2 argand_rsqrt_cf32(float2 x);
__device__ double2 argand_rsqrt_cf64(double2 x);
__device__ float2 argand_exp_cf32(float2 x);
__device__ double2 argand_exp_cf64(double2 x);
__device__ float2 argand_exp2_cf32(float2 x);
__device__ double2 argand_exp2_cf64(double2 x);
__device__ float2 argand_exp10_cf32(float2 x);
__device__ double2 argand_exp10_cf64(double2 x);
__device__ float2 argand_exp_m1_cf32(float2 x);
__device__ double2 argand_exp_m1_cf64(double2 x);
__device__ float2 argand_cbrt_cf32(float2 x);
__device__ double2 argand_cbrt_cf64(double2 x);
__device__ float2 argand_ln_cf32(float2 x);
__device__ double2 argand_ln_cf64(double2 x);
__device__ float2 argand_ln_1p_cf32(float2 x);
__device__ double2 argand_ln_1p_cf64(double2 x);
__device__ float2 argand_log2_cf32(float2 x);
__device__ double2 argand_log2_cf64(double2 x);
__device__ float2 argand_log10_cf32(float2 x);
__device__ double2 argand_log10_cf64(double2 x);
__device__ float2 argand_sin_cf32(float2 x);
__device__ double2 argand_sin_cf64(double2 x);
__device__ float2 argand_cos_cf32(float2 x);
__device__ double2 argand_cos_cf64(double2 x);
__device__ float2 argand_tan_cf32(float2 x);
__device__ double2 argand_tan_cf64(double2 x);
__device__ float2 argand_sinh_cf32(float2 x);
__device__ double2 argand_sinh_cf64(double2 x);
__device__ float2 argand_cosh_cf32(float2 x);
__device__ double2 argand_cosh_cf64(double2 x);
__device__ float2 argand_tanh_cf32(float2 x);
__device__ double2 argand_tanh_cf64(double2 x);
__device__ float2 argand_asin_cf32(float2 x);
__device__ double2 argand_asin_cf64(double2 x);
__device__ float2 argand_acos_cf32(float2 x);
__device__ double2 argand_acos_cf64(double2 x);
__device__ float2 argand_atan_cf32(float2 x);
__device__ double2 argand_atan_cf64(double2 x);
__device__ float2 argand_asinh_cf32(float2 x);
__device__ double2 argand_asinh_cf64(double2 x);
__device__ float2 argand_acosh_cf32(float2 x);
__device__ double2 argand_acosh_cf64(double2 x);
__device__ float2 argand_atanh_cf32(float2 x);
__device__ double2 argand_atanh_cf64(double2 x);
__device__ float2 argand_log_cf32(float base, float2 x);
__device__ double2 argand_log_cf64(double base, double2 x);
__device__ float2 argand_expf_cf32(float base, float2 x);
__device__ double2 argand_expf_cf64(double base, double2 x);
__device__ float2 argand_powi_cf32(int power, float2 x);
__device__ double2 argand_powi_cf64(int power, double2 x);
__device__ float2 argand_powf_cf32(float power, float2 x);
__device__ double2 argand_powf_cf64(double power, double2 x);
__device__ float2 argand_powc_cf32(float2 x, float2 y);
__device__ double2 argand_powc_cf64(double2 x, double2 y);
__device__ float2 argand_fast_mul_cf32(float2 x, float2 y);
__device__ double2 argand_fast_mul_cf64(double2 x, double2 y);
__device__ float2 argand_fast_div_cf32(float2 x, float2 y);
__device__ double2 argand_fast_div_cf64(double2 x, double2 y);
__device__ float2 argand_mul_accurate_cf32(float2 x, float2 y);
__device__ double2 argand_mul_accurate_cf64(double2 x, double2 y);
__device__ float argand_fast_abs_cf32(float2 x);
__device__ double argand_fast_abs_cf64(double2 x);
__device__ float argand_fast_arg_cf32(float2 x);
__device__ double argand_fast_arg_cf64(double2 x);
__device__ float2 argand_fast_sqrt_cf32(float2 x);
__device__ double2 argand_fast_sqrt_cf64(double2 x);
__device__ float2 argand_fast_exp_cf32(float2 x);
__device__ double2 argand_fast_exp_cf64(double2 x);
__device__ float2 argand_fast_cis_cf32(float theta);
__device__ double2 argand_fast_cis_cf64(double theta);
__device__ float2 argand_fast_ln_cf32(float2 x);
__device__ double2 argand_fast_ln_cf64(double2 x);
__device__ float2 argand_fast_powc_cf32(float2 x, float2 y);
__device__ double2 argand_fast_powc_cf64(double2 x, double2 y);

#ifdef __cplusplus
}
#endif

#endif
