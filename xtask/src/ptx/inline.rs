//! `ptx/argand.cuh`: each function of `ptx/device_functions.ptx`, as a C++ function whose body is one `asm` statement.
//!
//! `ptxas` inlines no function, so this is the only way for C++ to get our instructions into its own loops. The slow
//! (`careful`) paths stay out of line. They become C++ functions too, which the `asm` calls by their mangled names.

use super::header::{Function, c_type, listed};
use anyhow::{Context, Result, bail};
use argand_kernels::ElementKind;
use argand_ptx_reader::{Definition, Module, print};
use std::collections::{BTreeMap, BTreeSet};

const PREAMBLE: &str = "\
// argand's device functions, as inline PTX. Written by `cargo xtask ptx`; docs/embedding.md says how to use it.
// Every function is a template, so that a program compiles only those that it calls.
#ifndef ARGAND_CUH
#define ARGAND_CUH

#ifndef __CUDACC_RTC__
#include <cuda_runtime.h>
#endif

namespace argand {
namespace detail {

template <class Real> __device__ __forceinline__ Real sum_of_parts(Real x) { return x; }
__device__ __forceinline__ float sum_of_parts(float2 z) { return z.x + z.y; }
__device__ __forceinline__ double sum_of_parts(double2 z) { return z.x + z.y; }

// The compiler cannot see a call inside an asm. This call has it declare the function in time, and ptxas then finds
// that it is never made. Taking the function's address would also serve, but would cost every caller a stack.
template <class Result, class... Parameters>
__device__ __forceinline__ auto mention(Result (*function)(Parameters...)) -> decltype(sum_of_parts(Result())) {
    int zero;
    asm(\"mov.b32 %0, 0;\" : \"=r\"(zero));
    return zero ? sum_of_parts(function(Parameters(zero)...)) : 0;
}

} // namespace detail
";

const POSTAMBLE: &str = "\n} // namespace argand\n\n#endif\n";

const INLINE: &str = "__device__ __forceinline__";

/// Without `used`, the compiler would change how the function takes its parameters, to suit the calls that it can see.
const OUT_OF_LINE: &str = "__device__ __noinline__ __attribute__((used))";

type Parameters<'a> = [(&'a str, ElementKind)];

pub fn render(library: &str, functions: &[Function]) -> Result<String> {
    let module = Module::read(library).ok().context("the library is malformed")?;
    let mut text = String::from(PREAMBLE);
    // The module lists each function after those that it calls, which is the order that C++ needs.
    for definition in
        module.definitions.iter().filter(|own| own.is_function() && !own.is_prototype())
    {
        text += &match functions.iter().find(|function| function.symbol == definition.name) {
            Some(function) => public(function, definition, &module)?,
            None => CarefulPath::of(definition)?.defined(definition, &module)?,
        };
    }
    Ok(text + POSTAMBLE)
}

fn public(function: &Function, definition: &Definition, module: &Module) -> Result<String> {
    let Function { name, result, parameters, is_real, .. } = function;
    let (head, body) = (
        listed(parameters, |kind| c_type(kind).into()),
        body(definition, *result, parameters, module)?,
    );
    let plain =
        format!("template <int ZERO = 0>\n{INLINE} {} {name}({head}) {body}", c_type(*result));
    Ok(if *is_real {
        format!("\nnamespace real {{\n{plain}}}\n")
    } else {
        format!("\n{plain}{}", for_classes(function))
    })
}

/// The overload for `cuda::std::complex` and similar classes. As a template, it needs none of their headers.
fn for_classes(Function { name, result, parameters, .. }: &Function) -> String {
    if !parameters.iter().any(|(_, kind)| kind.is_complex()) {
        return String::new();
    }
    let spelled = |kind: ElementKind| {
        if kind.is_complex() {
            format!("Complex<{}>", c_type(kind.part()))
        } else {
            c_type(kind).into()
        }
    };
    let argument = |&(name, kind): &(&str, ElementKind)| match kind.is_complex() {
        true => format!("{}{{{name}.real(), {name}.imag()}}", c_type(kind)),
        false => name.into(),
    };
    format!(
        "template <template <class> class Complex>\n{INLINE} {} {name}({}) {{\n    auto result = argand::{name}({});\n    return {};\n}}\n",
        spelled(*result),
        listed(parameters, spelled),
        Vec::from_iter(parameters.iter().map(argument)).join(", "),
        if result.is_complex() { "{result.x, result.y}" } else { "result" },
    )
}

