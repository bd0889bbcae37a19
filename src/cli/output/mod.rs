//! The one way in which a command writes a file. It loses nothing: not to a slip in the arguments, a failure or Ctrl-C.

mod kind;

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

pub(super) use kind::Kind;

use crate::error::{Error, Result};

/// As many symbolic links as Linux follows.
const MOST_LINKS: usize = 40;

/// A file that a command is to write.
#[derive(Clone, Copy)]
pub(super) struct Output<'a> {
    pub path: &'a Path,
    pub kind: Kind,
}

impl Kind {
    /// The output that a flag asks for, if the flag was given.
    pub fn at(self, path: &Option<PathBuf>) -> Option<Output<'_>> {
        path.as_deref().map(|path| Output { path, kind: self })
    }
}

/// Refuses, before the long work starts, an output that cannot be written or that would destroy something.
pub(super) fn check_outputs<'a>(
    outputs: impl IntoIterator<Item = Option<Output<'a>>>,
    inputs: impl IntoIterator<Item = PathBuf>,
) -> Result<()> {
    let mut taken: Vec<(PathBuf, &str)> =
        inputs.into_iter().map(|input| (resolved(&input), "it is also an input")).collect();
    taken.push((resolved(Path::new("/dev/stdout")), "the results are printed there"));
    taken.push((resolved(Path::new("/dev/stderr")), "messages are printed there"));
    for output in outputs.into_iter().flatten() {
        let target = resolved(output.path);
        output.check_ending()?;
        if let Some((_, cause)) = taken.iter().find(|(other, _)| *other == target) {
            return Err(output.refusal(cause));
        }
        output.check_replaceable()?;
        let folder = folder_of(&target);
        tempfile::tempfile_in(folder)
            .map_err(|cause| output.refusal(format!("its folder, {}: {}", folder.display(), cause.kind())))?;
        taken.push((target, "another output goes there too"));
    }
    Ok(())
}

impl Output<'_> {
    fn refusal(self, cause: impl Display) -> Error {
        Error::new(format!("cannot write {}: {cause}", self.path.display()))
    }

    /// Refuses a name that does not end as files of this kind do. It is most often an argument that slipped.
    fn check_ending(self) -> Result<()> {
        let (what, endings): (_, &[&str]) = match self.kind {
            Kind::Plot => ("the plot is an SVG, PNG or PDF file", &["svg", "png", "pdf"]),
            Kind::Report => ("the report is an HTML file", &["html", "htm"]),
            _ => return Ok(()),
        };
        match endings.iter().any(|ending| self.path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))) {
            true => Ok(()),
            false => {
                Err(Error::new(format!("{what}, so {} must end in .{}", self.path.display(), endings.join(" or ."))))
            }
        }
    }

    /// The path must hold nothing, an empty file, or an earlier output of the same kind.
    fn check_replaceable(self) -> Result<()> {
        match self.path.metadata() {
            Ok(found) if found.is_dir() => Err(self.refusal("it is a folder")),
            // Renaming a file onto a device or a pipe would replace it.
            Ok(found) if !found.is_file() => Err(self.refusal("it is not an ordinary file")),
            Ok(found) if found.permissions().readonly() => Err(self.refusal("it is read-only")),
            Ok(found) if found.len() == 0 => Ok(()),
            Ok(_) => match self.kind.is_kind_of(self.path) {
                Ok(true) => Ok(()),
                Ok(false) => Err(self.occupied()),
                Err(cause) => Err(self.refusal(format!("it already exists, and cannot be read: {}", cause.kind()))),
            },
            Err(cause) if cause.kind() != ErrorKind::NotFound => Err(self.refusal(cause.kind())),
            Err(_) if !names_a_file(self.path) => Err(self.refusal("it does not name a file")),
            Err(_) => Ok(()),
        }
    }

    fn occupied(self) -> Error {
        let other = |what: &str, flag: &str| {
            self.refusal(format!("it already exists, and is not {what}"))
                .with_help(format!("the word after {flag} is the file to write: choose another, or move this one"))
        };
        match self.kind {
            Kind::Plot => other("a plot that boundcheck drew", "--plot"),
            Kind::Report => other("a report that boundcheck wrote", "--report"),
            Kind::Junit => other("JUnit XML that boundcheck wrote", "--junit"),
            Kind::Baseline => other("a baseline", "--save-baseline"),
            Kind::Witness => other("a witness that refute found", "--out"),
            Kind::Evidence => other("a certificate or a witness that prove wrote", "--out"),
            Kind::Part => other("a shard's part", "--out"),
            Kind::Constants => other("a file of constants that estimate saved", "--out"),
            Kind::Template => Error::new(format!("{} already exists", self.path.display()))
                .with_help("choose another id, or move that file"),
        }
    }

    /// Writes beside the file and then renames. A symbolic link stays, and a file that is replaced keeps its mode.
    pub fn write(self, contents: impl AsRef<[u8]>) -> Result<()> {
        crate::host::stop_if_interrupted();
        if super::embed::captured().is_some_and(|capture| capture.is_redrawing) {
            return Ok(());
        }
        let target = resolved(self.path);
        let draft = || {
            let mut builder = tempfile::Builder::new();
            // The mode of an ordinary new file, which the umask then narrows.
            #[cfg(unix)]
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
            let mut file = builder.tempfile_in(folder_of(&target))?;
            if let Ok(old) = target.metadata() {
                // Some file systems have no modes.
                _ = file.as_file().set_permissions(old.permissions());
            }
            file.write_all(contents.as_ref())?;
            file.as_file().sync_all().map(|()| file)
        };
        let draft = draft().map_err(|cause| self.refusal(cause.kind()))?;
        // Something else may have been saved there during the work.
        self.check_replaceable()?;
        draft.persist(&target).map(drop).map_err(|failure| self.refusal(failure.error.kind()))
    }
}

/// Whether a path ends in a name, and not in `/` or `..`.
fn names_a_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes()))
}

/// The one name of a file, at the end of any symbolic links, whether or not it exists yet.
fn resolved(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    let end = std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS + 1).last().unwrap_or_default();
    let through_folder = || Some(folder_of(&end).canonicalize().ok()?.join(end.file_name()?));
    end.canonicalize().ok().or_else(through_folder).unwrap_or(end)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
