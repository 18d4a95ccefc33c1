//! Times, in milliseconds, and what Linux says of a process.

use std::{fs, time::Instant};

pub fn time(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1000.0
}

pub fn percentile(share: f64, samples: impl IntoIterator<Item = f64>) -> f64 {
    let mut samples: Vec<f64> = samples.into_iter().collect();
    samples.sort_by(f64::total_cmp);
    samples[((samples.len() - 1) as f64 * share).round() as usize]
}

/// The median of each kind of work. They take turns, so that a busy moment hits all alike.
pub fn medians<const KINDS: usize>(rounds: usize, mut kinds: [&mut dyn FnMut() -> f64; KINDS]) -> [f64; KINDS] {
    let rounds: Vec<[f64; KINDS]> = (0..rounds).map(|_| kinds.each_mut().map(|measure| measure())).collect();
    std::array::from_fn(|kind| percentile(0.5, rounds.iter().map(|round| round[kind])))
}

/// `VmRSS` or `VmHWM` in megabytes. Not a number where there is no `/proc`.
pub fn memory(process: u32, key: &str) -> f64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let line = status.lines().find(|line| line.starts_with(key));
    line.and_then(|line| line.split_whitespace().nth(1)?.parse::<f64>().ok())
        .map_or(f64::NAN, |kilobytes| kilobytes / 1024.0)
}

/// The CPU time of all threads that are alive.
pub fn cpu_time(process: u32) -> f64 {
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let statistics = threads.filter_map(|thread| fs::read_to_string(thread.path().join("schedstat")).ok());
    statistics.filter_map(|line| line.split(' ').next()?.parse::<f64>().ok()).sum::<f64>() / 1e6
}

/// The CPU time of all children that this process has waited for.
pub fn children_cpu_time() -> f64 {
    const MILLISECONDS_PER_TICK: f64 = 10.0;
    let status = fs::read_to_string("/proc/self/stat").unwrap_or_default();
    let Some((_, after_name)) = status.rsplit_once(") ") else { return f64::NAN };
    let user_and_system = after_name.split(' ').skip(13).take(2);
    user_and_system.filter_map(|ticks| ticks.parse::<f64>().ok()).sum::<f64>() * MILLISECONDS_PER_TICK
}
