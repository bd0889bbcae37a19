//! Finds theorems: in the embedded catalogue, in a file, or in a folder. `extends` is applied here.

use std::path::{Path, PathBuf};

use include_dir::{Dir, File, include_dir};

use super::Theorem;
use crate::error::{Error, Result};
use crate::spec::{Node, Text, read_file};

/// Each file is named after its id.
static EMBEDDED: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/theorems");

/// The theorems that lead the catalogue.
const FOUNDING: [&str; 6] = ["clip-sgd", "clip-igc", "adagrad-norm", "adagrad-norm-det", "gd-nonconvex", "sgd-tuned"];
/// The keys that `extends` does not carry over.
const OWN_KEYS: [&str; 4] = ["id", "aliases", "source", "checks"];
const MAX_ANCESTORS: usize = 32;

/// The parts of the catalogue, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shelf {
    Theorems,
    Lemmas,
    KnownFalse,
}

impl Shelf {
    pub fn of(theorem: &Theorem) -> Self {
        match theorem.checks.iter().any(|check| check.expect == super::Verdict::Violated) {
            true => Self::KnownFalse,
            false if theorem.is_lemma() || theorem.spec.id.origin().contains("lemmas/") => Self::Lemmas,
            false => Self::Theorems,
        }
    }
}

fn embedded_files() -> impl Iterator<Item = &'static File<'static>> {
    EMBEDDED.files().chain(EMBEDDED.dirs().flat_map(Dir::files)).filter(|file| is_yaml(file.path()))
}

fn stem(file: &File<'static>) -> String {
    file.path().file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn load_embedded(file: &File<'static>, depth: usize) -> Result<Theorem> {
    let name = format!("theorems/{}", file.path().display());
    Theorem::parse(&name, &String::from_utf8_lossy(file.contents()), None, depth)
}

/// Every built-in theorem: the founding six, the others, the lemmas, and last the known-false claims.
pub(crate) fn catalogue() -> Result<Vec<Theorem>> {
    let mut theorems = embedded_files().map(|file| load_embedded(file, 0)).collect::<Result<Vec<_>>>()?;
    let rank = |theorem: &Theorem| FOUNDING.iter().position(|id| *id == theorem.id()).unwrap_or(FOUNDING.len());
    theorems.sort_by_cached_key(|theorem| (Shelf::of(theorem), rank(theorem), theorem.id().to_owned()));
    Ok(theorems)
}

fn find_embedded(name: &str, depth: usize) -> Result<Option<Theorem>> {
    if let Some(file) = embedded_files().find(|file| stem(file) == name) {
        return load_embedded(file, depth).map(Some);
    }
    let mentions =
        |file: &&File<'_>| file.contents_utf8().is_some_and(|text| text.contains("aliases:") && text.contains(name));
    let candidates =
        embedded_files().filter(mentions).map(|file| load_embedded(file, depth)).collect::<Result<Vec<_>>>()?;
    Ok(candidates.into_iter().find(|theorem| theorem.spec.aliases.iter().any(|alias| &**alias == name)))
}

pub(crate) fn builtin(id: &str) -> Result<Theorem> {
    find_embedded(id, 0)?.ok_or_else(|| unknown(id))
}

fn unknown(name: &str) -> Error {
    if name.contains(['/', '\\']) || is_yaml(Path::new(name)) {
        return Error::new(format!("cannot read {name}: no such file or folder"));
    }
    let ids: Vec<String> = embedded_files().map(stem).collect();
    let error = Error::new(format!("`{name}` is not a built-in theorem, a file or a folder"));
    error.with_help("`boundcheck list` shows the catalogue").suggesting(name, ids.iter().map(String::as_str))
}

fn is_yaml(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("yaml") || extension.eq_ignore_ascii_case("yml"))
}

/// The theorems that a command-line word names: a built-in id or alias, a file, or a folder of files.
pub(crate) fn find(name: &str) -> Result<Vec<Theorem>> {
    let path = Path::new(name);
    match find_embedded(name, 0)? {
        Some(theorem) => Ok(vec![theorem]),
        None if path.is_dir() => load_folder(path),
        None if path.exists() || crate::host::input(path).is_some() => Ok(vec![load_file(path, 0)?]),
        None => Err(unknown(name)),
    }
}

fn load_file(path: &Path, depth: usize) -> Result<Theorem> {
    Theorem::parse(&path.display().to_string(), &read_file(path)?, path.parent(), depth)
}

/// Loads the YAML files in and below a folder, leaving out hidden ones and problem files.
fn load_folder(folder: &Path) -> Result<Vec<Theorem>> {
    let hidden = |entry: &walkdir::DirEntry| entry.depth() > 0 && entry.file_name().to_string_lossy().starts_with('.');
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| !hidden(entry));
    let paths =
        entries.map(|entry| entry.map(walkdir::DirEntry::into_path)).collect::<std::result::Result<Vec<PathBuf>, _>>();
    let mut theorems = Vec::new();
    for path in paths.map_err(|cause| Error::new(cause.to_string()))?.iter().filter(|path| is_yaml(path)) {
        if Node::parse(&path.display().to_string(), &read_file(path)?)?.get("family").is_none() {
            theorems.push(load_file(path, 0)?);
        }
    }
    if theorems.is_empty() {
        Err(Error::new(format!("{} holds no theorem files", folder.display())))
    } else {
        Ok(theorems)
    }
}

impl Theorem {
    /// Reads a theorem from text, which may extend a built-in one.
    pub fn from_yaml(name: &str, yaml: &str) -> Result<Self> {
        Self::parse(name, yaml, None, 0)
    }

    /// Its file as written, or if that extends another, one that says the same by itself.
    pub fn standalone_yaml(&self) -> String {
        match Node::parse(self.id(), &self.yaml).is_ok_and(|written| written.get("extends").is_none()) {
            true => self.yaml.clone(),
            false => serde_yaml::to_string(&self.node.to_yaml()).expect("text can be written as YAML"),
        }
    }

    fn parse(name: &str, yaml: &str, folder: Option<&Path>, depth: usize) -> Result<Self> {
        let mut node = Node::parse(name, yaml)?;
        crate::spec::check_format(&node)?;
        let mut files: Vec<PathBuf> = folder.iter().map(|_| name.into()).collect();
        if let Some(Node::Scalar(parent)) = node.get("extends") {
            let parent = Self::parent(parent, folder, depth).map_err(|error| error.at(parent.whole()))?;
            files.extend(parent.files);
            let mut inherited = parent.node;
            OWN_KEYS.iter().for_each(|key| inherited.remove(key));
            node.remove("extends");
            node = inherited.merged(node);
        }
        Ok(Self { files, ..Self::from_node(node, yaml)? })
    }

    fn parent(name: &Text, folder: Option<&Path>, depth: usize) -> Result<Self> {
        if depth == MAX_ANCESTORS {
            return Err(
                name.error(format!("`extends` goes round in a circle, or through more than {MAX_ANCESTORS} files"))
            );
        }
        match (find_embedded(name, depth + 1)?, folder.map(|folder| folder.join(&**name))) {
            (Some(theorem), _) => Ok(theorem),
            (None, Some(path)) if path.is_file() => load_file(&path, depth + 1),
            _ => Err(unknown(name)),
        }
    }
}