struct CarefulPath {
    name: String,
    result: ElementKind,
    parameters: Vec<(&'static str, ElementKind)>,
}

impl CarefulPath {
    /// Infers a C++ signature from the PTX. A float passes any bits unchanged, so each value is declared as the float,
    /// or pair of floats, of its size.
    fn of(definition: &Definition) -> Result<Self> {
        let declarations = definition.head().split(|token| token.text == ".param").skip(1);
        let kinds = declarations.enumerate().map(|(k, tokens)| {
            Ok(match (k, &Vec::from_iter(tokens.iter().map(|token| token.text))[..]) {
                (..=8, [".b32", ..]) => ElementKind::F32,
                (..=8, [".b64", ..]) => ElementKind::F64,
                (0, [".align", _, ".b8", _, "[", "8", ..]) => ElementKind::Complex32,
                (0, [".align", _, ".b8", _, "[", "16", ..]) => ElementKind::Complex64,
                _ => {
                    bail!("`{}` must take up to 8 scalars, and give one or a pair", definition.name)
                }
            })
        });
        let kinds = kinds.collect::<Result<Vec<_>>>()?;
        let parameters = ["a", "b", "c", "d", "e", "f", "g", "h"]
            .into_iter()
            .zip(kinds[1..].iter().copied())
            .collect();
        Ok(Self { name: renamed(definition.name), result: kinds[0], parameters })
    }

    fn defined(&self, definition: &Definition, module: &Module) -> Result<String> {
        let Self { name, result, parameters } = self;
        let (head, body) = (
            listed(parameters, |kind| c_type(kind).into()),
            body(definition, *result, parameters, module)?,
        );
        Ok(format!(
            "\nnamespace detail {{\ntemplate <int ZERO>\n{OUT_OF_LINE} {} {name}({head}) {body}}}\n",
            c_type(*result)
        ))
    }

