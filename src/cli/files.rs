//! The flags that ask for a plot and a report, and the writing of such files once the results are in.

use std::path::PathBuf;

use super::common::Common;
use super::embed::captured;
use super::output::{Kind, Output, check_outputs};
use super::reply::say;
use crate::api::quoted;
use crate::error::Result;
use crate::report::{Figure, Picture, Provenance};

#[derive(clap::Args)]
#[command(next_help_heading = "Files")]
pub(super) struct FileFlags {
    /// Draw the results, at the width of a paper's column: as FILE.svg, FILE.png or FILE.pdf
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Write the statement, the results and the plots as one page for a referee
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

/// Writes a file after the long work, and says whether it could. A failure is told at once, and must not cost the user
/// the printed results.
pub(super) fn deliver(output: Output<'_>, contents: Result<impl AsRef<[u8]>>) -> bool {
    let written = contents.and_then(|contents| output.write(contents));
    written.inspect_err(|error| say(&format!("error: {error}"))).is_ok()
}

impl FileFlags {
    pub fn wants_figure(&self) -> bool {
        self.plot.is_some() || self.report.is_some() || captured().is_some_and(|capture| capture.wants_figure())
    }

    pub fn wants_plot(&self) -> bool {
        self.plot.is_some()
    }

    pub fn paths(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        self.plot.iter_mut().chain(&mut self.report)
    }

    /// Checks these outputs, and the command's own, against all of its inputs.
    pub fn check<'a>(
        &'a self,
        own: impl IntoIterator<Item = Output<'a>>,
        inputs: impl IntoIterator<Item = PathBuf>,
    ) -> Result<()> {
        check_outputs(
            own.into_iter().map(Some).chain([Kind::Plot.at(&self.plot), Kind::Report.at(&self.report)]),
            inputs,
        )
    }

    /// Draws and writes what was asked for, and says whether it could.
    pub fn write<'a>(
        &self,
        common: &Common,
        figure: impl FnOnce() -> Figure<'a>,
        report: impl FnOnce(&Figure<'a>, &Provenance) -> Result<String>,
    ) -> bool {
        let Some(figure) = self.wants_figure().then(figure) else { return true };
        if let Some(capture) = captured() {
            capture.keep_figure(if figure.is_empty() { String::new() } else { figure.svg() });
        }
        if figure.left_out > 0 && (self.plot.is_some() || self.report.is_some()) {
            say(&format!("warning: the last {} plots are left out, as there are too many", figure.left_out));
        }
        let words: Vec<String> = common.typed.iter().map(|word| quoted(word)).collect();
        let provenance = Provenance { command: format!("boundcheck {}", words.join(" ")), seed: common.seed };
        let plot =
            Kind::Plot.at(&self.plot).map(|output| deliver(output, Picture::named(output.path).of(figure.svg())));
        let report = Kind::Report.at(&self.report).map(|output| deliver(output, report(&figure, &provenance)));
        plot.into_iter().chain(report).all(|is_written| is_written)
    }
}
