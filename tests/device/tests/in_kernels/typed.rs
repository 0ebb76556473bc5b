//! Launches by a kernel's type.

use argand::*;
use argand_test_kernels::typed::*;

const ONE_BLOCK: Launch = Launch::new([1; 3], [96, 1, 1]);

#[test]
fn structs_patterns_and_type_parameters_reach_their_kernels() {
    let (b, module) = crate::module();
    let record = Visibility { value: c32(1.0, 2.0), weight: 3.0, antennas: [4, 5] };
    let (mut records, antennas) =
        (b.upload(&[record; 3]).unwrap(), b.upload(&[60_000_u16, 7]).unwrap());
    let (terms, mut sums) =
        (b.upload(&[c32(1.0, -2.0); 3000]).unwrap(), b.zeros::<Complex32>(4).unwrap());
    let (half, mut wide) = (b.upload(&[f16::literal(1.5)]).unwrap(), b.zeros::<f64>(1).unwrap());
    // SAFETY: each buffer has the elements that its kernel uses.
    unsafe {
        module
            .launcher::<weigh>()
            .unwrap()
            .launch(&b, ONE_BLOCK, (3, 0, [0.5, 0.25], &mut records, &antennas))
            .unwrap();
        let arguments = (3000, 0.5, terms.view(), sums.slice_mut(1..).unwrap());
        module
            .launcher::<scatter<Complex32>>()
            .unwrap()
            .launch(&b, Launch::for_elements(3000), arguments)
            .unwrap();
        module
            .launcher::<convert<f16, f64>>()
            .unwrap()
            .launch(&b, ONE_BLOCK, (half.as_ptr(), &mut wide))
            .unwrap();
    }
    let weighed = |second| Visibility { value: c32(3.5, 6.25), antennas: [4, second], ..record };
    assert_eq!(b.download(&records).unwrap(), [weighed(60_000), weighed(7), record]);
    assert_eq!(
        b.download(&sums).unwrap(),
        [0.0, 500.0, 500.0, 500.0].map(|sum| c32(sum, -2.0 * sum))
    );
    assert_eq!(b.download(&wide).unwrap(), [1.5]);
}

#[test]
fn a_view_with_strides_and_a_stale_kernel_are_refused() {
    let (b, module) = crate::module();
    let (scatter, mut sums) =
        (module.launcher::<scatter<Complex64>>().unwrap(), b.zeros::<Complex64>(3).unwrap());
    let terms = b.upload(&[Complex64::ONE; 6]).unwrap();
    // SAFETY: it is refused.
    let refused =
        unsafe { scatter.launch(&b, ONE_BLOCK, (6, 1.0, terms.view().reversed(), &mut sums)) };
    assert_eq!(
        refused,
        Err(Error::ArgumentStrides { kernel: "scatter_cf64".into(), index: 2, strides: vec![-1] })
    );
    assert_eq!(b.download(&sums).unwrap(), [Complex64::ZERO; 3]);

    #[allow(dead_code)]
    mod stale {
        argand_kernels::kernel! { pub unsafe fn reverse(_z: *mut u32) {} }
    }
    assert_eq!(
        module.launcher::<stale::reverse>().unwrap_err().to_string(),
        "`reverse` in the PTX was not built from the host's declaration, (_z: *mut u32); rebuild it"
    );
}

#[test]
fn each_thread_knows_its_place_on_each_axis() {
    let ((b, module), grid, block) = (crate::module(), [2, 3, 4], [5, 6, 7]);
    let mut out = b.zeros(24 * 210).unwrap();
    // SAFETY: there is an element for each thread.
    unsafe {
        module
            .launcher::<places>()
            .unwrap()
            .launch(&b, Launch::new(grid, block), (&mut out,))
            .unwrap()
    };
    let place = |k: u32, [x, y, _]: [u32; 3]| [k % x, k / x % y, k / x / y];
    for (k, found) in (0..).zip(b.download::<[[u32; 3]; 6]>(&out).unwrap()) {
        let (thread, own) = (place(k % 210, block), place(k / 210, grid));
        assert_eq!(
            found,
            [
                thread,
                block,
                own,
                grid,
                [0, 1, 2].map(|axis| own[axis] * block[axis] + thread[axis]),
                [10, 18, 28]
            ]
        );
    }
}

#[test]
fn dynamic_shared_memory_may_be_all_that_the_card_has() {
    let (b, module) = crate::module();
    let reverse = module.launcher::<reverse>().unwrap();
    // SAFETY: the buffer has as many elements as the shared memory.
    let launch = |z: &mut Buffer<Gpu, Complex64>| unsafe {
        reverse.launch(&b, ONE_BLOCK.with_shared_bytes(16 * z.len() as u32), (z,))
    };
    let Err(Error::TooMuchSharedMemory { most, .. }) = launch(&mut b.zeros(1 << 16).unwrap())
    else {
        panic!("no card has 1 MiB")
    };
    for len in [1, 100, 3072, most / 16, 100] {
        let mut z = b.upload(&Vec::from_iter((0..len).map(|k| c64(0, k)))).unwrap();
        launch(&mut z).unwrap();
        assert_eq!(b.download(&z).unwrap(), Vec::from_iter((0..len).rev().map(|k| c64(len, k))));
    }
}

#[test]
fn shared_memory_and_atomics_name_their_memory() {
    let kernel = |name: &str| {
        crate::PTX.split(".entry ").find(|text| text.starts_with(&format!("{name}("))).unwrap()
    };
    for name in ["reverse", "reverse_packs"] {
        assert!(
            kernel(name).contains("ld.shared") && kernel(name).contains("st.shared"),
            "{}",
            kernel(name)
        );
    }
    assert!(crate::PTX.contains(".extern .shared .align 16 .b8 argand_dynamic_shared[];"));
    assert!(kernel("scatter_cf32").contains(argand_kernels::__pair_of_atomics!()));
}
