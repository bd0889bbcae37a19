//! The scalars of each step, which frameworks spread over several rows or several files.

use std::collections::HashMap;
use std::path::Path;

use super::scalar::{LogColumns, Scalar};
use super::{Entries, Log};
use crate::data::table::Table;
use crate::data::text::{counted, error_at, lines, listed};
use crate::error::{Error, Result};

const STEP_NAMES: [&str; 6] = ["step", "global_step", "trainer/global_step", "train/global_step", "iteration", "iter"];
/// In a table with a row for each value, the column that says which scalar it is.
const TAG_NAMES: [&str; 4] = ["tag", "metric", "key", "name"];

#[derive(Debug)]
pub(crate) struct LoggedStep {
    pub grad_norm: f64,
    pub smoothness: f64,
    pub rate: Option<f64>,
}

/// What is known of one step. The values go by [`Scalar`], and may be infinite or NaN.
#[derive(Clone, Copy)]
struct Reading {
    line: usize,
    step: Option<f64>,
    values: [Option<f64>; 4],
}

impl Reading {
    fn get(&self, scalar: Scalar) -> Option<f64> {
        self.values[scalar as usize]
    }

    fn complete_from(&mut self, other: &Self) {
        self.values.iter_mut().zip(other.values).for_each(|(own, other)| *own = own.or(other));
    }
}

/// Some or all scalars of one run.
pub(super) struct Readings {
    file: String,
    /// What tells the files of this run from those of another.
    run: String,
    readings: Vec<Reading>,
    /// For each scalar that is not among them, what to say if no other file has it.
    lacks: [Option<Error>; 4],
    notes: Vec<String>,
}

/// A column of norms or other sizes, which may be infinite or NaN.
fn sizes(table: &Table, column: usize) -> Result<Vec<Option<f64>>> {
    let values = table.any_numbers(column)?;
    match values.iter().position(|value| value.is_some_and(|value| value < 0.0 && value.is_finite())) {
        Some(row) => Err(error_at(&table.file, table.rows[row].line, format!("{} is negative", table.title(column)))),
        None => Ok(values),
    }
}

impl Readings {
    /// One for a table with a column for each scalar, and one for each scalar of a table with a column of values.
    pub fn of(mut table: Table, path: &Path, columns: LogColumns<'_>) -> Result<Vec<Self>> {
        let (mut notes, stem) = (std::mem::take(&mut table.notes), path.with_extension("").display().to_string());
        let folder = path.parent().unwrap_or(path).display().to_string();
        let by_name = |scalar: Scalar| scalar.taken_from(&stem[folder.len().min(stem.len())..], columns);
        let run = format!("{folder}/{}", Scalar::ALL.into_iter().find_map(by_name).unwrap_or_default());
        let mut part = |table: &Table, found| Self::new(table, found, columns, run.clone(), std::mem::take(&mut notes));
        let only = |scalar: Scalar, column: usize| Scalar::ALL.map(|own| (own == scalar).then_some(column));

        let found = Scalar::ALL.map(|scalar| scalar.column(&table, columns));
        let values = table.find("value").filter(|_| found[..2].iter().all(Option::is_none));
        let Some(values) = values else { return Ok(vec![part(&table, found)?]) };
        let Some(tags) = TAG_NAMES.iter().find_map(|name| table.find(name)) else {
            let scalar = Scalar::ALL.into_iter().find(|&scalar| by_name(scalar).is_some()).ok_or_else(|| {
                Error::new(format!("{} holds one scalar, and its name does not say which", table.file)).with_help(
                    "put grad_norm, smoothness, lr or loss in its name, or give its name to --grad-norm-column, \
                     --smoothness-column or --lr-column",
                )
            })?;
            return Ok(vec![part(&table, only(scalar, values))?]);
        };
        let all = std::mem::take(&mut table.rows);
        let mut parts = Vec::new();
        for scalar in Scalar::ALL {
            let is_it = |tag: &str| scalar.given(columns).map_or_else(|| scalar.is_called(tag), |given| given == tag);
            let tag = all.iter().map(|row| &row.cells[tags]).find(|tag| is_it(tag));
            table.rows = all.iter().filter(|row| Some(&row.cells[tags]) == tag).cloned().collect();
            parts.push(part(&table, if tag.is_some() { only(scalar, values) } else { [None; 4] })?);
        }
        Ok(parts)
    }

    fn new(
        table: &Table,
        found: [Option<usize>; 4],
        columns: LogColumns<'_>,
        run: String,
        notes: Vec<String>,
    ) -> Result<Self> {
        let steps = STEP_NAMES.iter().find_map(|name| table.find(name)).and_then(|own| table.numbers(own).ok());
        let reading = |(index, row): (usize, &crate::data::split::Record)| Reading {
            line: row.line,
            step: steps.as_ref().and_then(|steps| steps[index]),
            values: [None; 4],
        };
        let mut readings = Vec::from_iter(table.rows.iter().enumerate().map(reading));
        for (scalar, column) in Scalar::ALL.into_iter().zip(found).filter_map(|(own, column)| Some((own, column?))) {
            let values = match scalar {
                Scalar::GradNorm | Scalar::Smoothness => sizes(table, column)?,
                Scalar::Rate => table.any_numbers(column)?,
                // Nobody asked for the loss, so a fault in it does not stop the rest.
                Scalar::Loss => table.any_numbers(column).unwrap_or_default(),
            };
            readings.iter_mut().zip(values).for_each(|(reading, value)| reading.values[scalar as usize] = value);
        }
        // Lightning writes a row each time that something is logged.
        readings.dedup_by(|later, earlier| {
            let clashes = |scalar: Scalar| later.get(scalar).is_some() && earlier.get(scalar).is_some();
            let is_more =
                later.step.is_some() && later.step == earlier.step && !Scalar::ALL[..2].iter().copied().any(clashes);
            if is_more {
                earlier.complete_from(later);
            }
            is_more
        });
        let lacks = Scalar::ALL.map(|scalar| {
            let is_wanted = scalar.is_needed() || scalar.given(columns).is_some();
            (is_wanted && found[scalar as usize].is_none()).then(|| scalar.lacking_in(table, columns))
        });
        Ok(Self { file: table.file.clone(), run, readings, lacks, notes })
    }

