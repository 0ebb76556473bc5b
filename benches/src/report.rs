//! The results, as Markdown tables and as JSON.

use crate::timing::Measured;
use anyhow::Result;
use argand::GpuInfo;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Map, Value, json};
use std::fs;

pub enum Cell {
    Text(String),
    Measured(Measured),
    Ratio(f64),
    Missing,
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Measured> for Cell {
    fn from(measured: Measured) -> Self {
        Self::Measured(measured)
    }
}

impl From<f64> for Cell {
    fn from(ratio: f64) -> Self {
        Self::Ratio(ratio)
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Missing, Into::into)
    }
}

impl Cell {
    fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Measured(Measured { median, spread }) => {
                format!("{median:.*} ±{:.1}%", if *median < 100.0 { 2 } else { 0 }, spread * 50.0)
            }
            Self::Ratio(value) if *value >= 1e4 => format!("{value:.0e}"),
            Self::Ratio(value) => format!("{value:.*}", if *value < 10.0 { 3 } else { 0 }),
            Self::Missing => "missing".into(),
        }
    }

    fn json(&self) -> Value {
        match self {
            Self::Measured(Measured { median, spread }) => {
                json!({ "median": median, "spread": spread })
            }
            Self::Ratio(value) if value.is_finite() => json!(value),
            Self::Missing => Value::Null,
            _ => json!(self.text()),
        }
    }
}

pub struct Report {
    pub progress: ProgressBar,
    markdown: String,
    json: Map<String, Value>,
    table: (String, Vec<String>),
}

impl Report {
    pub fn new(info: Option<&GpuInfo>) -> Self {
        let style = ProgressStyle::with_template("{prefix:>10} {wide_bar} {pos}/{len} {msg:30}");
        let setting = info.map_or("No GPU".into(), |info| {
            let (major, minor) = info.driver_version;
            format!(
                "{}, driver for CUDA {major}.{minor}, PTX from {:?}",
                info.name,
                argand::ptx::COMPILER
            )
        });
        Self {
            progress: ProgressBar::new(0).with_style(style.expect("the template is valid")),
            markdown: format!("{setting}\n"),
            json: Map::from_iter([("setting".into(), setting.into())]),
            table: Default::default(),
        }
    }

    /// Starts a table that will have about this many rows.
    pub fn table(&mut self, title: &str, columns: &[&str], rows: usize) {
        self.markdown += &format!(
            "\n### {title}\n\n| {} |\n|{}\n",
            columns.join(" | "),
            " --- |".repeat(columns.len())
        );
        self.json.insert(title.into(), json!([]));
        self.table = (title.into(), columns.iter().map(|&column| column.into()).collect());
        self.progress.set_length(rows as u64);
        self.progress.set_position(0);
    }

    pub fn row(&mut self, cells: Vec<Cell>) {
        let (title, columns) = &self.table;
        assert_eq!(cells.len(), columns.len());
        self.markdown +=
            &format!("| {} |\n", cells.iter().map(Cell::text).collect::<Vec<_>>().join(" | "));
        if let Some(Value::Array(rows)) = self.json.get_mut(title) {
            rows.push(
                Map::from_iter(columns.iter().cloned().zip(cells.iter().map(Cell::json))).into(),
            );
        }
        // Saved as it grows, so that an interrupted run leaves what it had.
        let _ = fs::write("bench.md", &self.markdown);
        self.progress.set_message(cells[0].text());
        self.progress.inc(1);
    }

    pub fn finish(self) -> Result<()> {
        self.progress.finish_and_clear();
        fs::write("bench.json", serde_json::to_string_pretty(&self.json)?)?;
        fs::write("bench.md", &self.markdown)?;
        println!("{}\nWritten to bench.md and bench.json", self.markdown);
        Ok(())
    }
}

/// A row, from anything that converts to cells.
#[macro_export]
macro_rules! cells {
    ($($cell:expr),+ $(,)?) => { vec![$($crate::report::Cell::from($cell)),+] };
}
