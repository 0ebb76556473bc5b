//! The links of reductions, products, transforms, filters, scans and scatters.

use super::link::{Linear, Link};
use super::moves::{broadcasting, gathering, spreading, summing};
use super::symbol::Symbol;
use crate::formula::cores::{
    Collective, Filter, Product, ProductKind, Reduction, Scan, Transform, TransformKind,
};
use crate::formula::graph::{Function, Id, IndexMap, Shift, Source, Step};
use crate::formula::types::{Axes, Dim, elements};
use crate::region::{count, require_axes};
use crate::{ElementKind, Result};

pub fn links<'a>(
    node: Symbol<'a>,
    collective: Collective,
    is_wanted: &dyn Fn(Id) -> bool,
) -> Result<Vec<Link<'a>>> {
    let arguments = node.arguments();
    Ok(match collective {
        Collective::Reduction(reduction) => match arguments[0].step() {
            // The core of XᴴY gives partial sums, which have no derivative rule. The rule is applied to their total.
            Step::Collective(Collective::Product(product))
                if product.kind != ProductKind::Times =>
            {
                of_product(product, &arguments[0].arguments())
            }
            _ => of_reduction(node, reduction, arguments[0]),
        },
        Collective::Product(product) if product.kind == ProductKind::Times => {
            of_product(product, &arguments)
        }
        Collective::Product(_) => Vec::new(),
        Collective::Transform(transform) => vec![of_transform(transform, arguments[0])],
        Collective::Filter(filter) => {
            let of_taps = is_wanted(arguments[1].id)
                .then(|| of_taps(filter, node, arguments[0], arguments[1]));
            [of_filtered(filter, node, arguments[0], arguments[1])?]
                .into_iter()
                .chain(of_taps.transpose()?)
                .collect()
        }
        Collective::Scan(scan) => of_scan(node, scan, &arguments),
        Collective::Scatter(scatter) => {
            let (axis, terms, places) = (usize::from(scatter.axis), arguments[0], arguments[1]);
            let spread = broadcasting(terms.dim(), &node.gathered(axis, places).dim());
            vec![Link::of(
                terms,
                [spread, gathering(axis, places, scatter.len).turned().picking(true)],
            )]
        }
    })
}

fn collected<'a>(collective: Collective, arguments: &[Symbol<'a>]) -> Symbol<'a> {
    arguments[0].algebra.push(Step::Collective(collective), arguments)
}

fn range<'a>(like: Symbol<'a>, len: usize) -> Symbol<'a> {
    like.algebra.push(Step::Range(len), &[])
}

fn of_reduction<'a>(
    node: Symbol<'a>,
    Reduction { total, axes, .. }: Reduction,
    terms: Symbol<'a>,
) -> Vec<Link<'a>> {
    let dim = terms.dim();
    let (sum, spread) =
        (|| summing(axes, &dim), |totals: Symbol<'a>| totals.mapped(spreading(axes, &dim)));
    match total.name.0 {
        "sum" => vec![Link::of(terms, [sum()])],
        "dot" => {
            let of_factor = |k| Link {
                from: (terms.id, k),
                to: 0,
                maps: vec![Linear::times(terms.part_of(1 - k)), sum()],
            };
            [0, 1].map(of_factor).into()
        }
        "norm" => {
            let norms = spread(node);
            vec![Link::of(
                terms,
                [
                    Linear::times(norms.is_zero().select(terms.zero(), terms.conj() / norms)),
                    real_part(),
                    sum(),
                ],
            )]
        }
        "absolute" => vec![Link::of(
            terms,
            [Linear::times(terms.signs_of_parts().conj()), real_part(), sum()],
        )],
        // Elements that tie for the maximum share the derivative equally.
        name @ ("largest" | "maximum") => {
            let (to, value) = if name == "largest" { (1, node.part_of(1)) } else { (0, node) };
            let wins = terms.equal(spread(value)).or(terms.is_nan());
            let shares = wins.select(terms.one(), terms.zero()).summed(axes).inv();
            vec![Link {
                to,
                ..Link::of(terms, [Linear::keeping(wins, true), sum(), Linear::times(shares)])
            }]
        }
        "peak" => {
            let own = Dim::from_iter(
                (0..dim.len()).map(|axis| if axes.has(axis) { dim[axis] } else { 1 }),
            );
            let wins = range(terms, elements(&own))
                .reshaped(&own)
                .broadcast(&dim)
                .equal(spread(node.part_of(0)));
            vec![Link { to: 1, ..Link::of(terms, [Linear::keeping(wins, true), sum()]) }]
        }
        other => unreachable!("the total `{other}` gives no float"),
    }
}

/// Takes the real part, so that a following sum does not also add up imaginary parts.
fn real_part<'a>() -> Linear<'a> {
    Linear::new(|x| x.to(x.kind().part()), |x| x)
}

