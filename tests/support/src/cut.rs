//! A way to cut a view from a buffer, with its own plain index arithmetic to check views against.

use argand::{Access, Backend, Element, Layout, View, ViewOf};

#[derive(Clone, Copy, Debug)]
pub struct Cut {
    pub offset: usize,
    pub rows: usize,
    pub columns: usize,
    pub form: Form,
}

#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// A vector, which serves for every column.
    Vector {
        stride: isize,
    },
    Block {
        leading: usize,
        layout: Layout,
    },
}

impl Cut {
    pub fn vector(offset: usize, rows: usize, stride: isize) -> Self {
        Self { offset, rows, columns: 1, form: Form::Vector { stride } }
    }

    pub fn block(rows: usize, columns: usize, padding: usize, layout: Layout) -> Self {
        let leading = padding + if layout == Layout::RowMajor { columns } else { rows };
        Self { offset: 0, rows, columns, form: Form::Block { leading, layout } }
    }

    /// Where an element is in the buffer.
    pub fn index(&self, row: usize, column: usize) -> usize {
        self.offset
            + match self.form {
                Form::Vector { stride: stride @ ..0 } => {
                    (self.rows - 1 - row) * stride.unsigned_abs()
                }
                Form::Vector { stride } => row * stride.unsigned_abs(),
                Form::Block { leading, layout: Layout::RowMajor } => row * leading + column,
                Form::Block { leading, .. } => column * leading + row,
            }
    }

    /// The shortest buffer that holds it.
    pub fn end(&self) -> usize {
        match (self.rows.checked_sub(1), self.columns.checked_sub(1)) {
            (Some(row), Some(column)) => self.index(row, column).max(self.index(0, 0)) + 1,
            (Some(row), None) if matches!(self.form, Form::Vector { .. }) => {
                self.index(row, 0).max(self.index(0, 0)) + 1
            }
            _ => self.offset,
        }
    }

    pub fn of<B: Backend, T: Element, A: Access>(&self, whole: ViewOf<B, T, A>) -> ViewOf<B, T, A> {
        let rest = whole.slice(self.offset..).unwrap();
        match self.form {
            Form::Vector { stride } => rest.strided(self.rows, stride).unwrap(),
            Form::Block { leading, layout } => {
                rest.block(self.rows, self.columns, leading, layout).unwrap()
            }
        }
    }

    pub fn of_input<'a, B: Backend, T: Element>(&self, whole: View<'a, B, T>) -> View<'a, B, T> {
        match self.form {
            Form::Vector { .. } => self.of(whole).broadcast(self.columns).unwrap(),
            Form::Block { .. } => self.of(whole),
        }
    }
}
