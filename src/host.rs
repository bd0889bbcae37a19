//! What a program that calls a command, such as Python, gives it beside its arguments: inputs that are held in memory,
//! and a way to stop it.
//!
//! Each call has threads of its own, and they alone know its host. On the command line there is none.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static HOST: OnceCell<Arc<Host>> = const { OnceCell::new() };
}

pub(crate) struct Host {
    /// By the names that stand for them where a file's would.
    pub inputs: Arc<HashMap<PathBuf, Input>>,
    pub is_interrupted: AtomicBool,
}

#[derive(Clone, Debug)]
pub(crate) enum Input {
    /// What a file would hold.
    Bytes(Arc<[u8]>),
    Arrays(Arc<Arrays>),
}

/// A data set as features and labels. It is checked when it is read.
#[derive(Debug)]
pub struct Arrays {
    /// The nonzero features of each row. Columns count from 0, and rise.
    pub rows: Vec<Vec<(u32, f64)>>,
    /// The number of columns.
    pub width: usize,
    /// One for each row.
    pub targets: Targets,
    /// One for each row, if the rows do not count alike.
    pub weights: Option<Vec<f64>>,
}

/// The labels of [`Arrays`].
#[derive(Debug)]
pub enum Targets {
    /// Classes, counts or values to fit.
    Numbers(Vec<f64>),
    /// The names of classes.
    Words(Vec<String>),
}

/// An open file, or an input in memory. As with a file, a shared reference can read it and move in it.
pub(crate) enum Opened {
    File(File),
    Memory(RefCell<Cursor<Arc<[u8]>>>),
}

impl Read for &Opened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Opened::File(file) => { file }.read(buffer),
            Opened::Memory(bytes) => bytes.borrow_mut().read(buffer),
        }
    }
}

impl Seek for &Opened {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        match self {
            Opened::File(file) => { file }.seek(place),
            Opened::Memory(bytes) => bytes.borrow_mut().seek(place),
        }
    }
}

impl Read for Opened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&*self).read(buffer)
    }
}

/// What [`stop_if_interrupted`] unwinds with.
pub(crate) struct Interrupted;

impl Host {
    /// Makes this the host of every thread of the present pool.
    pub fn enter(self: &Arc<Self>) {
        rayon::broadcast(|_| HOST.with(|host| _ = host.set(self.clone())));
    }
}

pub(crate) fn input(name: &Path) -> Option<Input> {
    HOST.with(|host| host.get()?.inputs.get(name).cloned())
}

/// Opens the input of this name, or else the file.
pub(crate) fn open(path: &Path) -> io::Result<Opened> {
    Ok(match input(path) {
        Some(Input::Bytes(bytes)) => Opened::Memory(Cursor::new(bytes).into()),
        Some(Input::Arrays(_)) => return Err(io::Error::other("features and labels can stand only for a data set")),
        None => Opened::File(File::open(path)?),
    })
}

pub(crate) fn is_interrupted() -> bool {
    HOST.with(|host| host.get().is_some_and(|host| host.is_interrupted.load(Ordering::Relaxed)))
}

/// Abandons the work if the host has asked for that. It unwinds, so no half-made result can be taken for a whole one.
pub(crate) fn stop_if_interrupted() {
    if is_interrupted() {
        std::panic::resume_unwind(Box::new(Interrupted));
    }
}