fn of_product<'a>(product: Product, factors: &[Symbol<'a>]) -> Vec<Link<'a>> {
    let made = move |kind, x, y| {
        let made = collected(Collective::Product(Product { kind, ..product }), &[x, y]);
        if kind == ProductKind::Times { made } else { made.summed(Axes::Mask(1)) }
    };
    let turned = |x: Symbol<'a>| {
        x.mapped(IndexMap::new(x.dim().into_iter().rev().collect(), [1, 0].map(Source::following)))
    };
    let (x, y, kind) = (factors[0], factors[1], product.kind);
    let times = move |x, y| made(ProductKind::Times, x, y);
    let by_x = move |g: Symbol<'a>| match kind {
        ProductKind::Times => times(g, turned(y).conj()),
        ProductKind::Dot { conjugates: true } => times(y, turned(g).conj()),
        ProductKind::Dot { conjugates: false } => times(y.conj(), turned(g)),
    };
    let by_y = move |g| match kind {
        ProductKind::Times => made(ProductKind::Dot { conjugates: true }, x, g),
        ProductKind::Dot { conjugates } => times(if conjugates { x } else { x.conj() }, g),
    };
    vec![
        Link::of(x, [Linear::new(move |dx| made(kind, dx, y), by_x)]),
        Link::of(y, [Linear::new(move |dy| made(kind, x, dy), by_y)]),
    ]
}

/// The transpose of an FFT is the FFT in the opposite direction, with the same scaling.
fn of_transform<'a>(transform: Transform, x: Symbol<'a>) -> Link<'a> {
    let (axis, made) = (usize::from(transform.axis), move |kind, x| {
        collected(Collective::Transform(Transform { kind, ..transform }), &[x])
    });
    // In the half spectrum of `len` real numbers, each bin but zero and Nyquist also stands for its conjugate.
    let weighted = move |half: Symbol<'a>, len: usize, weight: f64| {
        let own = Dim::from_iter([len / 2 + 1]);
        let inner = IndexMap::along(&own, 0, 1.min(len / 2), 1, (len - 1) / 2);
        let weights = half.constant(1.0).broadcast(&own).overlaid(&inner, half.constant(weight));
        half * weights.mapped(IndexMap::new(half.dim(), [Source::following(axis)]))
    };
    let given = x.dim()[axis];
    let transpose = move |g| match transform.kind {
        TransformKind::Forward => made(TransformKind::Inverse, g),
        TransformKind::Inverse => made(TransformKind::Forward, g),
        TransformKind::FromReal => {
            made(TransformKind::ToReal(given as u32), weighted(g, given, 0.5))
        }
        TransformKind::ToReal(len) => {
            weighted(made(TransformKind::FromReal, g), len as usize, 2.0).resized(axis, given)
        }
        _ => unreachable!("only the `expand` stage makes the others"),
    };
    Link::of(x, [Linear::new(move |dx| made(transform.kind, dx), transpose)])
}

/// The link from a filter's signal. Its transpose upsamples by the stride, pads, and filters with the taps reversed and
/// conjugated.
fn of_filtered<'a>(
    filter: Filter,
    y: Symbol<'a>,
    x: Symbol<'a>,
    taps: Symbol<'a>,
) -> Result<Link<'a>> {
    let (lens, ndims) = (x.dim(), [x, taps].map(|own| own.dim().len()));
    let mut whole = y.dim();
    filter.axes().for_each(|axis| whole[axis] = lens[axis]);
    let axis_of_taps =
        move |axis| filter.axis_of_taps(axis, ndims).expect("the taps have the filter's axes");
    let mut padded = whole.clone();
    filter.axes().for_each(|axis| padded[axis] += taps.dim()[axis_of_taps(axis)] - 1);
    count(&padded)?;
    let transpose = move |mut g: Symbol<'a>| {
        let mut reversed = taps.conj();
        for axis in filter.axes() {
            let own = axis_of_taps(axis);
            let (overhang, mut padded) = (taps.dim()[own] - 1, g.dim());
            padded[axis] = lens[axis] + overhang;
            let part = IndexMap::along(
                &padded,
                axis,
                overhang,
                filter.stride.min(lens[axis]) as isize,
                g.dim()[axis],
            );
            (g, reversed) = (g.zero().broadcast(&padded).overlaid(&part, g), reversed.flipped(own));
        }
        let kind =
            g.algebra.toolkit.filters.iter().find(|kind| kind.takes == [g.kind(), taps.kind()]);
        collected(
            Collective::Filter(Filter {
                kind: kind.expect("g is complex if the taps are"),
                stride: 1,
                ..filter
            }),
            &[g, reversed],
        )
    };
    let filtered =
        Linear::new(move |dx| collected(Collective::Filter(filter), &[dx, taps]), transpose);
    Ok(Link::of(x, [broadcasting(x.dim(), &whole), filtered]))
}

