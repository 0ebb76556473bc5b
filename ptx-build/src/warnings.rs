//! Warnings about code in a module that works, but slowly.

use argand_ptx_reader::Definition;

/// The size of the largest value that is sure to be passed to or from a function in registers.
const MOST_PASSED_BYTES: usize = 16;

pub fn about(function: &Definition) -> Option<String> {
    let name = crate::cut::demangled(function.name).unwrap_or(function.name.into());
    if function.tokens.iter().any(|token| token.text == ".local") {
        return Some(format!(
            "`{name}` keeps data in local memory, which is far slower than registers; index its arrays \
             by constants, as `unrolled::each` does, and mark `#[inline(always)]` any function that takes one"
        ));
    }
    // An aggregate parameter or result appears in the function's head as an array of bytes, with its length.
    let lengths = function.head().windows(2).filter(|pair| pair[0].text == "[");
    let bytes = lengths.filter_map(|pair| pair[1].text.parse::<usize>().ok()).max()?;
    (function.is("func") && !function.is_prototype() && bytes > MOST_PASSED_BYTES).then(|| {
        format!(
            "`{name}` was not inlined, and passes {bytes} bytes through the stack, which is far slower than \
             registers; mark it `#[inline(always)]`"
        )
    })
}
