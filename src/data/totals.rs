//! Finds the rows in which a spreadsheet sums up the others.

use super::cell::{Decimal, is_text};
use super::split::Record;

const TOTALS: [&str; 17] = [
    "total",
    "totals",
    "subtotal",
    "sum",
    "sums",
    "totale",
    "totales",
    "totaal",
    "summe",
    "gesamt",
    "gesamtergebnis",
    "somme",
    "suma",
    "итого",
    "合计",
    "总计",
    "合計",
];
const MEANS: [&str; 8] = ["mean", "means", "average", "avg", "mittelwert", "durchschnitt", "moyenne", "promedio"];
/// These name ordinary rows too, so they count only beside a total or a mean.
const STATISTICS: [&str; 11] =
    ["min", "max", "minimum", "maximum", "median", "count", "n", "std", "stdev", "sd", "variance"];
/// Below this many rows, one may be the sum of the others by chance.
const FEWEST: usize = 5;

/// The sum of a column over some rows.
#[derive(Clone, Copy, Default)]
struct Sum {
    total: f64,
    largest: f64,
    count: usize,
}

/// A number, and half a unit in the last place that it shows.
#[derive(Clone, Copy)]
struct Shown(f64, f64);

impl Shown {
    fn of(cell: &str, decimal: Decimal) -> Option<Self> {
        let fraction = cell.rsplit_once(if decimal == Decimal::Point { '.' } else { ',' }).map_or("", |(_, end)| end);
        let places = fraction.bytes().take_while(u8::is_ascii_digit).count() as i32;
        Some(Self(decimal.read(cell)?, if places == 0 { 0.0 } else { 0.5 * 0.1_f64.powi(places) }))
    }

    fn is(self, value: f64) -> bool {
        (self.0 - value).abs() <= self.1 + 1e-9 * value.abs()
    }
}

/// The cell of a row that is one of these words, as `Total:` is, or is short and has one, as `Grand total` has.
fn caption(row: &Record, words: &[&str]) -> Option<usize> {
    row.cells.iter().position(|cell| {
        let own = || cell.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        cell.len() < 40
            && cell.contains(char::is_alphabetic)
            && own().any(|word| words.contains(&&*word.to_lowercase()))
    })
}

struct Sums {
    decimal: Decimal,
    columns: Vec<Sum>,
}

impl Sums {
    fn new(width: usize, decimal: Decimal) -> Self {
        Self { decimal, columns: vec![Sum::default(); width] }
    }

    fn add(&mut self, values: &[Option<f64>]) {
        for (sum, value) in self.columns.iter_mut().zip(values) {
            let Some(value) = value else { continue };
            *sum = Sum { total: sum.total + value, largest: sum.largest.max(value.abs()), count: sum.count + 1 };
        }
    }

    fn beside<'a>(&'a self, row: &'a Record) -> impl Iterator<Item = (Shown, Sum)> + 'a {
        let pairs = row.cells.iter().zip(&self.columns).filter(|(_, sum)| sum.count > 0);
        pairs.filter_map(|(cell, sum)| Some((Shown::of(cell, self.decimal)?, *sum)))
    }

    /// Whether each of two or more numbers is its column's sum, and one of them is far larger than its terms.
    fn are(&self, row: &Record) -> bool {
        self.beside(row).count() > 1
            && self.beside(row).all(|(shown, sum)| shown.is(sum.total))
            && self.beside(row).any(|(_, sum)| sum.total.abs() > 1.5 * sum.largest)
    }

    fn have_a_mean_in(&self, row: &Record) -> bool {
        self.beside(row).any(|(shown, sum)| shown.is(sum.total / sum.count as f64))
    }
}

/// The lines of the totals, means and other statistics under the data, and of subtotals among it.
pub(super) fn summary_lines(rows: &[Record], width: usize, decimal: Option<Decimal>) -> Vec<usize> {
    let sample = rows.iter().take(super::split::SAMPLE).flat_map(|row| &row.cells);
    let decimal = decimal.or_else(|| Decimal::shown_by(sample)).unwrap_or(Decimal::Point);
    let is_captioned = |row: &Record| [&TOTALS[..], &MEANS, &STATISTICS].iter().any(|own| caption(row, own).is_some());
    let (body, foot) = rows.split_at(rows.iter().rposition(|row| !is_captioned(row)).map_or(rows.len(), |at| at + 1));

    let [mut all, mut group] = [(); 2].map(|()| Sums::new(width, decimal));
    let (mut found, mut ordinary) = (Vec::new(), Vec::new());
    for (index, row) in rows.iter().enumerate() {
        let is_last = index + 1 == body.len() && index >= FEWEST;
        if (is_last || caption(row, &TOTALS).is_some()) && (group.are(row) || all.are(row)) {
            found.push(row.line);
            group = Sums::new(width, decimal);
        } else if index < body.len() {
            let values = Vec::from_iter(row.cells.iter().map(|cell| decimal.read(cell)));
            [&mut all, &mut group].into_iter().for_each(|sums| sums.add(&values));
            ordinary.push(row);
        }
    }
    // A word that ordinary rows have too is a category.
    let alone = |row: &Record, words: &[&str]| {
        caption(row, words).is_some_and(|at| ordinary.iter().all(|other| other.cells.get(at) != row.cells.get(at)))
    };
    let is_bare = |row: &Record| row.cells.iter().filter(|cell| is_text(cell)).all(|cell| cell.split(' ').count() < 4);
    let sums_up = |row: &Record| {
        found.contains(&row.line)
            || (alone(row, &TOTALS) && is_bare(row))
            || (alone(row, &MEANS) && all.have_a_mean_in(row))
    };
    if let Some(first) = foot.iter().position(sums_up) {
        let from = foot[..first].iter().rposition(|row| !alone(row, &STATISTICS)).map_or(0, |at| at + 1);
        found.extend(foot[from..].iter().map(|row| row.line));
    }
    found.sort_unstable();
    found.dedup();
    found
}
