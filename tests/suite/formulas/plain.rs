//! Row-major arrays whose every operation is a plain loop: what a formula should give.

#[derive(Clone, Debug)]
pub struct Array<T> {
    pub dim: Vec<usize>,
    pub data: Vec<T>,
}

pub fn broadcast(a: &[usize], b: &[usize]) -> Option<Vec<usize>> {
    let ndim = a.len().max(b.len());
    let len =
        |dim: &[usize], axis: usize| (axis + dim.len()).checked_sub(ndim).map_or(1, |own| dim[own]);
    let both = |axis| match (len(a, axis), len(b, axis)) {
        (1, len) | (len, 1) => Some(len),
        (a, b) => (a == b).then_some(a),
    };
    (0..ndim).map(both).collect()
}

impl<T: Copy> Array<T> {
    pub fn from_fn(dim: &[usize], mut element: impl FnMut(&[usize]) -> T) -> Self {
        let (mut index, mut data) = (vec![0; dim.len()], Vec::new());
        for _ in 0..dim.iter().product() {
            data.push(element(&index));
            for axis in (0..dim.len()).rev() {
                index[axis] = (index[axis] + 1) % dim[axis];
                if index[axis] > 0 {
                    break;
                }
            }
        }
        Self { dim: dim.into(), data }
    }

    /// The index may be one in a shape that this broadcasts to.
    pub fn at(&self, index: &[usize]) -> T {
        let own = self.dim.iter().zip(&index[index.len() - self.dim.len()..]);
        self.data[own.fold(0, |place, (&len, &k)| place * len + k % len)]
    }

    pub fn map<U>(&self, function: impl Fn(T) -> U) -> Array<U> {
        Array { dim: self.dim.clone(), data: self.data.iter().copied().map(function).collect() }
    }

    pub fn zip<U: Copy, V: Copy>(
        &self,
        other: &Array<U>,
        function: impl Fn(T, U) -> V,
    ) -> Option<Array<V>> {
        Some(Array::from_fn(&broadcast(&self.dim, &other.dim)?, |index| {
            function(self.at(index), other.at(index))
        }))
    }

    /// A function of the elements that differ only along some axes, or of everything.
    pub fn fold<U: Copy>(&self, axes: Option<&[usize]>, function: impl Fn(&[T]) -> U) -> Array<U> {
        let (folded, kept): (Vec<_>, Vec<_>) =
            (0..self.dim.len()).partition(|axis| axes.is_none_or(|axes| axes.contains(axis)));
        let turned = self.permuted(&[&kept[..], &folded].concat());
        let (dim, lens) = turned.dim.split_at(kept.len());
        let data = turned.data.chunks(lens.iter().product()).map(function).collect();
        Array { dim: dim.into(), data }
    }

    pub fn permuted(&self, axes: &[usize]) -> Self {
        Self::from_fn(&Vec::from_iter(axes.iter().map(|&axis| self.dim[axis])), |index| {
            let mut old = index.to_vec();
            axes.iter().zip(index).for_each(|(&axis, &k)| old[axis] = k);
            self.at(&old)
        })
    }

    /// With `len` places along an axis. Each has the elements of the place that `source` names, or zeros.
    pub fn along(&self, axis: usize, len: usize, source: impl Fn(usize) -> Option<usize>) -> Self
    where
        T: Default,
    {
        Self::from_fn(&[&self.dim[..axis], &[len], &self.dim[axis + 1..]].concat(), |index| {
            let found = source(index[axis]).filter(|&k| k < self.dim[axis]);
            found.map_or_else(T::default, |k| {
                self.at(&[&index[..axis], &[k], &index[axis + 1..]].concat())
            })
        })
    }

    pub fn concatenate(axis: usize, arrays: &[Self]) -> Self {
        let sources = arrays.iter().flat_map(|array| (0..array.dim[axis]).map(move |k| (array, k)));
        let (sources, mut dim) = (Vec::from_iter(sources), arrays[0].dim.clone());
        dim[axis] = sources.len();
        Self::from_fn(&dim, |index| {
            let (array, k) = sources[index[axis]];
            array.at(&[&index[..axis], &[k], &index[axis + 1..]].concat())
        })
    }

    pub fn roll(&self, axis: usize, shift: isize) -> Self {
        Self::from_fn(&self.dim, |index| {
            let mut index = index.to_vec();
            index[axis] =
                (index[axis] as i128 - shift as i128).rem_euclid(self.dim[axis] as i128) as usize;
            self.at(&index)
        })
    }

    pub fn take(&self, axis: usize, indices: &Array<i32>, zero: T) -> Self {
        let after = axis + indices.dim.len();
        Self::from_fn(&[&self.dim[..axis], &indices.dim, &self.dim[axis + 1..]].concat(), |index| {
            match usize::try_from(indices.at(&index[axis..after])) {
                Ok(k) if k < self.dim[axis] => {
                    self.at(&[&index[..axis], &[k], &index[after..]].concat())
                }
                _ => zero,
            }
        })
    }
}

/// The place of the first NaN, or else of the first that none `beats`.
pub fn first_extreme<T: PartialOrd>(line: &[T], beats: fn(&T, &T) -> bool) -> usize {
    let nan = line.iter().position(|x| x.partial_cmp(x).is_none());
    nan.unwrap_or_else(|| {
        (0..line.len()).fold(0, |best, k| if beats(&line[k], &line[best]) { k } else { best })
    })
}
