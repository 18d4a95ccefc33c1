//! Fetches the release's archive into the extension's own folder.

use std::{fs, path::Path};

use zed_extension_api::{self as zed, Architecture, DownloadedFileType, Os, Result};

use crate::PROGRAM;

/// The one place that has the project's address and version.
const WORKSPACE: &str = include_str!("../../../Cargo.toml");

fn setting(name: &str) -> &'static str {
    let mut values = WORKSPACE.lines().filter_map(|line| line.strip_prefix(name)?.strip_prefix(" = "));
    values.next().unwrap_or_default().trim_matches('"')
}

/// The path of the program, from the extension's folder. `on_start` is called if it has yet to be fetched.
pub fn program(on_start: impl FnOnce()) -> Result<String> {
    let (address, version) = (setting("repository").trim_end_matches('/'), setting("version"));
    if address.is_empty() {
        return Err("this build of the extension has no address to download it from".into());
    }
    let (os, architecture) = zed::current_platform();
    let name = format!("{PROGRAM}-{version}-{}", target(os, architecture)?);
    let (extension, kind, suffix) = match os {
        Os::Windows => ("zip", DownloadedFileType::Zip, ".exe"),
        Os::Mac | Os::Linux => ("tar.gz", DownloadedFileType::GzipTar, ""),
    };

    // A download that was cut off may have the program, and lack its Java.
    let mark = Path::new(&name).join("complete");
    if !mark.exists() {
        on_start();
        let url = format!("{address}/releases/download/v{version}/{name}.{extension}");
        zed::download_file(&url, &name, kind).map_err(|error| format!("{url} could not be fetched: {error}"))?;
        _ = fs::write(mark, "");
        remove_all_but(&name);
    }
    Ok(format!("{name}/{name}/{PROGRAM}{suffix}"))
}

fn target(os: Os, architecture: Architecture) -> Result<String> {
    let processor = match architecture {
        Architecture::Aarch64 => "aarch64",
        Architecture::X8664 => "x86_64",
        Architecture::X86 => return Err("there is no download for a 32-bit processor".into()),
    };
    let system = match os {
        Os::Linux => "unknown-linux-gnu",
        Os::Mac => "apple-darwin",
        Os::Windows => "pc-windows-msvc",
    };
    Ok(format!("{processor}-{system}"))
}

fn remove_all_but(name: &str) {
    for entry in fs::read_dir(".").into_iter().flatten().flatten().filter(|entry| entry.file_name() != name) {
        _ = fs::remove_dir_all(entry.path());
    }
}
