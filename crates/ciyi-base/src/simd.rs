//! The vector instructions that ciyi's kernels use on this machine.

use std::sync::LazyLock;

use fearless_simd::Level;

/// Every instruction set that this processor can run, best first, with its name.
pub fn available() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let levels = [
        ("avx512", best.as_avx512().map(Level::Avx512)),
        ("avx2", best.as_avx2().map(Level::Avx2)),
        ("sse2", Some(Level::baseline())),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let levels = [(std::env::consts::ARCH, Some(best))];
    let supported = |(name, level): (_, Option<Level>)| Some((name, level?));
    levels.into_iter().filter_map(supported).collect()
}

/// The best instruction set, or the available one that `CIYI_SIMD` names.
pub fn level() -> Level {
    static LEVEL: LazyLock<Level> = LazyLock::new(|| {
        let (levels, wanted) = (available(), std::env::var("CIYI_SIMD").unwrap_or_default());
        let chosen = levels.iter().find(|(name, _)| *name == wanted);
        chosen.unwrap_or(&levels[0]).1
    });
    *LEVEL
}
