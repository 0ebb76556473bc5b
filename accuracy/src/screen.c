/* Each function in the C library's long double, for src/screen.rs. */

#include <complex.h>
#include <float.h>
#include <math.h>
#include <string.h>

typedef long double real;
typedef long double complex number;
typedef number (*function)(number z, number w);

/* a·b + c·d, however much cancels (Kahan). */
static real products(real a, real b, real c, real d) {
    real rounded = c * d;
    return fmal(a, b, rounded) + fmal(c, d, -rounded);
}

static number product(number z, number w) {
    real a = creall(z), b = cimagl(z), c = creall(w), d = cimagl(w);
    return CMPLXL(products(a, c, -b, d), products(a, d, b, c));
}

static real norm_sqr(number z) { return creall(z) * creall(z) + cimagl(z) * cimagl(z); }
static number inverse(number z) { return conjl(z) / norm_sqr(z); }
static number cis(real angle) { return CMPLXL(cosl(angle), sinl(angle)); }

static number exp_m1(real x, real y) {
    real half = sinl(y / 2);
    return CMPLXL(expm1l(x) * cosl(y) - 2 * half * half, expl(x) * sinl(y));
}

/* 2x + x² + y², in twice the precision, because all of it can cancel. */
static real excess(real x, real y) {
    real terms[] = {x * x, y * y, fmal(x, x, -(x * x)), fmal(y, y, -(y * y))}, sum = 2 * x, lost = 0;
    for (int k = 0; k < 4; k++) {
        real next = sum + terms[k], kept = next - sum;
        lost += (sum - (next - kept)) + (terms[k] - kept);
        sum = next;
    }
    return sum + lost;
}

static number ln_1p(real x, real y) {
    real re = x < -0.5 ? creall(clogl(CMPLXL(1 + x, y))) : log1pl(excess(x, y)) / 2;
    return CMPLXL(re, atan2l(y, 1 + x));
}

#define FUNCTIONS(F) \
    F(mul, product(z, w)) \
    F(mul_accurate, product(z, w)) \
    F(div, product(z, conjl(w)) / norm_sqr(w)) \
    F(inv, inverse(z)) \
    F(signum, z / cabsl(z)) \
    F(abs, cabsl(z)) \
    F(arg, cargl(z)) \
    F(sqrt, csqrtl(z)) \
    F(rsqrt, inverse(csqrtl(z))) \
    F(cbrt, cbrtl(cabsl(z)) * cis(cargl(z) / 3)) \
    F(exp, cexpl(z)) \
    F(exp2, cexpl(z * logl(2))) \
    F(exp_m1, exp_m1(creall(z), cimagl(z))) \
    F(cis, cis(creall(z))) \
    F(cis_turns, cis((creall(w) * 0x1p32L + cimagl(w)) * 0x1p-63L * acosl(-1))) \
    F(from_polar, creall(z) * cis(cimagl(z))) \
    F(ln, clogl(z)) \
    F(ln_1p, ln_1p(creall(z), cimagl(z))) \
    F(log2, clogl(z) / logl(2)) \
    F(log10, clogl(z) / logl(10)) \
    F(log, clogl(z) / logl(creall(w))) \
    F(powi, cexpl(clogl(z) * w)) \
    F(powf, cexpl(clogl(z) * w)) \
    F(powc, cexpl(clogl(z) * w)) \
    F(expf, cexpl(clogl(w) * z)) \
    F(sin, csinl(z)) F(cos, ccosl(z)) F(tan, ctanl(z)) \
    F(sinh, csinhl(z)) F(cosh, ccoshl(z)) F(tanh, ctanhl(z)) \
    F(asin, casinl(z)) F(acos, cacosl(z)) F(atan, catanl(z)) \
    F(asinh, casinhl(z)) F(acosh, cacoshl(z)) F(atanh, catanhl(z))

#define DEFINE(name, value) \
    static number long_##name(number z, number w) { (void)z, (void)w; return value; }
FUNCTIONS(DEFINE)

/* Null for an unknown name, and where long double is too short to judge a double. */
function screen_find(const char *wanted) {
#define FIND(name, value) if (LDBL_MANT_DIG >= 64 && !strcmp(wanted, #name)) return long_##name;
    FUNCTIONS(FIND)
    return 0;
}

/* Gives each part as a double and what that lacks, in its ULP. */
void screen_evaluate(function chosen, const double arguments[4], double parts[2][2]) {
    number value = chosen(CMPLXL(arguments[0], arguments[1]), CMPLXL(arguments[2], arguments[3]));
    for (int k = 0; k < 2; k++) {
        real part = k ? cimagl(value) : creall(value);
        double hi = parts[k][0] = part;
        int ulp = ilogb(fmax(fabs(hi), DBL_MIN)) + 1 - DBL_MANT_DIG;
        parts[k][1] = isfinite(hi) ? scalbnl(part - hi, -ulp) : 0;
    }
}
