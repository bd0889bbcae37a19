//! `boundcheck._native`: carries arguments to [`boundcheck::embed`] and its answers back. `_native.pyi` has the types.

mod given;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use boundcheck::embed::{self, Answer, Evidence, Failure};
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use given::Given;

pyo3::import_exception!(boundcheck._errors, Error);

fn raised(failure: Failure) -> PyErr {
    match failure {
        Failure::BadInput(message) => Error::new_err(message),
        Failure::Interrupted => PyKeyboardInterrupt::new_err(()),
    }
}

/// A command with its arguments.
#[pyclass(frozen, module = "boundcheck._native")]
struct Call(embed::Call);

#[pymethods]
impl Call {
    #[new]
    fn new(
        command: &str,
        positional: Vec<Given>,
        keywords: Vec<(String, Given)>,
        values: Vec<(String, Given)>,
    ) -> PyResult<Self> {
        let named = |pairs: Vec<(String, Given)>| pairs.into_iter().map(|(name, given)| (name, given.into())).collect();
        let positional = positional.into_iter().map(Into::into).collect();
        embed::Call::new(command, positional, named(keywords), named(values)).map(Self).map_err(raised)
    }

    /// Starts the work on threads of its own, which never take the GIL.
    fn start(&self, redraw: bool) -> PyResult<Run> {
        let run = Arc::new(if redraw { self.0.redraw() } else { self.0.run() });
        let ((sender, receiver), own) = (channel(), run.clone());
        std::thread::Builder::new().spawn(move || _ = sender.send(own.answer()))?;
        Ok(Run { run, answer: Mutex::new(receiver) })
    }
}

/// Work that has been started.
#[pyclass(frozen, module = "boundcheck._native")]
struct Run {
    run: Arc<embed::Run>,
    answer: Mutex<Receiver<Result<Answer, Failure>>>,
}

impl Run {
    fn receive(&self, py: Python<'_>, seconds: f64) -> Result<Result<Answer, Failure>, RecvTimeoutError> {
        let time = Duration::from_secs_f64(seconds);
        py.detach(|| self.answer.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(time))
    }
}

#[pymethods]
impl Run {
    /// Waits without the GIL for at most this long. None if the work goes on.
    fn wait<'py>(&self, py: Python<'py>, seconds: f64) -> PyResult<Option<Bound<'py, PyDict>>> {
        match self.receive(py, seconds) {
            Ok(answer) => answer_in_python(py, answer.map_err(raised)?).map(Some),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => {
                Err(PyRuntimeError::new_err("boundcheck has panicked, which is a bug: the cause is on stderr"))
            }
        }
    }

    /// Asks the work to stop, and waits for at most this long until it has.
    fn stop(&self, py: Python<'_>, seconds: f64) {
        self.run.interrupt();
        _ = self.receive(py, seconds);
    }

    fn messages(&self) -> Vec<String> {
        self.run.messages()
    }

    fn progress(&self) -> Option<String> {
        self.run.progress()
    }
}

/// The step, the iterate and the gradient.
type Moment = (u64, Vec<f64>, Vec<f64>);

#[derive(IntoPyObject)]
struct EvidenceFields {
    certificate: Option<String>,
    file: Option<String>,
    problem: Option<String>,
    run: Option<Vec<Moment>>,
}

fn answer_in_python(py: Python<'_>, answer: Answer) -> PyResult<Bound<'_, PyDict>> {
    let Answer { text, exit_code, views, statements, figure, evidence } = answer;
    let fields = |Evidence { certificate, file, problem, run }| {
        let run = run.map(|run: Vec<_>| run.into_iter().map(|at| (at.step, at.x, at.gradient)).collect());
        EvidenceFields { certificate, file, problem, run }
    };
    let dict = PyDict::new(py);
    dict.set_item("text", text)?;
    dict.set_item("exit_code", exit_code)?;
    dict.set_item("views", views.map(|views| (views.json, views.exact_json, views.markdown)))?;
    dict.set_item("statements", statements)?;
    dict.set_item("figure", figure)?;
    dict.set_item("evidence", evidence.into_iter().map(fields).collect::<Vec<_>>())?;
    Ok(dict)
}

/// The commands and their keywords, as JSON.
#[pyfunction]
fn commands() -> String {
    embed::commands()
}

/// The tables of `--format markdown`, in which users' text is escaped, as HTML.
#[pyfunction]
fn html(markdown: &str) -> String {
    let mut html = String::new();
    let events = pulldown_cmark::Parser::new_ext(markdown, pulldown_cmark::Options::ENABLE_TABLES);
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

/// A figure as the file that this name asks for.
#[pyfunction]
fn picture(py: Python<'_>, svg: String, name: PathBuf) -> PyResult<Vec<u8>> {
    py.detach(|| embed::picture(svg, &name)).map_err(raised)
}

/// Runs a command line, and gives its exit code.
#[pyfunction]
fn main(py: Python<'_>, words: Vec<OsString>) -> u8 {
    py.detach(|| embed::main(&words))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("KEYED_BY_NAME", embed::KEYED_BY_NAME)?;
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Call>()?;
    module.add_class::<Run>()?;
    module.add_function(wrap_pyfunction!(commands, module)?)?;
    module.add_function(wrap_pyfunction!(html, module)?)?;
    module.add_function(wrap_pyfunction!(picture, module)?)?;
    module.add_function(wrap_pyfunction!(main, module)?)
}