/// The link from a filter's taps. Its transpose has few results with many terms each, so it is a reduction over the
/// windows of x.
fn of_taps<'a>(filter: Filter, y: Symbol<'a>, x: Symbol<'a>, taps: Symbol<'a>) -> Result<Link<'a>> {
    let (results, ndims) = (y.dim(), [x, taps].map(|own| own.dim().len()));
    let is_own = move |axis| filter.axes().any(|own| own == axis);
    let of_taps = move |axis| filter.axis_of_taps(axis, ndims);
    // Each of the filter's axes becomes two: the tap, and then the result.
    let moved = move |axis: usize| axis + filter.axes().filter(|&own| own <= axis).count();
    let lens = |axis| {
        of_taps(axis)
            .filter(|_| is_own(axis))
            .map(|own| taps.dim()[own])
            .into_iter()
            .chain([results[axis]])
    };
    let terms = Vec::from_iter((0..results.len()).flat_map(lens));
    require_axes(terms.len())?;
    count(&terms)?;
    let terms = Dim::from_iter(terms);

    let transpose = move |g: Symbol<'a>| {
        let windows = filter.axes().fold(x, |windows, axis| {
            let both = Dim::from_iter([terms[moved(axis) - 1], results[axis]]);
            let [tap, result] = [0, 1].map(|k| {
                range(x, both[k]).mapped(IndexMap::new(both.clone(), [Source::following(k)]))
            });
            let places = result.whole_mul(result.whole(filter.stride)).whole_add(tap);
            windows.gathered(
                moved(axis) - 1,
                Symbol::function(Function::Reinterpret(ElementKind::I64), &[places]),
            )
        });
        let g = g.mapped(IndexMap::new(
            terms.clone(),
            (0..results.len()).map(|axis| Source::following(moved(axis))),
        ));
        let source = |axis| match taps.dim()[of_taps(axis)?] {
            1 => Some(Source::fixed(0)),
            _ => Some(Source::following(moved(axis) - usize::from(is_own(axis)))),
        };
        let spread = IndexMap::new(terms.clone(), (0..results.len()).filter_map(source));
        windows.broadcast(&terms).mul_conj(g).to(taps.kind()).unmapped(&spread, &taps.dim())
    };
    Ok(Link::of(
        taps,
        [Linear::new(move |change| collected(Collective::Filter(filter), &[x, change]), transpose)],
    ))
}

/// The links of a scan. A change in an argument is carried forward by a recurrence, whose transpose runs backwards.
fn of_scan<'a>(y: Symbol<'a>, scan: Scan, arguments: &[Symbol<'a>]) -> Vec<Link<'a>> {
    let (axis, dim, x) = (scan.axis, y.dim(), arguments[0]);
    let carrying = |scan: Scan, factors: Option<Symbol<'a>>| {
        let run = move |x, factors: Option<_>| {
            collected(Collective::Scan(scan), &Vec::from_iter([x].into_iter().chain(factors)))
        };
        // The factor that the roll wraps round multiplies only the recurrence's initial zero, so it has no effect.
        let later = move || {
            factors.map(|own| own.conj().rolled_back(axis, Shift::Constant(1)).flipped(axis))
        };
        Linear::new(
            move |change| run(change, factors),
            move |g| run(g.flipped(axis), later()).flipped(axis),
        )
    };
    let earlier =
        |first: Symbol<'a>| {
            let kept = dim[axis].saturating_sub(1);
            Linear::times(first.broadcast(&dim).overlaid(
                &IndexMap::along(&dim, axis, kept.min(1), 1, kept),
                y.resized(axis, kept),
            ))
        };
    match (scan.kind.name, arguments.get(1)) {
        ("cumsum", _) => vec![Link::of(x, [carrying(scan, None)])],
        (_, Some(&a)) => {
            vec![
                Link::of(x, [carrying(scan, Some(a))]),
                Link::of(a, [earlier(y.zero()), carrying(scan, Some(a))]),
            ]
        }
        // A running product. Nothing is divided, so a zero among the factors does no harm.
        _ => {
            let kind = y.algebra.toolkit.recurrences.iter().find(|kind| kind.term == y.kind());
            // The first factor would only multiply the recurrence's initial zero, and an infinite one would make that a NaN.
            let factors =
                x.overlaid(&IndexMap::along(&dim, axis, 0, 1, dim[axis].min(1)), x.zero());
            vec![Link::of(
                x,
                [
                    earlier(y.one()),
                    carrying(
                        Scan { kind: kind.expect("it has full precision"), axis },
                        Some(factors),
                    ),
                ],
            )]
        }
    }
}
