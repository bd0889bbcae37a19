//! `boundcheck completions` and `boundcheck man`, both from the definitions that give `--help`.

use clap_mangen::Man as Page;

use super::reply::Reply;

/// Print the script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(boundcheck completions bash)
  boundcheck completions fish > ~/.config/fish/completions/boundcheck.fish")]
pub(super) struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

/// Print the man page, with the flags of every command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  boundcheck man > ~/.local/share/man/man1/boundcheck.1")]
pub(super) struct Man {}

fn written(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).expect("memory can be written to");
    String::from_utf8_lossy(&bytes).into_owned()
}

impl Completions {
    pub fn run(self, mut root: clap::Command) -> Reply {
        let script = |bytes: &mut Vec<u8>| {
            clap_complete::generate(self.shell, &mut root, "boundcheck", bytes);
            Ok(())
        };
        written(script).into()
    }
}

/// Examples, which would be run together if they were set as prose.
fn verbatim(command: &clap::Command) -> String {
    let text = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let escaped = |line: &str| format!("\\&{}\n", line.replace('\\', "\\e").replace('-', "\\-").replace('\'', "\\(aq"));
    format!(".PP\n.nf\n{}.fi\n", text.lines().map(escaped).collect::<String>())
}

impl Man {
    pub fn run(self, root: clap::Command) -> Reply {
        let root = root.disable_help_subcommand(true);
        let page = Page::new(root.clone());
        let mut text = written(|bytes| {
            page.render_title(bytes)?;
            page.render_name_section(bytes)?;
            page.render_synopsis_section(bytes)?;
            page.render_description_section(bytes)
        });
        text += &(verbatim(&root) + &written(|bytes| page.render_options_section(bytes)));
        for command in root.get_subcommands() {
            let name = command.get_name();
            let page = Page::new(command.clone().bin_name(format!("boundcheck {name}")).disable_help_flag(true));
            let sections = written(|bytes| {
                page.render_synopsis_section(bytes)?;
                page.render_description_section(bytes)?;
                if command.get_arguments().next().is_some() { page.render_options_section(bytes) } else { Ok(()) }
            });
            // Each command is one section, so its own sections become subsections.
            let sections =
                sections.replace(".SH SYNOPSIS\n", "").replace(".SH DESCRIPTION\n", ".PP\n").replace(".SH ", ".SS ");
            text += &format!(".SH \"BOUNDCHECK {}\"\n{sections}{}", name.to_uppercase(), verbatim(command));
        }
        text.into()
    }
}
