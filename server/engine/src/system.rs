//! What differs between Unix and Windows in starting a JVM and in watching its files.

pub use platform::{detach, keep_handles_from_children};
pub(crate) use platform::{java_path, status_changed};

#[cfg(unix)]
mod platform {
    use std::{
        fs::Metadata,
        os::unix::{fs::MetadataExt, process::CommandExt},
        path::{Path, PathBuf},
        process::Command,
        time::{Duration, SystemTime, UNIX_EPOCH},
    };

    /// Keeps a Ctrl-C at the terminal from reaching a process that others share.
    pub fn detach(command: &mut Command) {
        command.process_group(0);
    }

    /// A child's own input and output replace ours here, so it holds none of the caller's pipes.
    pub fn keep_handles_from_children() {}

    pub fn java_path(path: &Path) -> PathBuf {
        path.into()
    }

    /// A time that every write moves, and that no program sets back.
    pub fn status_changed(_: &Path, metadata: &Metadata) -> Option<SystemTime> {
        Some(UNIX_EPOCH + Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?))
    }
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library has no stable form of these calls")]
mod platform {
    use std::{
        ffi::OsString,
        fs::{File, Metadata},
        io,
        os::windows::{
            ffi::{OsStrExt, OsStringExt},
            fs::OpenOptionsExt,
            io::AsRawHandle,
            process::CommandExt,
        },
        path::{Path, PathBuf},
        process::Command,
        ptr,
        time::{Duration, SystemTime, UNIX_EPOCH},
    };

    use windows_sys::Win32::{
        Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation},
        Storage::FileSystem::{
            FILE_BASIC_INFO, FILE_READ_ATTRIBUTES, FileBasicInfo, GetFileInformationByHandleEx, GetShortPathNameW,
        },
        System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW},
    };

    /// Handles are small multiples of 4, and an inherited one keeps the number that it had in the parent.
    const LIKELY_HANDLES: std::ops::Range<usize> = 4..0x4000;
    const LONGEST_PATH: usize = 32_768;
    /// From 1601, where Windows' clock starts, in its steps of 100 ns.
    const UNIX_EPOCH_TICKS: i64 = 116_444_736_000_000_000;

    /// Keeps a Ctrl-C at the terminal from reaching a process that others share.
    pub fn detach(command: &mut Command) {
        command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW);
    }

    /// A child inherits every handle that we did, so an engine would hold the caller's pipe open until it ends. A shell
    /// that redirects passes on more than the three standard ones. Call this before any thread starts a process.
    pub fn keep_handles_from_children() {
        let standard = [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()];
        for handle in LIKELY_HANDLES.step_by(4).map(ptr::without_provenance_mut).chain(standard) {
            // SAFETY: it only clears a flag, and fails for a number that is no handle.
            unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
        }
    }

    /// Java reads its command line in the system's code page, which may lack a letter of `path`. The short name of a
    /// file that exists has none of those.
    pub fn java_path(path: &Path) -> PathBuf {
        if path.as_os_str().is_ascii() {
            return path.into();
        }
        let long: Vec<u16> = path.as_os_str().encode_wide().chain([0]).collect();
        let mut short = vec![0; LONGEST_PATH];
        // SAFETY: `long` ends in a zero, and `short` has the length that is given.
        let length = unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), LONGEST_PATH as u32) };
        match short.get(..length as usize) {
            Some(short @ [_, ..]) => OsString::from_wide(short).into(),
            _ => path.into(),
        }
    }

    /// A time that every write moves. FAT has none.
    pub fn status_changed(path: &Path, _: &Metadata) -> Option<SystemTime> {
        // Asking for the attributes alone keeps a virus scanner from reading the file.
        let file = File::options().access_mode(FILE_READ_ATTRIBUTES).open(path).ok()?;
        let mut times = FILE_BASIC_INFO::default();
        let size = size_of_val(&times) as u32;
        // SAFETY: the handle is open, and `times` is the structure that this class of information fills.
        let is_read =
            unsafe { GetFileInformationByHandleEx(file.as_raw_handle(), FileBasicInfo, (&raw mut times).cast(), size) };
        let ticks = u64::try_from(times.ChangeTime - UNIX_EPOCH_TICKS).ok().filter(|_| is_read != 0)?;
        Some(UNIX_EPOCH + Duration::from_nanos(ticks.checked_mul(100)?))
    }
}
