//! NVRTC, loaded at run time.

use crate::cublas::open_library;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr;

type Program = *mut c_void;
type Texts = *const *const c_char;

/// The PTX of some C++, which may include argand's header. It panics with the log if there is an error or a warning.
pub fn compiled(source: &str) -> String {
    let library = open_library("nvrtc").expect("NVRTC is not installed");
    let [source, header] =
        [source, argand::ptx::INLINE_HEADER].map(|text| CString::new(text).unwrap());
    let mut program = ptr::null_mut();
    // SAFETY: the types are nvrtc.h's, and each text has the room that NVRTC asked for.
    unsafe {
        type Create = unsafe extern "C" fn(
            *mut Program,
            *const c_char,
            *const c_char,
            c_int,
            Texts,
            Texts,
        ) -> c_int;
        let create = library.get::<Create>(b"nvrtcCreateProgram").unwrap();
        assert_eq!(
            create(
                &mut program,
                source.as_ptr(),
                ptr::null(),
                1,
                &header.as_ptr(),
                &c"argand.cuh".as_ptr()
            ),
            0
        );
        let compile = library
            .get::<unsafe extern "C" fn(Program, c_int, Texts) -> c_int>(b"nvrtcCompileProgram");
        let code = compile.unwrap()(program, 1, &c"-arch=compute_75".as_ptr());
        let text = |name: &str| {
            let size = library.get::<unsafe extern "C" fn(Program, *mut usize) -> c_int>(
                format!("{name}Size").as_bytes(),
            );
            let mut bytes = 0;
            assert_eq!(size.unwrap()(program, &mut bytes), 0);
            let (mut text, get) = (
                vec![0; bytes],
                library.get::<unsafe extern "C" fn(Program, *mut u8) -> c_int>(name.as_bytes()),
            );
            assert_eq!(get.unwrap()(program, text.as_mut_ptr()), 0);
            CStr::from_bytes_until_nul(&text).unwrap().to_string_lossy().into_owned()
        };
        assert_eq!((code, &*text("nvrtcGetProgramLog")), (0, ""));
        text("nvrtcGetPTX")
    }
}
