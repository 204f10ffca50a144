#pragma once

#include "app/fit/abilities.h"

namespace gpuready {

// The GPUs that a text could mean: a name as a driver, lspci or a shop has it, a CPU, a computer, a PCI id or a target.
struct GpuMatches {
    std::optional<Gpu> gpu;  // set when one answer holds for every match
    QStringList candidates;  // the names that match, when there are several
    QStringList suggestions; // near names, when none matches
    std::vector<Gpu> chips;  // for a code name that several chips share, such as "Nova Lake"
};

// Finding near names takes most of the time, so a caller that shows none can do without.
enum class Suggestions { Wanted, None };

GpuMatches findGpu(const QString& text, const Catalog& catalog, Suggestions suggestions = Suggestions::Wanted);

// For matches without a GPU: says so, and lists the candidates or the near names.
QString whyNoMatch(const QString& text, const GpuMatches& matches);

// One GPU for each product name, for a table. `filter` is matched as findGpu matches; empty for all.
std::vector<Gpu> listGpus(const QString& filter, const Catalog& catalog);

// A stretch of a support timeline.
struct SupportPeriod {
    QString track;  // "ROCm on Linux", "NVIDIA driver", "PyTorch"
    QString status; // "official", "deprecated", "runtime-only", "unofficial", "override", "dropped", "never"
    QString from;   // a version of the track
    QString to;     // empty while it lasts
    QString text;   // "Official from ROCm 3.5 (2020-06) to 5.7 (2023-09)"
    QString note;
    QStringList sources;
};

struct NewestBuild {
    Framework framework{};
    const Build* build = nullptr; // null when none is known to run
    QString text;
};

struct GpuProfile {
    Gpu gpu;
    QString status;  // today's: "official", "unofficial", "override", "legacy", "dropped", "never", "unknown"
    QString summary; // one plain sentence
    std::vector<SupportPeriod> history;
    std::vector<Ability> abilities;
    std::vector<NewestBuild> builds; // on Linux, for each framework
    QStringList notes;               // overrides and their risks, and what runs where no framework does
    QStringList sources;
};

GpuProfile profileOf(const Gpu& gpu, const Catalog& catalog);

// A machine with these GPUs and a new environment, for planning: x86-64, unless the GPU is part of an Arm chip.
// Driver and Python may be empty.
Snapshot imaginedMachine(const std::vector<Gpu>& gpus, Os os, const QString& nvidia_driver, const QString& python);

} // namespace gpuready