    fn has(&self, scalar: Scalar) -> bool {
        self.lacks[scalar as usize].is_none()
    }

    /// Adds the scalars of another file. A step that comes again, as after a restart, is paired in order.
    fn join(mut self, mut other: Self) -> Result<Self> {
        let is_stepless = |own: &&Self| !own.readings.is_empty() && own.readings.iter().all(|one| one.step.is_none());
        if let Some(Self { file, .. }) = [&self, &other].into_iter().find(is_stepless) {
            return Err(Error::new(format!("{file} has no column `step`, by which to join it to the other logs")));
        }
        let mut places: HashMap<u64, Vec<usize>> = HashMap::new();
        for (index, step) in self.readings.iter().enumerate().rev().filter_map(|(at, own)| Some((at, own.step?))) {
            places.entry(step.to_bits()).or_default().push(index);
        }
        let mut alone = Vec::new();
        for reading in &other.readings {
            match reading.step.and_then(|step| places.get_mut(&step.to_bits())?.pop()) {
                Some(index) => self.readings[index].complete_from(reading),
                None => alone.extend(reading.step.map(|_| *reading)),
            }
        }
        if !alone.is_empty() {
            self.readings.append(&mut alone);
            self.readings.sort_by(|a, b| a.step.unwrap_or(0.0).total_cmp(&b.step.unwrap_or(0.0)));
        }
        if other.file != self.file {
            self.file = format!("{} and {}", self.file, other.file);
        }
        self.lacks.iter_mut().zip(other.lacks).for_each(|(own, other)| *own = other.and(own.take()));
        self.notes.append(&mut other.notes);
        Ok(self)
    }

    pub fn into_log(self) -> Result<Log> {
        let Self { file, readings, lacks, mut notes, .. } = self;
        if let Some(error) = lacks.into_iter().flatten().next() {
            return Err(error);
        }
        let finite = |reading: &Reading, scalar| reading.get(scalar).filter(|value: &f64| value.is_finite());
        let (mut steps, mut gaps, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
        // A rate stands until the next is logged, and the first stands from the start.
        let mut rate = readings.iter().find_map(|reading| finite(reading, Scalar::Rate));
        for reading in &readings {
            rate = finite(reading, Scalar::Rate).or(rate);
            match (finite(reading, Scalar::GradNorm), finite(reading, Scalar::Smoothness)) {
                (Some(grad_norm), Some(smoothness)) => steps.push(LoggedStep { grad_norm, smoothness, rate }),
                _ if reading.values[..2].iter().flatten().any(|value| !value.is_finite()) => skipped.push(reading.line),
                _ => gaps.push(reading.line),
            }
        }
        if steps.is_empty() {
            return Err(Error::new(format!("{file}: no step has both a gradient norm and a smoothness")));
        }
        let overflow = "`inf` or `nan`, as mixed precision logs for a step that it skips";
        for (places, what) in [(gaps, "a missing value"), (skipped, overflow)] {
            if !places.is_empty() {
                notes.push(format!("Dropped {} with {what}: {}.", counted(places.len(), "row"), lines(&places)));
            }
        }
        let losses = readings.iter().filter_map(|reading| finite(reading, Scalar::Loss)).collect();
        Ok(Log { entries: Entries::Steps(steps), losses, notes })
    }
}

/// Joins the parts of each run. Where there are several runs, the names of their files tell them apart.
pub(super) fn runs(mut parts: Vec<Readings>) -> Result<Vec<Readings>> {
    let is_repeated = |parts: &[Readings]| {
        Scalar::ALL[..2].iter().any(|&scalar| parts.iter().filter(|part| part.has(scalar)).count() > 1)
    };
    let mut groups = Vec::new();
    if is_repeated(&parts) {
        let is_whole = |part: &mut Readings| part.has(Scalar::GradNorm) && part.has(Scalar::Smoothness);
        groups.extend(parts.extract_if(.., is_whole).map(|part| vec![part]));
    }
    while !parts.is_empty() {
        let run = is_repeated(&parts).then(|| parts[0].run.clone());
        groups.push(parts.extract_if(.., |part| run.as_ref().is_none_or(|run| part.run == *run)).collect());
    }
    let joined = |mut group: Vec<Readings>| {
        if is_repeated(&group) {
            let files = listed(group.iter().map(|part| &part.file));
            return Err(Error::new(format!("it is not clear which of {files} are of one run"))
                .with_help("put the files of each run in a folder of their own"));
        }
        group.sort_by_key(|part| !part.has(Scalar::GradNorm));
        let first = group.remove(0);
        group.into_iter().try_fold(first, Readings::join)
    };
    groups.into_iter().map(joined).collect()
}
