//! Moves a module's 64-bit literals into constant memory.
//!
//! `ptxas` builds a 64-bit literal from two moves at every use, which adds up to a third of the instructions of an f64
//! function. A value in constant memory can be an operand directly. Only the ready modules and the bodies of formulas
//! get this treatment, because a user may need their constant memory.

use std::fmt::Write;

const POOL: &str = "$constants";
const END_OF_HEADER: &str = ".address_size 64\n";

/// Moves a module's long literals to a constant pool. `module` must be formatted as `Ptx::module` prints it: one
/// instruction per line, with no extra spaces.
pub fn pooled(module: &str) -> String {
    let (declaration, text) = taken_out(module, POOL);
    let text = with_a_short_way(module, &text).unwrap_or(text);
    text.replacen(END_OF_HEADER, &format!("{END_OF_HEADER}{}", declaration.unwrap_or_default()), 1)
}

/// Adds a path for short vectors. Each launch starts with a cold constant cache and waits for one line at a time, which
/// takes up to a fifth of a short vector's time. So a contiguous elementwise kernel with many literals keeps a second
/// copy of its code with the literals inline. It chooses by its first parameter, which is the length.
fn with_a_short_way(module: &str, pooled: &str) -> Option<String> {
    const LONGEST: usize = 1 << 19;
    const LEAST_LITERALS: usize = 8;

    let [plain, from_the_pool] = [module, pooled].map(|text| {
        let kernel = text.split(".entry ").skip(1).find(|kernel| !kernel.contains("_strided("))?;
        Some(&kernel[kernel.find("\n{\n")? + 1..kernel.rfind("\n}\n")? + 3])
    });
    let (plain, from_the_pool) = (plain?, from_the_pool?);
    if from_the_pool.matches(POOL).count() < LEAST_LITERALS
        || plain.contains("barrier")
        || from_the_pool.contains(".func")
    {
        return None;
    }
    let both = format!(
        "{{\n.reg .b64 length;\n.reg .pred is_long;\nld.param.b64 length,[$p0];\nsetp.gt.u64 is_long,length,{LONGEST};\n\
         @is_long bra $long;\n{plain}$long:\n{from_the_pool}}}\n"
    );
    Some(pooled.replacen(from_the_pool, &both, 1))
}

/// Moves long literals to a pool with this name. Returns the pool's declaration, if one is needed, and the new text.
pub fn taken_out(module: &str, name: &str) -> (Option<String>, String) {
    let mut pool: Vec<u64> = Vec::new();
    let mut text = String::with_capacity(module.len());
    for line in module.lines() {
        let Some((register, value)) = long_literal(line) else {
            text.extend([line, "\n"]);
            continue;
        };
        let index = pool.iter().position(|&held| held == value).unwrap_or_else(|| {
            pool.push(value);
            pool.len() - 1
        });
        let _ = writeln!(text, "ld.const.b64 {register},[{name}+{}];", 8 * index);
    }
    let values: Vec<_> = pool.iter().map(|value| format!("{value:#x}")).collect();
    let declaration =
        format!(".const .align 16 .b64 {name}[{}]={{{}}};\n", pool.len(), values.join(","));
    ((!pool.is_empty()).then_some(declaration), text)
}

/// The register and value of a move whose literal needs both of its 32-bit halves. Other literals fit in an immediate.
fn long_literal(line: &str) -> Option<(&str, u64)> {
    let operands = line.strip_prefix("mov.b64 ").or_else(|| line.strip_prefix("mov.u64 "))?;
    let (register, literal) = operands.strip_suffix(';')?.split_once(',')?;
    let value = literal.parse::<i64>().ok()?;
    (value as u32 != 0 && value.unsigned_abs() >> 32 != 0).then_some((register, value as u64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_literals_are_pooled_once_and_all_else_stays() {
        let pi = std::f64::consts::PI.to_bits() as i64;
        let kept = "mov.b64 %rd4,4607182418800017408;\nmov.u64 %rd5,-7;\nmov.b64 %rd6,{%r1,%r2};\n";
        let moves =
            format!("mov.b64 %rd1,{pi};\nmov.u64 %rd2,{};\nmov.b64 %rd3,{pi};\n", pi | i64::MIN);
        assert_eq!(
            pooled(&format!("{END_OF_HEADER}{moves}{kept}")),
            format!(
                "{END_OF_HEADER}.const .align 16 .b64 $constants[2]={{0x400921fb54442d18,0xc00921fb54442d18}};\n\
                 ld.const.b64 %rd1,[$constants+0];\nld.const.b64 %rd2,[$constants+8];\n\
                 ld.const.b64 %rd3,[$constants+0];\n{kept}"
            )
        );
        assert_eq!(pooled(kept), kept);
    }

    #[test]
    fn only_a_contiguous_kernel_with_many_literals_keeps_them_for_short_vectors() {
        let literal = "mov.b64 %rd1,4614256656552045848;\n";
        let kept = |name: &str, count: usize| {
            let module = format!(
                "{END_OF_HEADER}.entry {name}(\n)\n{{\n{}ret;\n}}\n",
                literal.repeat(count)
            );
            (pooled(&module).matches(literal).count(), pooled(&module).matches("ld.const").count())
        };
        assert_eq!([kept("k", 9), kept("k", 2), kept("k_strided", 9)], [(9, 9), (0, 2), (0, 9)]);
    }
}