    /// The mangled name of `argand::detail::name<0>`, by the Itanium ABI, which device code follows on every host.
    fn symbol(&self) -> String {
        let mangled = |kind: ElementKind| match c_type(kind) {
            pair if kind.is_complex() => format!("{}{pair}", pair.len()),
            scalar => scalar[..1].into(),
        };
        let types =
            [self.result].into_iter().chain(self.parameters.iter().map(|parameter| parameter.1));
        format!(
            "_ZN6argand6detail{}{}ILi0EEE{}",
            self.name.len(),
            self.name,
            String::from_iter(types.map(mangled))
        )
    }
}

/// Removes `%` and `$`, which are special in an `asm`. Without its `%`, a register also cannot shadow one of the
/// caller's.
fn renamed(word: &str) -> String {
    match word.as_bytes() {
        [b'$', b'0'..=b'9', ..] => format!("part_{}", &word[1..]),
        [b'$' | b'%', ..] => word[1..].into(),
        _ => word.into(),
    }
}

fn body(
    definition: &Definition,
    result: ElementKind,
    parameters: &Parameters,
    module: &Module,
) -> Result<String> {
    let inner = &definition.tokens[definition.head().len() + 1..definition.tokens.len() - 1];
    let named = BTreeSet::from_iter(inner.iter().map(|token| token.text));
    let (mut ptx, mut callees) = (String::from("{\n"), BTreeMap::new());
    for other in module
        .definitions
        .iter()
        .filter(|other| named.contains(other.name) && !other.is_prototype())
    {
        if other.is_function() {
            callees.insert(other.name, CarefulPath::of(other)?);
        } else {
            print(&other.tokens, &mut ptx, |token, text| *text += &renamed(token.text));
        }
    }
    let mut statements = String::new();
    print(inner, &mut statements, |token, text| match token.text {
        "ret" => *text += "bra end",
        // Keep the `$` on this function's parameters, to tell them from the parameters of the calls that it makes.
        word if word.starts_with("$p") => *text += word,
        word => *text += &callees.get(word).map_or_else(|| renamed(word), CarefulPath::symbol),
    });
    let values = Vec::from_iter([("result", result)].into_iter().chain(parameters.iter().copied()));
    for line in statements.strip_suffix("bra end;\n").unwrap_or(&statements).lines() {
        ptx += &with_operands(line, &values)
            .with_context(|| format!("`{}` has `{line}`", definition.name))?;
    }

    let mentions = callees.values().flat_map(|callee| {
        operands_of(
            (&format!("detail::mention(detail::{}<ZERO>)", callee.name), callee.result.part()),
            "",
        )
    });
    let inputs =
        Vec::from_iter(parameters.iter().flat_map(|&value| operands_of(value, "")).chain(mentions));
    Ok(format!(
        "{{\n    {} result;\n    asm(R\"({ptx}end:\n}})\" : {} : {});\n    return result;\n}}\n",
        c_type(result),
        operands_of(values[0], "=").join(", "),
        inputs.join(", "),
    ))
}

/// A value's operands in an `asm` statement, one for each part.
fn operands_of((name, kind): (&str, ElementKind), mode: &str) -> Vec<String> {
    let class = match kind.part() {
        ElementKind::F32 => 'f',
        ElementKind::F64 => 'd',
        _ => 'r',
    };
    let members: &[&str] = if kind.is_complex() { &[".x", ".y"] } else { &[""] };
    members.iter().map(|member| format!("\"{mode}{class}\"({name}{member})")).collect()
}

/// Rewrites a line that loads a parameter or stores the result as moves from or to the `asm`'s operands. Other lines
/// pass through. `values` has the result first.
fn with_operands(line: &str, values: &Parameters) -> Option<String> {
    if !line.contains("[$p") && !line.contains("[func_retval0") {
        // A slow path that returns a pair of floats now returns a `float2`, which is aligned to 8 bytes.
        return Some(line.replace(".align 16 .b8 retval0[8]", ".align 8 .b8 retval0[8]") + "\n");
    }
    let (opcode, operands) = line.strip_suffix(';')?.split_once(' ')?;
    let (before, rest) = operands.split_once('[')?;
    let (address, after) = rest.split_once(']')?;
    let (name, offset) = address.split_once('+').unwrap_or((address, "0"));
    let k = name
        .strip_prefix("$p")
        .map_or(Some(0), |number| Some(number.parse::<usize>().ok()? + 1))?;
    let (bits, part_bits) =
        (opcode.rsplit_once(".b")?.1.parse::<usize>().ok()?, 8 * values[k].1.part().size());
    let earlier: usize = values[..k].iter().map(|(_, kind)| kind.size() / kind.part().size()).sum();
    let mut operand = earlier + 8 * offset.parse::<usize>().ok()? / part_bits;

    let registers = if k == 0 { after } else { before };
    let moved = |register: &str| {
        let parts = match bits / part_bits {
            1 => format!("%{operand}"),
            2 => format!("{{%{operand},%{}}}", operand + 1),
            _ => return None,
        };
        operand += bits / part_bits;
        // LLVM may keep a 32-bit value in a 64-bit register. A load or a store allows that, but a move needs a `cvt`.
        Some(match (k == 0, bits == 32 && register.starts_with("rd")) {
            (true, false) => format!("mov.b{bits} {parts},{register};\n"),
            (false, false) => format!("mov.b{bits} {register},{parts};\n"),
            (true, true) => format!(
                "{{ .reg .b32 word; cvt.u32.u64 word,{register}; mov.b32 {parts},word; }}\n"
            ),
            (false, true) => format!(
                "{{ .reg .b32 word; mov.b32 word,{parts}; cvt.u64.u32 {register},word; }}\n"
            ),
        })
    };
    registers.split([',', '{', '}']).filter(|word| !word.is_empty()).map(moved).collect()
}
