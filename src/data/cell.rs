//! One cell of a table: a number in either decimal convention, a missing value, or text.

/// The mark between a number's whole part and its fraction. The other mark may group thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decimal {
    Point,
    Comma,
}

const MISSING: [&str; 9] = ["", "na", "n/a", "#n/a", "<na>", "?", "null", "\\n", "."];
const MINUS: char = '\u{2212}';
const GROUPING_SPACES: [char; 3] = ['\u{a0}', '\u{202f}', '\u{2009}'];
const CURRENCIES: [char; 6] = ['$', '€', '£', '¥', '₹', '₽'];
/// False and true, as pandas, R and spreadsheets in several languages write them.
const TRUTHS: [[&str; 2]; 4] = [["false", "true"], ["falsch", "wahr"], ["faux", "vrai"], ["falso", "verdadero"]];

/// A way in which spreadsheets dress a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Notation {
    Truth,
    Percent,
    Money,
}

impl Notation {
    /// For a cell that holds a number.
    pub fn of(cell: &str) -> Option<Self> {
        match cell {
            _ if cell.ends_with('%') => Some(Self::Percent),
            _ if cell.contains(CURRENCIES) => Some(Self::Money),
            _ => truth(cell).map(|_| Self::Truth),
        }
    }
}

fn truth(cell: &str) -> Option<f64> {
    TRUTHS.iter().find_map(|pair| pair.iter().position(|word| cell.eq_ignore_ascii_case(word))).map(|at| at as f64)
}

pub(super) fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

/// Among numbers, Python's `None` is a gap too. Among words it can be a label.
pub(super) fn is_gap(cell: &str) -> bool {
    is_missing(cell) || cell == "None"
}

/// Whether either convention reads a number here. NaN and infinity count, so that they are refused, not passed over.
pub(super) fn is_number(cell: &str) -> bool {
    Decimal::Point.read(cell).or_else(|| Decimal::Comma.read(cell)).is_some()
}

pub(super) fn is_text(cell: &str) -> bool {
    !is_gap(cell) && !is_number(cell)
}

/// `True` and `False` among other words are words too.
pub(super) fn mostly_numbers<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let (mut numbers, mut truths, mut texts) = (0, 0, 0);
    for cell in cells.filter(|cell| !is_gap(cell)) {
        *(if truth(cell).is_some() {
            &mut truths
        } else if is_number(cell) {
            &mut numbers
        } else {
            &mut texts
        }) += 1;
    }
    numbers + truths > 0 && (texts == 0 || numbers >= texts + truths)
}

impl Decimal {
    pub const NAMED: [(&str, Self); 2] = [("point", Self::Point), ("comma", Self::Comma)];

    pub(super) fn read(self, cell: &str) -> Option<f64> {
        self.read_plain(cell).or_else(|| match Notation::of(cell)? {
            Notation::Truth => truth(cell),
            // Moving the point in the text rounds only once, so 1.1% is the same number as 0.011.
            Notation::Percent => format!("{}e-2", self.read_plain(cell.strip_suffix('%')?.trim_end())?).parse().ok(),
            Notation::Money => {
                let debt = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
                let (before, after) = debt.unwrap_or(cell).split_once(CURRENCIES)?;
                let is_at_an_end = after.is_empty() || ["", "-", "+", "\u{2212}"].contains(&before);
                let amount = self.read_plain(&[before.trim(), after.trim()].concat()).filter(|_| is_at_an_end)?;
                Some(if debt.is_some() { -amount } else { amount })
            }
        })
    }

    fn read_plain(self, cell: &str) -> Option<f64> {
        let (mark, grouping) = match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        };
        if cell.is_ascii() && !cell.contains(',') && !cell.contains(grouping) {
            return cell.parse().ok();
        }
        let (whole, fraction) = cell.split_once(mark).unwrap_or((cell, ""));
        let mut groups = whole.split(|c| c == grouping || GROUPING_SPACES.contains(&c));
        let first = groups.next()?;
        let lead = first.trim_start_matches(['+', '-', MINUS]);
        let can_lead = (1..=3).contains(&lead.len()) && !lead.starts_with('0');
        let follows = |group: &str| can_lead && group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
        if !groups.clone().all(follows) || cell.ends_with(',') {
            return None;
        }
        let point = if fraction.is_empty() { "" } else { "." };
        let plain: String = [first].into_iter().chain(groups).chain([point, fraction]).collect();
        plain.replace(MINUS, "-").parse().ok()
    }

    /// The convention that most of these cells prove, since the other cannot read them.
    pub(super) fn shown_by<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Self> {
        let vote = |cell| i64::from(Self::Point.read(cell).is_some()) - i64::from(Self::Comma.read(cell).is_some());
        match cells.map(vote).sum::<i64>() {
            0 => None,
            1.. => Some(Self::Point),
            _ => Some(Self::Comma),
        }
    }
}
